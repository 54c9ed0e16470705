"""Stores what each commit's message says."""

from typing import TYPE_CHECKING

from gitledger.rows import Rows
from gitledger.topics.derivation import CommitJob, HistoryChange
from gitledger.topics.messages.advisories import advisories_in
from gitledger.topics.messages.citations import opens_as_a_revert, reverted_title
from gitledger.topics.messages.forges import is_from_private_fork
from gitledger.topics.messages.ids import is_distinctive_id, plain_id
from gitledger.topics.messages.message import message_of
from gitledger.topics.patterns import lower
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database


def plan(_database: "Database", change: HistoryChange | None) -> CommitJob:
    """Return the job that parses the message of each new commit."""
    return CommitJob.for_arrivals(change, _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    message = message_of(commit)
    rows.add(
        "messages",
        hash=commit.hash,
        title=message.title,
        bare_title=message.bare_title,
        type=message.type,
        is_breaking=message.is_breaking,
        is_from_private_fork=is_from_private_fork(message.subject),
        opens_as_a_revert=opens_as_a_revert(lower(message.subject)),
        reverted_title=reverted_title(message.bare_title),
    )
    for target in message.pull_requests:
        rows.add("pull_requests", hash=commit.hash, target=target, is_alone=len(message.pull_requests) == 1)
    for target, closes in message.issues:
        as_an_id = plain_id(target) if is_distinctive_id(target) else None
        rows.add("issues", hash=commit.hash, target=target, closes=closes, as_an_id=as_an_id)
    for kind, prefix in message.citations:
        rows.add("citations", hash=commit.hash, kind=kind, prefix=prefix)
    for original in message.originals:
        rows.add("picks", hash=commit.hash, prefix=original, is_alone=len(message.originals) == 1)
    for advisory in {*advisories_in(message.subject), *advisories_in(message.body)}:
        rows.add("named_advisories", hash=commit.hash, advisory=advisory)
