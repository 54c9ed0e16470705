"""Stores the evidence about its feature that each commit gives on its own: its scope, subject, ticket and files."""

import math
from typing import TYPE_CHECKING

from gitledger.rows import Rows
from gitledger.topics.derivation import CommitJob, HistoryChange
from gitledger.topics.features.hints import feature_hints
from gitledger.topics.messages.message import message_of
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database

_WEIGHTS_OF_ROLES = {"source": 1, "test": 0.3}


def plan(_database: "Database", change: HistoryChange | None) -> CommitJob:
    """Return the job that stores the hints of each new commit."""
    return CommitJob.for_arrivals(change, _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    message = message_of(commit)
    scope, declared, words, ticket, project = feature_hints(message)
    # A file's weight in the vote on the commit's feature grows with the size of its change, and is lower for a test.
    files = [
        {"path": file.path, "weight": weight * math.sqrt(1 + (file.additions or 0) + (file.deletions or 0))}
        for file in commit.files or ()
        if (weight := _WEIGHTS_OF_ROLES.get(file.role))
    ]
    rows.add(
        "feature_hints",
        hash=commit.hash,
        type=message.type,
        scope=scope,
        declared=declared,
        words=words if files else None,
        ticket=ticket,
        linked_project=project,
        files=files or None,
    )
