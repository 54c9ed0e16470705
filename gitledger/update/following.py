"""`events --follow`: a ledger's events as they come, with or without a daemon beside it."""

import logging
import threading
from collections.abc import Collection, Generator, Iterator
from typing import TYPE_CHECKING

from gitledger.errors import GitledgerError
from gitledger.records import Event, Update
from gitledger.store.feed import Bookmark, Feed
from gitledger.update.hints import Pace
from gitledger.update.upkeep import Outcome, keep_current

if TYPE_CHECKING:
    from gitledger.ledger import Ledger

_PACE = Pace(tick_milliseconds=50)  # At each tick, the follower looks for events that another process has published.
_log = logging.getLogger(__name__)


def follow(
    ledger: "Ledger", after: int, kinds: Collection[str] | None, stop: threading.Event, *, may_update: bool
) -> Generator[Event, None, None]:
    """Yield each event after the id `after`. While a daemon runs, updates are left to it, so it reports them all."""

    def update() -> Update | None:
        return None if ledger.store.watcher() else ledger.update()

    feed = Feed(ledger.store, Bookmark(after))
    for outcome in keep_current(ledger, stop, update, _PACE) if may_update else _idle_ticks(stop):
        if isinstance(outcome, GitledgerError):
            _log.warning("%s\nhint: %s Following goes on, and will try again.", outcome.cause, outcome.hint)
        while events := feed.read():
            yield from (event for event in events if kinds is None or event.kind in kinds)


def _idle_ticks(stop: threading.Event) -> Iterator[Outcome]:
    while not stop.is_set():
        yield None
        stop.wait(_PACE.tick_milliseconds / 1000)
