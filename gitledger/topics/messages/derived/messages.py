"""Stores what each commit's message says."""

from typing import TYPE_CHECKING

from gitledger.topics.derivation import Change, CommitJob, Rows
from gitledger.topics.messages.advisories import advisories_in
from gitledger.topics.messages.citations import opens_as_a_revert, reverted_title
from gitledger.topics.messages.forges import is_from_private_fork
from gitledger.topics.messages.ids import is_distinctive_id, plain_id
from gitledger.topics.messages.message import message_of
from gitledger.topics.patterns import lower
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database


def plan(_database: "Database", change: Change | None) -> CommitJob:
    """Read the messages that are new."""
    return CommitJob.for_arrivals(change, _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    message = message_of(commit)
    rows["derived.messages"].append(
        (
            commit.hash,
            message.title,
            message.bare_title,
            message.type,
            message.is_breaking,
            is_from_private_fork(message.subject),
            opens_as_a_revert(lower(message.subject)),
            reverted_title(message.bare_title),
        )
    )
    for target in message.pull_requests:
        rows["derived.pull_requests"].append((commit.hash, target, len(message.pull_requests) == 1))
    for target, closes in message.issues:
        as_an_id = plain_id(target) if is_distinctive_id(target) else None
        rows["derived.issues"].append((commit.hash, target, closes, as_an_id))
    for citation in message.citations:
        rows["derived.citations"].append((commit.hash, *citation))
    for original in message.picked_from:
        rows["derived.picks"].append((commit.hash, original, len(message.picked_from) == 1))
    for advisory in advisories_in(f"{message.subject} {message.body}"):
        rows["derived.named_advisories"].append((commit.hash, advisory))
