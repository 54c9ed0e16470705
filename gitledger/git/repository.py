"""Finding a repository, and reading the parts of it that change: refs, shallow boundary and mailmap."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path
from typing import Self

from attrs import field, frozen

from gitledger.errors import GitError, GitUnavailableError, NotARepositoryError, QueryError
from gitledger.git.process import Git, as_lines
from gitledger.git.records import RepositoryState
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_path, decode_text

OLDEST_GIT = (2, 32)
_REPLACE = "refs/replace/"
_BOOKKEEPING = ("refs/stash", "refs/notes/", _REPLACE)
_NAMESPACES = ("", "refs/", "refs/heads/", "refs/tags/", "refs/remotes/")
# Other GIT_* variables, as a hook inherits them, would point git at some other repository.
_HONOURED_VARIABLES = ("GIT_CONFIG", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_", "GIT_TEST_ASSUME_")


@frozen
class Repository:
    """A git repository. Nothing here writes to it or lets git fetch."""

    git_dir: Path
    common_dir: Path
    work_tree: Path | None
    object_format: str
    _commits_by_target: dict[str, str | None] = field(factory=dict, init=False, eq=False, repr=False)

    @classmethod
    def around(cls, path: Path) -> Self:
        """Find the repository that a path lies in."""
        git = _git_in(path)
        _require_recent(_git_in(Path("/")))
        try:
            answer = git.run(
                *("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"),
                *("--show-object-format", "--is-bare-repository", "--show-cdup"),
            )
        except GitError as error:
            raise _explain_refusal(path, error) from error
        git_dir, common_dir, object_format, is_bare, *way_up = os.fsdecode(answer).split("\n")[:-1]
        if is_bare not in ("true", "false"):
            raise GitError(f"the path of {path.absolute()} has a line break in it", "Rename the folder.")
        work_tree: Path | None
        if way_up:
            work_tree = (path / way_up[0]).resolve()
        else:  # The path is inside the git directory.
            work_tree = Path(git_dir).parent if is_bare == "false" and git_dir.endswith("/.git") else None
        return cls(Path(git_dir), Path(common_dir), work_tree, object_format)

    @property
    def location(self) -> str:
        """The git directory as text that can be stored, whatever bytes its name has."""
        return decode_path(bytes(self.git_dir))

    def path_in_tree(self, file: Path) -> str | None:
        """Return a file's path as commits spell it, or None if it lies outside the work tree."""
        file = file.absolute().parent.resolve() / file.name
        if self.work_tree and file.is_relative_to(self.work_tree):
            return decode_path(bytes(file.relative_to(self.work_tree)))
        return None

    def read_state(self, ref_patterns: Sequence[str]) -> RepositoryState:
        """Take a snapshot of HEAD, the refs that match, and what alters git's view of history."""
        listing, warnings = self._git.run_with_warnings("for-each-ref", "--format=%(HEAD)%(objectname) %(refname)")
        for name in re.findall(r"ignoring broken ref (.+)", decode_path(warnings)):
            # Left out, it would pass for deleted. A remote's HEAD that points nowhere is common and harmless.
            if _is_indexed(name, ref_patterns) and not name.endswith("/HEAD"):
                raise GitError(f"the ref {name} is broken", "Restore it from `git reflog`, or delete it.")
        targets, replacements = {}, {}
        for line in decode_path(listing).split("\n")[:-1]:
            target, name = line[1:].split(" ", 1)
            if line[0] == "*":  # Taken from the same listing, HEAD cannot disagree with its branch.
                targets["HEAD"] = target
            if name.startswith(_REPLACE):
                replacements[name.removeprefix(_REPLACE)] = target
            elif _is_indexed(name, ref_patterns):
                targets[name] = target
        if "HEAD" not in targets and (detached := self._git.run("rev-parse", "--revs-only", "HEAD")):
            targets["HEAD"] = detached.decode().strip()
        shallow = self.common_dir / "shallow"
        boundary = frozenset(shallow.read_text().split() if shallow.exists() else ())
        refs = self._peel(targets)
        return RepositoryState(refs, replacements, boundary, self._read_mailmap(refs.get("HEAD")))

    def seal(self, state: RepositoryState, folder: Path) -> SealedGit:
        """Set up git in a folder of ours, to read this repository's objects and nothing else of it."""
        return SealedGit(folder, self.common_dir / "objects", self.object_format, state)

    def present(self, object_ids: Sequence[str]) -> set[str]:
        """Return those of the objects that the repository has."""
        if not object_ids:
            return set()
        with self._sealed_briefly() as git:
            return {found for found in _look_up(git, object_ids) if found}

    def resolve(self, revision: str) -> str:
        """Return the commit that a revision such as `v1.0` or `HEAD~3` names."""
        try:
            answer = self._git.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError as error:
            raise QueryError(f"unknown revision {revision!r}", "Name a branch, tag or commit.") from error
        return answer.decode().strip()

    def origin_url(self) -> str:
        """Return the address of the remote `origin`, or an empty string."""
        return decode_text(self._git.run("config", "--default=", "--get", "remote.origin.url")).strip()

    def objects_stamp(self) -> str:
        """Return a value that changes when objects arrive."""
        own, latest = self.common_dir / "objects", 0
        alternates = own / "info" / "alternates"
        borrowed = os.fsdecode(alternates.read_bytes()).splitlines() if alternates.exists() else []
        for entry in chain.from_iterable((own / folder).glob("*") for folder in (".", *borrowed)):
            with suppress(FileNotFoundError):  # A repack removes folders.
                latest = max(latest, entry.stat().st_mtime_ns)
        return str(latest)

    def _peel(self, targets: Mapping[str, str]) -> dict[str, str]:
        """Follow tags to their commits. A tag of a blob drops out."""
        known = self._commits_by_target  # Objects never change, so a daemon peels each tag once.
        for target in known.keys() - set(targets.values()):
            del known[target]
        new = {target: name for name, target in targets.items() if target not in known}
        commits = _look_up(self._git, [f"{target}^{{commit}}" for target in new]) if new else []
        for (target, name), commit in zip(new.items(), commits, strict=True):
            if not commit and not self.present([target]):
                cause = f"{name} points to {target}, which the repository lacks"
                raise GitError(cause, "Fetch it again or delete the ref; `git fsck` tells more.")
            known[target] = commit
        return {name: commit for name, target in targets.items() if (commit := known[target])}

    def _read_mailmap(self, head: str | None) -> bytes:
        """Read it where git does: in the work tree unless it is a link, and at HEAD if bare."""
        if self.work_tree:
            path = self.work_tree / ".mailmap"
            return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
        if not head:
            return b""
        with self._sealed_briefly() as git:
            [blob] = _look_up(git, [f"{head}:.mailmap"])
            return git.run("cat-file", "-p", blob) if blob else b""

    @contextmanager
    def _sealed_briefly(self) -> Iterator[SealedGit]:
        """In a partial clone itself, git would answer a question about a missing object by fetching or failing."""
        with tempfile.TemporaryDirectory(prefix="gitledger-") as folder:
            yield self.seal(RepositoryState(), Path(folder))

    @property
    def _git(self) -> Git:
        return _git_in(self.git_dir, "--git-dir=.")


