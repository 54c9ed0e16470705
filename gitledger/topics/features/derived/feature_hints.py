"""Stores what each commit says about features by itself."""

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
    """Read the commits that are new."""
    return CommitJob.for_arrivals(change, _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    message = message_of(commit)
    scope, declared, words, ticket, project = feature_hints(message)
    # A file says more about a commit the more of it changed, and less if it is a test.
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
