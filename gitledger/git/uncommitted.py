"""Reading staged and unstaged changes. Whatever git must write to do so goes to the folder of a `SealedGit`."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitledger.errors import GitError
from gitledger.git.discovery import git_in
from gitledger.git.formats import read_entries
from gitledger.git.lookups import empty_tree
from gitledger.git.process import Git
from gitledger.git.records import TreeDifference
from gitledger.git.repository import Repository
from gitledger.git.scanner import Scanner
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_path, decode_text

LARGEST_FILE_BYTES = 1 << 25
# The user's configuration could make git start programs, or write a part of our temporary index to the git directory.
_NO_SIDE_EFFECTS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.splitIndex=false")
# Unlike `diff-index`, `diff` does not expand a sparse index. The options override any settings that would change its
# output.
_STAGED = (
    *("diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color"),
    *("--ita-invisible-in-index", "--ignore-submodules=none", f"-O{os.devnull}"),
)


class Uncommitted(NamedTuple):
    """How the index or the work tree differs from a commit."""

    entries: list[TreeDifference]
    conflicts: list[str]
    """The paths that are not merged yet. They are left out of the entries."""
    too_large: list[str]
    """The paths that were not read, because the file in the work tree is larger than `LARGEST_FILE_BYTES`."""


def read_uncommitted(repository: Repository, git: SealedGit, base: str | None, *, is_staged: bool) -> Uncommitted:
    """Diff a commit against the index, or against the work tree with its untracked files.

    Afterwards, `git` can read all the blobs that the result names.
    """
    assert repository.work_tree
    user_git, base = _git_in_work_tree(repository, git, _index_from_environment(repository)), base or empty_tree(git)
    staged = _split(user_git.run(*_STAGED, base, "--"))
    conflicts = {path for record, path in zip(staged[::2], staged[1::2], strict=True) if record.endswith(b"U")}
    modes_and_blobs = {
        path: b" ".join(record.split()[1::2]) for record, path in zip(staged[::2], staged[1::2], strict=True)
    }
    too_large = []
    if not is_staged:
        # Without `--sparse`, git would expand a sparse index.
        listing = ("ls-files", "-z", *["--sparse"] * repository.has_sparse_index())
        edited = _split(user_git.run(*listing, "--modified", "--eol"))
        endings = {path: record.split()[0] for record, path in (each.split(b"\t", 1) for each in edited)}
        new = {path for path in _split(user_git.run(*listing, "--others", "--exclude-standard")) if path[-1:] != b"/"}
        too_large = [path for path in (*endings, *new) if _size(repository.work_tree, path) > LARGEST_FILE_BYTES]
        tracked, new = endings.keys() - too_large, new.difference(too_large)
        modes_and_blobs |= dict.fromkeys(tracked, b"0 " + b"0" * len(base))
        with_crlf = [path for path in tracked if endings[path] in (b"i/crlf", b"i/mixed")]
        modes_and_blobs |= _hash_files(repository, git, tracked, new, with_crlf)
    git.run("read-tree", base)
    request = b"".join(b"%s\t%s\0" % (state, path) for path, state in modes_and_blobs.items() if path not in conflicts)
    git.run("update-index", "-z", "--index-info", stdin=request)
    return Uncommitted(
        _compare_index(git, base), sorted(map(decode_path, conflicts)), sorted(map(decode_path, too_large))
    )


def current_branch(repository: Repository) -> str:
    """Return the name of the branch that is checked out, or an empty string."""
    return decode_text(git_in(repository.git_dir, "--git-dir=.").run("branch", "--show-current")).strip()


def committing_person(repository: Repository) -> list[tuple[str, str]]:
    """Return the name and address under which the user would commit, if git knows them."""
    git = git_in(repository.git_dir, "--git-dir=.", also_honour=("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"))
    with suppress(GitError):
        name, _, rest = decode_text(git.run("var", "GIT_AUTHOR_IDENT")).partition(" <")
        return [(name, rest.partition(">")[0])]
    return []


def is_ignored(repository: Repository, path: str) -> bool:
    """Tell whether a file of the work tree is untracked and ignored."""
    assert repository.work_tree
    with suppress(GitError):
        return bool(git_in(repository.work_tree, *_as_options(_NO_SIDE_EFFECTS)).run("check-ignore", "--", path))
    return False


def is_fast_forward(repository: Repository, submodule: TreeDifference) -> bool:
    """Tell whether a submodule's new commit descends from its old one. It is False if that is not checked out."""
    folder = repository.work_tree and repository.work_tree / submodule.path
    if not (folder and (folder / ".git").exists() and submodule.old_blob and submodule.blob):
        return False
    with suppress(GitError):
        git_in(folder).run("merge-base", "--is-ancestor", submodule.old_blob, submodule.blob)
        return True
    return False


