"""A commit as the ledger stores it. The per-commit derivations work on this, and never ask git."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import define


class StoredFile(NamedTuple):
    """A row of `staging.change_natures`. `raw.file_changes` says what the columns hold, and when they are unknown."""

    path: str
    role: str = "source"
    nature: str = "code"
    """What the change amounts to: `code`, `settings`, or the reason why it is neither, such as `comments` or `test`."""
    change: str = "modified"
    additions: int | None = 1
    deletions: int | None = 1
    test_lines: int | None = 0
    adds_test: bool | None = False
    adds_api: bool | None = False
    adds_guard: bool | None = False
    announces_fix: bool | None = None
    added_notes: str | None = None
    is_vendored_code: bool | None = False
    edit_key: str = ""
    """The same for any two changes that remove and add the same lines."""


@define(eq=False)
class StoredCommit:
    """One reachable commit. Times are seconds since the epoch, and the author is as written, before the mailmap."""

    hash: str
    subject: str
    body: str
    author: str
    author_email: str
    author_time: int | None
    year: int
    """The year in which it was committed."""
    is_merge: bool
    merge_edits_code: bool
    """Whether it is a merge that writes lines of source which no parent has."""
    files: Sequence[StoredFile] | None
    """The changed files, sorted by path. A merge has none. It is None if they are unknown, as at a shallow boundary."""
