"""Reading what a replay needs from the ledger, and replaying some files up to any commit."""

from collections.abc import Collection
from functools import cache
from sys import intern

from gitledger.store.database import Database
from gitledger.topics.lines.first_parents import FirstParentTree
from gitledger.topics.lines.replay import Replay
from gitledger.topics.lines.steps import CommitTraits, StoredScript


def true_origins(database: Database, commit: str, paths: Collection[str]) -> dict[str, list[int]] | None:
    """Return the true origin of each line of some files of a commit, as numbers of `derived.replayed_commits`.

    Return None for a commit that no ref has ever reached, since the ledger has not numbered it.
    """
    if not (number := dict[str, int](database.rows("lines/derived/blame.numbers", hashes=[commit])).get(commit)):
        return None
    related = database.column("lines/derived/blame.with_sources", paths=list(paths))
    replay = Replay(read_tree(database), read_edits(database, paths=related), read_traits(database))
    versions = {version for path in paths if (version := replay.version_in(number, path))}
    return {step.edit.path: [line.true for line in step.new] for step in replay.steps(versions)}


def read_tree(database: Database) -> FirstParentTree:
    """Return the first-parent tree of all the commits that have been numbered."""
    return FirstParentTree(database.column("lines/derived/blame.first_parents"))


def read_traits(database: Database) -> CommitTraits:
    """Return which commits a replay skips, and the order of all commits by date."""
    date_order = cache(
        lambda: dict[int, int](database.rows("lines/derived/blame.date_order"))
    )  # Few replays need these.
    return CommitTraits(dict(database.rows("lines/derived/blame.skipped")), lambda number: date_order().get(number, 0))


def read_edits(
    database: Database,
    *,
    hashes: list[str] | None = None,
    paths: list[str] | None = None,
    with_all_carries: bool = False,
) -> list[StoredScript]:
    """Return the edit scripts of some commits, or of some paths.

    Carries whose origins are already stored are left out, because a replay does not need them. `with_all_carries`
    includes them.
    """
    found = database.stream("lines/derived/blame.edits", hashes=hashes, paths=paths, with_all_carries=with_all_carries)
    # One path can occur in thousands of edits. Interning keeps a single copy of it in memory.
    return [
        StoredScript(commit, intern(path), parent, old_path and intern(old_path), *rest)
        for commit, path, parent, old_path, *rest in found.rows
    ]