def _compare_index(git: SealedGit, base: str) -> list[TreeDifference]:
    command = ("diff-index", "--cached", "-z", "-M", base)
    try:
        output = git.run(*command)
    except GitError:  # To find renames, git reads blobs, and a partial clone may lack those of the base.
        git.stand_in_for(git.find_missing([base]))
        output = git.run(*command)
    return read_entries(Scanner([output + b"\0"]))


def _hash_files(
    repository: Repository, git: SealedGit, tracked: set[bytes], new: set[bytes], with_crlf: Collection[bytes]
) -> dict[bytes, bytes]:
    """Return the mode and blob id that `git add` would give each path that exists, after converting line endings."""
    if not tracked and not new:
        return {}
    assert repository.work_tree
    # If the repository has a blob already, git updates that file's modification time instead of writing a new one. So
    # this git gets an empty object folder, and sees none of the repository's objects.
    (objects := git.folder / "uncommitted").mkdir()
    locations = {"GIT_INDEX_FILE": str(git.folder / "uncommitted.index"), "GIT_OBJECT_DIRECTORY": str(objects)}
    isolated_git = _git_in_work_tree(repository, git, locations, "core.safecrlf=false", "core.compression=0")
    files = {path for path in tracked | new if _can_be_added(repository.work_tree, path)}
    if with_crlf := files.intersection(with_crlf):
        # Git leaves the line endings of a file alone if its version in the index has CRLF. Any such version will do.
        blob = isolated_git.run("hash-object", "-w", "--stdin", stdin=b"\r\n").strip()
        entries = b"".join(b"100644 %s\t%s\0" % (blob, path) for path in with_crlf)
        isolated_git.run("update-index", "-z", "--index-info", stdin=entries)
    _add(isolated_git, files - new)
    # As in `git status`, no filter runs on untracked files. The LFS filter, for one, would keep a copy of each.
    if new:
        filters_off = [
            f"{name}.{setting}" for name in repository.filters() for setting in ("clean=", "process=", "required=no")
        ]
        _add(
            _git_in_work_tree(repository, git, locations, "core.safecrlf=false", "core.compression=0", *filters_off),
            files & new,
        )
    git.borrow(objects)
    records = (each.split(b"\t", 1) for each in _split(isolated_git.run("ls-files", "-z", "--stage")))
    return {path: record.rpartition(b" ")[0] for record, path in records}


def _add(git: Git, paths: Collection[bytes]) -> None:
    if paths:
        git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=b"\0".join([*paths, b""]))


def _git_in_work_tree(repository: Repository, git: SealedGit, variables: dict[str, str], *settings: str) -> Git:
    assert repository.work_tree
    locations = (f"--git-dir={repository.git_dir}", "--work-tree=.")
    options = _as_options((*_NO_SIDE_EFFECTS, f"lfs.storage={git.folder / 'lfs'}", *settings))
    return git_in(repository.work_tree, *locations, *options, variables=variables)


def _as_options(settings: Collection[str]) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]


def _index_from_environment(repository: Repository) -> dict[str, str]:
    """Return `GIT_INDEX_FILE` as an environment, unless it is unset or names another repository's index.

    Git sets it to give a hook a temporary index, as under `git commit -a`.
    """
    if not (name := os.environ.get("GIT_INDEX_FILE")):
        return {}
    index = Path(name).resolve()
    is_of_another_repository = (index.parent / "HEAD").is_file() and index.parent != repository.git_dir.resolve()
    return {"GIT_INDEX_FILE": str(index)} if index.is_file() and not is_of_another_repository else {}


def _can_be_added(work_tree: Path, path: bytes) -> bool:
    """Tell whether a path is a file, a symbolic link or a submodule, and no folder above it is a symbolic link."""
    file = work_tree / os.fsdecode(path)
    if os.path.realpath(file.parent) != str(file.parent):
        return False
    return file.is_symlink() or file.is_file() or (file / ".git").exists()


def _size(work_tree: Path, path: bytes) -> int:
    with suppress(OSError):
        return (work_tree / os.fsdecode(path)).lstat().st_size
    return 0


def _split(output: bytes) -> list[bytes]:
    return output.split(b"\0")[:-1]
