"""What the derivations have in common.

The derivation NAME is the module `derived/NAME.py` of its topic. That has one of two functions:

- `keep_up(database, change)` brings its tables in line with the history. One that needs the repository also gets git
  and the settings. For one that works meanwhile it is a context manager, whose block keeps up the others.
- `plan(database, change)`, where each row follows from a single commit, returns a `CommitJob`. The jobs of all such
  derivations share one pass over the commits, which may run in worker processes. So their modules import no DuckDB.

`change` is None if the tables are empty, and must be filled from scratch.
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
    """The commits that joined or left HEAD's history, or that now reach HEAD through another landing commit."""
    head_paths: list[str]
    """The paths that differ between the old HEAD and the new one."""
    added_or_deleted_paths: list[str]
    """Those of `head_paths` that only one of the two HEADs has."""


class CommitJob(NamedTuple):
    """The commits for which a derivation has no rows yet, and the function that makes their rows."""

    hashes: list[str] | None
    """None stands for all reachable commits."""
    add_rows: AddRows

    @classmethod
    def for_arrivals(cls, change: HistoryChange | None, add_rows: AddRows) -> Self:
        """Return the job for the commits that are new, or for all if the tables are empty."""
        return cls(change.arrived if change else None, add_rows)


def derive_rows(functions: Sequence[AddRows], commits: Sequence[Row], files: Sequence[Row]) -> Rows:
    """Call each function on each commit of a batch. `commits` and `files` come from `sql/update/stored_commits.sql`."""
    files_of, rows = defaultdict[str, list[StoredFile]](list), Rows()
    for file in sorted(files):
        files_of[file[0]].append(StoredFile._make(file[1:]))
    for *facts, are_files_known in commits:
        commit = StoredCommit(*facts, files=files_of[facts[0]] if are_files_known else None)  # type: ignore[misc]
        for add_rows in functions:
            add_rows(commit, rows)
    return rows
