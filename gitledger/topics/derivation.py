"""What the derivations have in common.

The derivation NAME is the module `derived/NAME.py` of its topic. That has one of two functions:

- `keep_up(database, change)` brings its tables in line with the history. One that needs the repository also gets git
  and the settings. For one that works meanwhile it is a context manager, whose block keeps up the others.
- `plan(database, change)`, where each row follows from a single commit, returns a `CommitJob`. The jobs of all such
  derivations share one pass over the commits, which may run in worker processes. So their modules import no DuckDB.

The change is None if the tables are empty, and must be filled from scratch.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from attrs import frozen

from gitledger.records import Row
from gitledger.rows import Rows
from gitledger.topics.stored_commits import StoredCommit, StoredFile

AddRows = Callable[[StoredCommit, Rows], None]
"""Adds a commit's rows for tables of `derived` to a batch."""


@frozen
class HistoryChange:
    """What an update did to the history."""

    arrived: list[str]
    """The commits that have become reachable."""
    departed: list[str]
    """The commits that are no longer reachable."""
    moved: list[str]
    """The commits that joined or left HEAD's history, or landed on it in another way."""
    head_paths: list[str]
    """The paths at which HEAD's files differ."""
    added_or_deleted_paths: list[str]
    """Those of them that only one of the two HEADs has."""


class CommitJob(NamedTuple):
    """The commits that lack their rows in a derivation, and the function that makes those."""

    hashes: list[str] | None
    """None stands for all reachable commits."""
    add_rows: AddRows

    @classmethod
    def for_arrivals(cls, change: HistoryChange | None, add_rows: AddRows) -> Self:
        """Return the job for the commits that are new, or for all if the tables are empty."""
        return cls(change.arrived if change else None, add_rows)


def derive_rows(functions: Sequence[AddRows], commits: Sequence[Row], files: Sequence[Row]) -> Rows:
    """Give one batch of commits to some jobs. The rows come from `sql/update/stored_commits.sql`."""
    files_of, rows = defaultdict[str, list[StoredFile]](list), Rows()
    for file in sorted(files):
        files_of[file[0]].append(StoredFile._make(file[1:]))
    for *facts, are_files_known in commits:
        commit = StoredCommit(*facts, files=files_of[facts[0]] if are_files_known else None)  # type: ignore[misc]
        for add_rows in functions:
            add_rows(commit, rows)
    return rows
