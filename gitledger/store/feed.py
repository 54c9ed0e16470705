"""Reading a ledger's events in order, as they are published by whichever process."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from gitledger.records import Event
from gitledger.store import Store
from gitledger.store.database import Database
from gitledger.store.journal import events_after
from gitledger.store.schema import stored_format

_FIRST_FORMAT_WITH_EVENTS = 3
_PAGE = 10_000


@frozen
class Bookmark:
    """How far somebody has read."""

    event_id: int = 0
    first_event_time: int | None = None
    """It tells one ledger from the next at the same path, whose ids start at 1 again. In microseconds."""


class Feed:
    """Gives each event after a bookmark once."""

    def __init__(self, store: Store, bookmark: Bookmark) -> None:
        self._store = store
        self.bookmark = bookmark
        self._exhausted: Path | None = None

    def read(self, just_published: Sequence[Event] = ()) -> Sequence[Event]:
        """Return the next events. The ledger is opened only if it has changed, and those at hand are not the next."""
        events = just_published
        if not (events and events[0].event_id == self.bookmark.event_id + 1 and self.bookmark.first_event_time):
            events = self._read_page()
        if events:
            self.bookmark = evolve(self.bookmark, event_id=events[-1].event_id)
        return events

    def _read_page(self) -> list[Event]:
        generation = self._store.path.resolve()
        if generation == self._exhausted or not self._store.exists():
            return []
        page = []
        with self._store.reading() as database:
            if (end := _end_in(database)).event_id:
                is_same_ledger = self.bookmark.first_event_time in (None, end.first_event_time)
                self.bookmark = evolve(end, event_id=self.bookmark.event_id if is_same_ledger else 0)
                page = events_after(database, self.bookmark.event_id, _PAGE)
        self._exhausted = generation if len(page) < _PAGE else None
        return page


def end_of_events(store: Store) -> Bookmark:
    """Return the bookmark of somebody who has read all that is published."""
    if not store.exists():
        return Bookmark()
    with store.reading() as database:
        return _end_in(database)


def _end_in(database: Database) -> Bookmark:
    if stored_format(database) < _FIRST_FORMAT_WITH_EVENTS:
        return Bookmark()
    [end] = database.rows("store/journal.end_of_events")
    return Bookmark(*end)
