"""Reading what is staged or only in the work tree. All that git has to write for that goes to a sealed git's folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitledger.errors import GitError
from gitledger.git.discovery import git_in
from gitledger.git.formats import read_entries
from gitledger.git.lookups import RENAMES_OF_A_CHANGE, empty_tree
from gitledger.git.process import Git
from gitledger.git.records import Entry
from gitledger.git.repository import Repository
from gitledger.git.scanner import Scanner
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_path, decode_text

LARGEST_FILE_BYTES = 1 << 25
# The user's configuration could have git start programs, or keep a part of our index in the git directory.
_NO_SIDE_EFFECTS = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", "-c", "core.splitIndex=false")


class Uncommitted(NamedTuple):
    """How the index or the work tree differs from a commit."""

    entries: list[Entry]
    conflicts: list[str]
    """The paths that are not merged yet. They are left out of the entries."""
    too_large: list[str]
    """The paths whose content in the work tree was not read."""


def read_uncommitted(repository: Repository, git: SealedGit, base: str | None, *, is_staged: bool) -> Uncommitted:
    """Compare the index, or the work tree with its new files, to a commit. The sealed git then has all their blobs."""
    assert repository.work_tree
    own, base = _git_in_work_tree(repository, _index_of_a_hook(repository)), base or empty_tree(git)
    staged = _split(own.run("diff-index", "--cached", "--ita-invisible-in-index", "--no-renames", "-z", base))
    conflicts = {path for record, path in zip(staged[::2], staged[1::2], strict=True) if record.endswith(b"U")}
    states = {path: b" ".join(record.split()[1::2]) for record, path in zip(staged[::2], staged[1::2], strict=True)}
    too_large = []
    if not is_staged:
        listed = _split(own.run("ls-files", "-z", "--modified", "--others", "--exclude-standard"))
        sizes = {path: _size(repository.work_tree, path) for path in listed if not path.endswith(b"/")}
        too_large = [path for path, size in sizes.items() if size > LARGEST_FILE_BYTES]
        states |= _hash_files(repository, git, sizes.keys() - too_large, absent=b"0 " + b"0" * len(base))
    git.run("read-tree", base)
    request = b"".join(b"%s\t%s\0" % (state, path) for path, state in states.items() if path not in conflicts)
    git.run("update-index", "-z", "--index-info", stdin=request)
    entries = read_entries(Scanner([git.run("diff-index", "--cached", "-z", *RENAMES_OF_A_CHANGE, base) + b"\0"]))
    return Uncommitted(entries, sorted(map(decode_path, conflicts)), sorted(map(decode_path, too_large)))


def merging_commits(repository: Repository) -> list[str]:
    """Return the commits that are being merged into HEAD."""
    file = repository.git_dir / "MERGE_HEAD"
    return file.read_text().split() if file.is_file() else []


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


def _hash_files(repository: Repository, git: SealedGit, paths: set[bytes], absent: bytes) -> dict[bytes, bytes]:
    """Return the mode and blob that `git add` would give each path, line endings and filters considered."""
    if not paths:
        return {}
    # Git would touch its own copy of a blob in place of writing one, so here it sees none of the repository's.
    (objects := git.folder / "uncommitted").mkdir()
    places = {"GIT_INDEX_FILE": str(git.folder / "uncommitted.index"), "GIT_OBJECT_DIRECTORY": str(objects)}
    apart = _git_in_work_tree(repository, places, "-c", "core.safecrlf=false", "-c", "core.compression=0")
    assert repository.work_tree
    files = [path for path in paths if not _is_folder(repository.work_tree / os.fsdecode(path))]
    apart.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=b"\0".join([*files, b""]))
    git.borrow(objects)
    records = (each.split(b"\t", 1) for each in _split(apart.run("ls-files", "-z", "--stage")))
    # A submodule's commit counts once it is staged.
    submodules = {path for path in paths if (repository.work_tree / os.fsdecode(path) / ".git").exists()}
    return dict.fromkeys(paths - submodules, absent) | {path: record.rpartition(b" ")[0] for record, path in records}


def _git_in_work_tree(repository: Repository, variables: dict[str, str], *options: str) -> Git:
    assert repository.work_tree
    places = (f"--git-dir={repository.git_dir}", "--work-tree=.")
    return git_in(repository.work_tree, *places, *_NO_SIDE_EFFECTS, *options, variables=variables)


def _index_of_a_hook(repository: Repository) -> dict[str, str]:
    """Under `git commit -a`, a hook is told of a temporary index. That of another repository is none of ours."""
    index = Path(os.environ.get("GIT_INDEX_FILE", "/")).resolve()
    return {"GIT_INDEX_FILE": str(index)} if index.parent == repository.git_dir.resolve() else {}


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _size(work_tree: Path, path: bytes) -> int:
    with suppress(OSError):
        return (work_tree / os.fsdecode(path)).lstat().st_size
    return 0


def _split(output: bytes) -> list[bytes]:
    return output.split(b"\0")[:-1]
