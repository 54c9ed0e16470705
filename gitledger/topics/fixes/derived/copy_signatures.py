"""Stores the signatures by which the copies of a commit are found."""

from typing import TYPE_CHECKING

from gitledger.rows import Rows
from gitledger.topics.derivation import CommitJob, HistoryChange
from gitledger.topics.fixes.copy_signatures import copy_signatures_of, digest_of
from gitledger.topics.messages.message import message_of
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database


def plan(_database: "Database", change: HistoryChange | None) -> CommitJob:
    """Compute the signatures of the new commits."""
    return CommitJob.for_arrivals(change, _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    for text, title in copy_signatures_of(commit, message_of(commit)).items():
        rows.add(
            "copy_signatures",
            hash=commit.hash,
            signature=digest_of(text),
            title=None if title is None else digest_of(title),
        )
