"""Stores the possible entity ids in each message. This is skipped for a history that has no entities."""

from typing import TYPE_CHECKING

from gitledger.rows import Rows
from gitledger.topics.derivation import CommitJob, HistoryChange
from gitledger.topics.entities.claims import ids_named_by
from gitledger.topics.messages.message import message_of
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database

_SQL = "entities/derived/named_ids"


def plan(database: "Database", change: HistoryChange | None) -> CommitJob:
    """Read all messages when the first entity comes, and from then on those that are new."""
    [(has_begun, has_entities)] = database.rows(f"{_SQL}.has_begun_and_has_entities")
    if has_begun:
        return CommitJob.for_arrivals(change, _add_rows)
    if has_entities:
        database.run(f"{_SQL}.begin")
    return CommitJob(None if has_entities else [], _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    for named in ids_named_by(message_of(commit)):
        rows.add("named_ids", hash=commit.hash, **named._asdict())
