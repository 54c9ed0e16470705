"""The question `events`."""

import logging
from collections.abc import Iterable
from typing import get_args

from gitledger.errors import QueryError, suggest
from gitledger.records import Event, EventKind
from gitledger.topics.questions import Questions, require_limit
from gitledger.topics.source import question

Kinds = str | Iterable[str] | None
"""Kinds of events, as a list or a comma-separated string. None stands for all kinds."""

_log = logging.getLogger(__name__)


class EventQuestions(Questions):
    """The question `events`."""

    @question
    def events(self, after: int = 0, *, kind: Kinds = None, limit: int | None = None) -> list[Event]:
        """Return the events that have a higher id than `after`, oldest first, and at most `limit` of them."""
        require_limit(limit)
        rows = self.database.rows("events.list", after=after, kinds=kinds_among(kind), limit=limit)
        if not rows and after > (last := self.last_event_id()):
            _log.warning("the last event is %d, so %d is from another ledger or one that was deleted", last, after)
        return [Event(*row) for row in rows]

    @question
    def last_event_id(self) -> int:
        """Return the id of the newest event, or 0 if there is none."""
        return int(self.database.value("store/feed.last_event") or 0)


def kinds_among(names: Kinds) -> list[str] | None:
    """Return the kinds that are named, in any letter case, or None for all. An unknown one is an error."""
    if names is None:
        return None
    known = get_args(EventKind)
    kinds = [name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names)]
    if unknown := [kind for kind in kinds if kind not in known]:
        hint = f"{suggest(unknown[0], known) or ''} The kinds are {', '.join(known)}.".lstrip()
        raise QueryError(f"there is no kind of event {unknown[0]!r}", hint)
    return kinds or None
