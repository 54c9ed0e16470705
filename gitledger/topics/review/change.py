"""Which change is meant: where it starts, its commits and its files."""

from contextlib import suppress

from attrs import frozen

from gitledger.errors import QueryError
from gitledger.git import uncommitted
from gitledger.git.lookups import (
    RENAMES_OF_A_CHANGE,
    Person,
    compare_trees_leniently,
    find_fork,
    list_commits,
    read_headers,
)
from gitledger.git.records import Entry, Header
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.render.values import counted, some_of
from gitledger.topics.window import split_range

UNSHALLOW = "`git fetch --unshallow` gets it; in GitHub Actions, check out with `fetch-depth: 0`."
_MAIN_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")


@frozen
class Change:
    """A change, committed or not."""

    scope: str
    base: str | None
    entries: list[Entry]
    commits: list[Header]
    branch: str
    authors: list[Person]
    gaps: list[str]
    """What is missing from it, in sentences."""


def find_change(repository: Repository, git: SealedGit, target: str | None, *, is_staged: bool) -> Change:
    """Return the change that `A..B`, a base, or nothing stands for."""
    if target and is_staged:
        raise QueryError("what is staged is always compared with HEAD", "Give a base or --staged, not both.")
    if target and ".." in target:
        # As in `git diff`, three dots mean the fork too.
        start, end = split_range(target.replace("...", "..", 1))
        tip = repository.resolve(end)
        return _committed(git, target, _fork(git, start, repository.resolve(start), [tip]), tip, end)
    head, gaps = _try_to_resolve(repository, "HEAD"), list[str]()
    if is_staged or not head:
        return _uncommitted(repository, git, head, head, "what is staged" if is_staged else "", gaps, is_staged)
    tips = [head, *uncommitted.merging_commits(repository)]
    if name := target or next((name for name in _MAIN_BRANCHES if _try_to_resolve(repository, name)), None):
        base, scope = _fork(git, name, repository.resolve(name), tips), f"the work since the fork from {name}"
    else:
        base, scope = head, ""
        gaps.append("There is no main branch to compare with, so commits are left out. Name a base to have them too.")
    if not repository.work_tree:
        return _committed(git, scope, base, head, "")
    return _uncommitted(repository, git, base, head, scope, gaps, is_staged=False)


def _committed(git: SealedGit, scope: str, base: str, tip: str, branch: str) -> Change:
    commits = _commits_between(git, base, tip)
    entries = compare_trees_leniently(git, base, tip, RENAMES_OF_A_CHANGE)
    return Change(scope, base, entries, commits, branch, _authors(commits), [])


def _uncommitted(
    repository: Repository,
    git: SealedGit,
    base: str | None,
    head: str | None,
    scope: str,
    gaps: list[str],
    is_staged: bool,
) -> Change:
    if not repository.work_tree:
        raise QueryError("a bare repository has nothing staged or uncommitted", "Give a range, such as main..topic.")
    found = uncommitted.read_uncommitted(repository, git, base, is_staged=is_staged)
    if found.conflicts:
        gaps.append(f"Left out for conflicts that are not resolved yet: {some_of(found.conflicts)}.")
    if found.too_large:
        size = f"{uncommitted.LARGEST_FILE_BYTES >> 20} MiB"
        gaps.append(f"Left out {counted(len(found.too_large), 'file')} of over {size}: {some_of(found.too_large)}.")
    commits = _commits_between(git, base, head) if base and head else []
    authors = _authors(commits) + uncommitted.committing_person(repository)
    branch = uncommitted.current_branch(repository)
    return Change(scope or "the work tree", base, found.entries, commits, branch, authors, gaps)


def _fork(git: SealedGit, name: str, start: str, tips: list[str]) -> str:
    if fork := find_fork(git, start, *tips):
        return fork
    if git.shallow:
        raise QueryError(f"this shallow clone lacks the history in which the change forks from {name}", UNSHALLOW)
    raise QueryError(f"the change has no history in common with {name}", "Name another base.")


def _try_to_resolve(repository: Repository, revision: str) -> str | None:
    with suppress(QueryError):
        return repository.resolve(revision)
    return None


def _commits_between(git: SealedGit, base: str, tip: str) -> list[Header]:
    return read_headers(git, [each.hash for each in list_commits(git, [tip], [base])]) if base != tip else []


def _authors(commits: list[Header]) -> list[Person]:
    return sorted({(each.author, each.author_email) for each in commits})
