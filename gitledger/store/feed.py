"""Reading a ledger's events in order, as they are published by whichever process."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from attrs import asdict, frozen

from gitledger.records import Event
from gitledger.store import Store
from gitledger.store.database import Database
from gitledger.store.schema import stored_format

_FIRST_FORMAT_WITH_EVENTS = 3
_EVENTS_PER_PAGE = 10_000
_log = logging.getLogger(__name__)


@frozen
class Bookmark:
    """The last event that somebody has read."""

    event_id: int = 0
    observed_at: datetime | None = None
    """A ledger that is made anew or restored from a backup reuses ids. The time tells such events apart."""

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(event.event_id, event.observed_at)


class Feed:
    """Returns the events that follow a bookmark, each of them once."""

    def __init__(self, store: Store, bookmark: Bookmark) -> None:
        self._store = store
        self._bookmark = bookmark
        self._fully_read_generation: Path | None = None

    def read(self, just_published: Sequence[Event] = ()) -> Sequence[Event]:
        """Return the next events.

        If `just_published` starts right after the bookmark, it is returned as it is. Otherwise the ledger is opened,
        unless its current generation has been read to the end.
        """
        events = just_published
        if not (events and events[0].event_id == self._bookmark.event_id + 1):
            events = self._read_page()
        if events:
            self._bookmark = Bookmark.of(events[-1])
        return events

    def _read_page(self) -> list[Event]:
        generation = self._store.path.resolve()
        if generation == self._fully_read_generation or not self._store.exists():
            return []
        with self._store.reading() as database:
            place = _place_of(self._bookmark, database)
            page = [] if place is None else events_after(database, place, _EVENTS_PER_PAGE)
        if page and (first := page[0].event_id) <= self._bookmark.event_id:
            _log.warning("%s was made anew or restored, so its events go on from %d", self._store.path, first)
        self._fully_read_generation = generation if len(page) < _EVENTS_PER_PAGE else None
        return page


def events_after(database: Database, event_id: int, limit: int | None = None) -> list[Event]:
    """Return the events with a higher id. This reads `raw`, so it works on a draft and under any release's rules."""
    return [Event(*row) for row in database.rows("store/feed.events_after", after=event_id, limit=limit)]


def end_of_events(store: Store) -> Bookmark:
    """Return a bookmark at the last published event."""
    # If only the link is lost, the next update restores the earlier events. The time makes the bookmark skip those.
    if not store.exists():
        return Bookmark(0, datetime.now(UTC) if store.generations.newest_first() else None)
    with store.reading() as database:
        last = database.rows("store/feed.last_event") if _has_events(database) else []
    return Bookmark(*last[0]) if last else Bookmark()


def _place_of(bookmark: Bookmark, database: Database) -> int | None:
    return database.value("store/feed.place_of_bookmark", **asdict(bookmark)) if _has_events(database) else None


def _has_events(database: Database) -> bool:
    return stored_format(database) >= _FIRST_FORMAT_WITH_EVENTS
