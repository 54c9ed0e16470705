"""Reading commits with their changes, even where a shallow clone, a partial clone or damage hides some objects."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from gitledger.errors import GitError
from gitledger.git.diffs import read_file_lists, read_ordinary_commits, read_sides
from gitledger.git.lookups import is_cut_off, read_headers
from gitledger.git.merges import read_merges
from gitledger.git.process import GitKilledError
from gitledger.git.records import Commit, Describer, Detail, Header, Problem
from gitledger.git.sealed import SealedGit

Reader = Callable[[SealedGit, Sequence[str]], Iterator[Commit]]


def read_commits(
    git: SealedGit, ordinary: Sequence[str], merges: Sequence[str], detail: Detail, describe: Describer | None
) -> Iterator[Commit]:
    """Yield each commit once, in no fixed order. `ordinary` lists the commits that are not merges."""
    if detail == Detail.HEADER:
        yield from (Commit(header, None, [], []) for header in read_headers(git, [*ordinary, *merges]))
        return
    yield from _read_shallow_boundary(git, cut_off := [commit for commit in ordinary if is_cut_off(git, commit)])
    with_patches = detail >= Detail.PATCHES
    patch_reader = partial(read_ordinary_commits, describe=describe, with_text=detail == Detail.TEXT)
    reader: Reader = patch_reader if with_patches else read_file_lists
    yield from _read(git, reader, [commit for commit in ordinary if commit not in cut_off])
    yield from _read(git, partial(read_merges, with_patches=with_patches), merges)


def read_merge_sides(git: SealedGit, parents: Mapping[str, str], *, moves: bool) -> Iterator[Commit]:
    """Yield each merge as if it had only the given parent. With `moves`, list only added, deleted and renamed files."""
    return _read(git, partial(read_sides, parents=parents, moves=moves), list(parents))


def read_with_pickaxe(git: SealedGit, hashes: Sequence[str], pickaxe: bytes) -> Iterator[Commit]:
    """Yield non-merge commits, each with the files that an option such as `-Sname` or `-Gregex` finds in it."""
    return _read(git, partial(read_file_lists, pickaxe=pickaxe), hashes)


def _read_shallow_boundary(git: SealedGit, cut_off: Sequence[str]) -> Iterator[Commit]:
    """Yield the commits whose parents a shallow clone lacks."""
    for header in read_headers(git, cut_off):
        detail = "the clone is shallow and lacks this commit's parents, so its changes are unknown"
        problems = [Problem(None, "shallow_boundary", detail)]
        if missing := tuple(sorted(git.find_missing([header.hash]))):
            problems.append(Problem(None, "missing_object", "the repository lacks some of its files", missing))
        yield Commit(header, None, [], problems)


def _read(git: SealedGit, reader: Reader, hashes: Sequence[str], has_stand_ins: bool = False) -> Iterator[Commit]:
    """Run a reader over commits. Only if git fails are missing objects looked for, and the rest read without them."""
    unread = dict.fromkeys(hashes)
    try:
        for commit in reader(git, hashes) if hashes else ():
            del unread[commit.header.hash]
            yield commit
    except GitKilledError:
        raise
    except GitError:
        if not (missing := git.find_missing(unread)):
            raise
        if has_stand_ins:  # Every missing blob has a stand-in already, so the missing object must be a tree.
            yield from _isolate_missing_tree(git, reader, list(unread), missing)
        else:
            yield from _read_with_stand_ins(git, reader, list(unread), missing)


def _read_with_stand_ins(git: SealedGit, reader: Reader, hashes: list[str], missing: set[str]) -> Iterator[Commit]:
    """Read again, with an empty file in place of each missing object."""
    git.stand_in_for(missing)
    headers = read_headers(git, hashes)
    yield from (_without_changes(header, {header.tree}) for header in headers if header.tree in missing)
    yield from _read(git, reader, [header.hash for header in headers if header.tree not in missing], True)


def _isolate_missing_tree(git: SealedGit, reader: Reader, hashes: list[str], missing: set[str]) -> Iterator[Commit]:
    """Bisect the commits to find those that need a missing tree. Unlike a blob, a tree can have no stand-in."""
    if len(hashes) == 1:
        yield _without_changes(read_headers(git, hashes)[0], missing)
    else:
        yield from _read(git, reader, hashes[: len(hashes) // 2], True)
        yield from _read(git, reader, hashes[len(hashes) // 2 :], True)


def _without_changes(header: Header, missing: set[str]) -> Commit:
    detail = "the repository lacks a tree of this commit or its parent, so its changes are unknown"
    return Commit(header, None, [], [Problem(None, "missing_object", detail, tuple(sorted(missing)))])
