"""Stores the coding agent that wrote or helped with each commit, if there is one."""

from typing import TYPE_CHECKING

from gitledger.rows import Rows
from gitledger.topics.derivation import CommitJob, HistoryChange
from gitledger.topics.people.agents import agent_behind
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database


def plan(_database: "Database", change: HistoryChange | None) -> CommitJob:
    """Return the job that looks for an agent in each new commit."""
    return CommitJob.for_arrivals(change, _add_rows)


def _add_rows(commit: StoredCommit, rows: Rows) -> None:
    if agent := agent_behind(commit.author, commit.author_email, commit.subject, commit.body):
        rows.add("agents", hash=commit.hash, agent=agent)
