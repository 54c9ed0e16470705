"""Reading commits whole, also where a shallow or partial clone or some damage hides parts of them."""

from collections.abc import Callable, Iterator, Sequence

from gitledger.errors import GitError
from gitledger.git.diffs import read_merges, read_ordinary_commits
from gitledger.git.lookups import is_cut_off, read_headers
from gitledger.git.process import GitKilledError
from gitledger.git.records import Commit, Header, Problem
from gitledger.git.sealed import SealedGit

Reader = Callable[[SealedGit, Sequence[str]], Iterator[Commit]]


def read_commits(git: SealedGit, ordinary: Sequence[str], merges: Sequence[str]) -> Iterator[Commit]:
    """Yield each of the commits once, in no fixed order."""
    cut_off = [commit for commit in ordinary if is_cut_off(git, commit)]
    for header in read_headers(git, cut_off):
        detail = "the clone is shallow and lacks this commit's parents, so its changes are unknown"
        problems = [Problem(None, "shallow_boundary", detail)]
        if missing := tuple(sorted(git.find_missing([header.hash]))):
            problems.append(Problem(None, "missing_object", "the repository lacks some of its files", missing))
        yield Commit(header, None, [], problems)
    yield from _read(git, read_ordinary_commits, [commit for commit in ordinary if commit not in cut_off])
    yield from _read(git, read_merges, merges)


def _read(git: SealedGit, reader: Reader, hashes: Sequence[str], is_covered: bool = False) -> Iterator[Commit]:
    """Read on the assumption that nothing is missing, and look closer only when git gives up."""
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
        if is_covered:
            yield from _isolate_missing_tree(git, reader, list(unread), missing)
        else:
            yield from _read_with_stand_ins(git, reader, list(unread), missing)


def _read_with_stand_ins(git: SealedGit, reader: Reader, hashes: list[str], missing: set[str]) -> Iterator[Commit]:
    git.stand_in_for(missing)
    headers = read_headers(git, hashes)
    yield from (_without_changes(header, {header.tree}) for header in headers if header.tree in missing)
    yield from _read(git, reader, [header.hash for header in headers if header.tree not in missing], True)


def _isolate_missing_tree(git: SealedGit, reader: Reader, hashes: list[str], missing: set[str]) -> Iterator[Commit]:
    """Nothing can stand in for a tree, so halve the commits until the one that needs it is alone."""
    if len(hashes) == 1:
        yield _without_changes(read_headers(git, hashes)[0], missing)
    else:
        yield from _read(git, reader, hashes[: len(hashes) // 2], True)
        yield from _read(git, reader, hashes[len(hashes) // 2 :], True)


def _without_changes(header: Header, missing: set[str]) -> Commit:
    detail = "the repository lacks a tree of this commit or its parent, so its changes are unknown"
    return Commit(header, None, [], [Problem(None, "missing_object", detail, tuple(sorted(missing)))])
