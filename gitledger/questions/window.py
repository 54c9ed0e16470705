"""The part of history that a question is about."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from attrs import frozen

from gitledger.errors import QueryError, UnindexedCommitError
from gitledger.store.database import Database

_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}

Resolver = Callable[[str], str]
"""Returns the commit of a revision that only git understands, such as `HEAD~3`."""


@frozen
class Window:
    """A part of history. A field that is None leaves nothing out."""

    since: datetime | None = None
    range: str | None = None
    """Git's `A..B`. An empty side is HEAD."""
    author: str | None = None
    """Part of the name or address, in any case."""
    until: datetime | None = None


@frozen
class ResolvedWindow:
    """A window whose range has been turned into commits."""

    since: datetime | None = None
    hashes: list[str] | None = None
    author: str | None = None
    until: datetime | None = None

    def parameters(self) -> dict[str, Any]:
        """Return the arguments of `staging.commits_in_window`."""
        return {"since": self.since, "until": self.until, "hashes": self.hashes, "author": self.author}


EVERYTHING = ResolvedWindow()


def parse_time(text: str) -> datetime:
    """Read an age such as `7d`, or a date, which is in local time unless it says otherwise. Raises ValueError."""
    try:
        if age := re.fullmatch(r"(\d+) ?([hdwmy])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(days=int(age[1]) * _DAYS[age[2]])
        return datetime.fromisoformat(text.strip()).astimezone()
    except OverflowError as error:
        raise ValueError(error) from error


def resolve_window(database: Database, window: Window, ask_git: Resolver) -> ResolvedWindow:
    """Look up a window's range, if it has one."""
    hashes = commits_between(database, *split_range(window.range), ask_git) if window.range else None
    return ResolvedWindow(window.since, hashes, window.author, window.until)


def split_range(text: str) -> tuple[str, str]:
    """Return the two sides of `A..B`."""
    if text.count("..") != 1 or "..." in text:
        raise QueryError(f"{text!r} is no range", "Give two revisions as A..B, such as v1.0..HEAD.")
    a, b = text.split("..")
    return a or "HEAD", b or "HEAD"


def resolve_commit(database: Database, revision: str, ask_git: Resolver) -> str:
    """Return a revision's commit. Refs and hashes need no repository."""
    commit = database.value("ledger.resolve", revision=revision)
    if not commit and not (commit := database.value("ledger.resolve", revision=ask_git(revision))):
        raise UnindexedCommitError(f"no indexed ref reaches {revision!r}", "Put a branch on it, and update the ledger.")
    return str(commit)


def commits_between(database: Database, a: str, b: str, ask_git: Resolver) -> list[str]:
    """Return the commits that b reaches and a does not, newest first."""
    a, b = (resolve_commit(database, side, ask_git) for side in (a, b))
    return database.column("ledger.hashes_between", a=a, b=b)