def _look_up(git: Git, names: Sequence[str]) -> list[str | None]:
    answer = git.run("cat-file", "--buffer", "--batch-check=%(objectname)", stdin=as_lines(names))
    return [None if " " in line else line for line in answer.decode().splitlines()]


def _git_in(path: Path, *options: str) -> Git:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_HONOURED_VARIABLES)
    }
    never_fetch = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    return Git("-C", str(path), *options, environment=inherited | never_fetch)


def _require_recent(git: Git) -> None:
    version = decode_text(git.run("version")).strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise GitUnavailableError(f"{version} is too old", "Install git {}.{} or later.".format(*OLDEST_GIT))


def _explain_refusal(path: Path, error: GitError) -> GitError | NotARepositoryError:
    if remedy := re.search(r"git config .*safe\.directory.*", error.cause):
        cause = f"git refuses {path.absolute()} because another user owns it (dubious ownership)"
        return GitError(cause, f"If you trust it, run: {remedy[0]}")
    if "not a git repository" in error.cause or not path.is_dir():
        hint = "Run this inside a repository, or name one's folder with -C."
        return NotARepositoryError(f"not a git repository: {path.absolute()}", hint)
    return error


def _is_indexed(name: str, patterns: Sequence[str]) -> bool:
    """A pattern names a ref or a folder of refs, in full or in short, and may hold wildcards."""
    return not name.startswith(_BOOKKEEPING) and any(
        fnmatchcase(f"{name}/", f"{namespace}{pattern.rstrip('/')}/*")
        for namespace in _NAMESPACES
        for pattern in patterns
        if not (namespace and pattern.startswith("refs/"))
    )
