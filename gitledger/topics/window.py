"""The part of history that a question is about."""

import re
from datetime import UTC, datetime, timedelta

from attrs import frozen

from gitledger.errors import QueryError

_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}


@frozen
class Window:
    """Filters that select a part of history. A field that is None does not filter."""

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

    def parameters(self) -> dict[str, object]:
        """Return the arguments of `staging.commits_in_window`."""
        return {"since": self.since, "until": self.until, "hashes": self.hashes, "author": self.author}


ALL_HISTORY = Window()


def parse_time(text: str) -> datetime:
    """Read an age such as `7d`, or a date, which is in local time unless it says otherwise. Raises ValueError."""
    try:
        if age := re.fullmatch(r"(\d+) ?([hdwmy])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(days=int(age[1]) * _DAYS[age[2]])
        return datetime.fromisoformat(text.strip()).astimezone()
    except (OverflowError, ValueError):
        raise ValueError("give an age such as 12h, 7d, 2w, 6m or 1y, or a date such as 2026-01-31") from None


def split_range(text: str) -> tuple[str, str]:
    """Return the two sides of `A..B`."""
    if text.count("..") != 1 or "..." in text:
        raise QueryError(f"{text!r} is no range", "Give two revisions as A..B, such as v1.0..HEAD.")
    a, b = text.split("..")
    return a or "HEAD", b or "HEAD"
