"""Finding a repository as git does."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gitledger.errors import GitError, GitUnavailableError, NotARepositoryError
from gitledger.git.process import Git
from gitledger.git.text import decode_text

OLDEST_GIT = (2, 32)
# These are prefixes. Any other GIT_* variable is dropped: inherited in a hook, it could point git at another repository
# or its index.
_HONOURED_VARIABLES = ("GIT_CONFIG", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_", "GIT_TEST_ASSUME_")
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE")


class RepositoryPaths(NamedTuple):
    """Where a repository's parts are."""

    git_dir: Path
    common_dir: Path
    work_tree: Path | None
    object_format: str


def discover(start: Path, *, is_named: bool) -> RepositoryPaths:
    """Find the repository that contains `start`. Unless the user named that path, `GIT_DIR` takes precedence."""
    # `safe.bareRepository` protects a user who enters a bare repository unawares. It need not apply to a repository
    # that the user has named.
    git = git_in(start, "-c", "safe.bareRepository=all") if is_named else git_in(start, also_honour=_LOCATING_VARIABLES)
    _require_recent(git_in(Path("/")))
    try:
        answer = git.run(
            *("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"),
            *("--show-object-format", "--is-bare-repository", "--show-cdup"),
        )
    except GitError as error:
        raise _explain_refusal(start if is_named else start / os.environ.get("GIT_DIR", ""), error) from error
    git_dir, common_dir, object_format, is_bare, *path_to_root = os.fsdecode(answer).split("\n")[:-1]
    if is_bare not in ("true", "false"):
        raise GitError(f"the path of {start.absolute()} has a line break in it", "Rename the folder.")
    work_tree: Path | None
    if path_to_root:
        work_tree = (start / path_to_root[0]).resolve()
    else:  # The path is inside the git directory.
        work_tree = Path(git_dir).parent if is_bare == "false" and git_dir.endswith("/.git") else None
    if work_tree == start.resolve() and not is_named and os.environ.keys() & _LOCATING_VARIABLES == {"GIT_DIR"}:
        # With only GIT_DIR set, git takes the current folder for the work tree, even if that is `.git`, as in some
        # hooks. Our settings file is in the real work tree.
        work_tree = _own_work_tree(Path(git_dir)) or work_tree
    return RepositoryPaths(Path(git_dir), Path(common_dir), work_tree, object_format)


def git_in(path: Path, *options: str, also_honour: tuple[str, ...] = (), variables: Mapping[str, str] = {}) -> Git:
    """Return a git that runs in a folder with the user's configuration, and never fetches."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_HONOURED_VARIABLES + also_honour)
    }
    never_fetch = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    return Git("-C", str(path), *options, environment={**inherited, **never_fetch, **variables})


def _own_work_tree(git_dir: Path) -> Path | None:
    """Return the work tree that a git directory belongs to, if the directory itself tells."""
    if (git_dir / "gitdir").is_file():  # The git directory of a linked work tree has this file.
        return (git_dir / os.fsdecode((git_dir / "gitdir").read_bytes().rstrip(b"\n"))).resolve().parent
    return git_dir.parent if git_dir.name == ".git" else None


def _require_recent(git: Git) -> None:
    version = decode_text(git.run("version")).strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise GitUnavailableError(f"{version} is too old", "Install git {}.{} or later.".format(*OLDEST_GIT))


def _explain_refusal(path: Path, error: GitError) -> GitError | NotARepositoryError:
    if remedy := re.search(r"git config .*safe\.directory.*", error.cause):
        cause = f"git refuses {path.absolute()} because another user owns it (dubious ownership)"
        return GitError(cause, f"If you trust it, run: {remedy[0]}")
    if "safe.bareRepository" in error.cause:
        cause = f"git uses the bare repository at {path.absolute()} only if it is named (safe.bareRepository)"
        return GitError(cause, "If you trust it, name it with -C or GIT_DIR.")
    if "not a git repository" in error.cause or not path.is_dir():
        hint = "Run this inside a repository, or name one's folder with -C."
        return NotARepositoryError(f"not a git repository: {path.absolute()}", hint)
    return error
