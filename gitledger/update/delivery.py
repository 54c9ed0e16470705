"""`watch --exec`: running a command for each event, at least once and in order."""

import json
import logging
import queue
import tempfile
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

import duckdb
from attrs import asdict

from gitledger.errors import GitledgerError, StateError, describe_failure
from gitledger.records import Event
from gitledger.render.files import whole_file
from gitledger.render.values import to_json
from gitledger.store import Store
from gitledger.store.feed import Bookmark, Feed, end_of_events
from gitledger.unattended import run_unattended

FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 300
SECONDS_UNTIL_REPORTED = 60.0  # A command that runs longer than this gets a warning, and goes on.
_SECONDS_TO_FINISH_ON_A_STOP = 1
_POLL_SECONDS = 0.25
_STANDARD_ERROR = 2
_log = logging.getLogger(__name__)


class Delivery:
    """Runs a shell command for each event. It keeps a bookmark in the ledger's folder, and needs the watcher's lock.

    The bookmark does not depend on the command. So a user can correct a command that fails, and the new one gets the
    events that the old one missed.
    """

    def __init__(self, store: Store, command: str, kinds: Collection[str] | None) -> None:
        self._store = store
        self._command = command
        self._kinds = kinds
        self._file = store.folder / "delivered.json"
        self._just_published = queue.SimpleQueue[Sequence[Event]]()
        self._reported: str | None = None
        if not self._file.exists():
            self._save(end_of_events(store))
        self._delivered = self._load()
        self._feed = Feed(store, self._delivered)
        self._pause = FIRST_PAUSE_SECONDS

    def hear(self, events: Sequence[Event]) -> None:
        """Receive the events that this process has just published, so that they are delivered without polling."""
        self._just_published.put(events)

    def run(self, stop: threading.Event) -> None:
        """Deliver until `stop` is set."""
        events: Sequence[Event] = ()
        while not stop.is_set():
            events = self._next_events(seconds_to_wait=0 if events else _POLL_SECONDS)
            if not self._deliver(events, stop):
                self._feed = Feed(self._store, self._delivered)

    def _next_events(self, seconds_to_wait: float) -> Sequence[Event]:
        # Events that were queued while a command ran are dropped here, and read from the ledger.
        while not self._just_published.empty():
            self._just_published.get()
            seconds_to_wait = 0
        heard: Sequence[Event] = ()
        with suppress(queue.Empty):
            heard = self._just_published.get(timeout=seconds_to_wait)
        try:
            return self._feed.read(heard)
        except (GitledgerError, OSError, duckdb.Error) as error:
            self._report_once(f"cannot read the events for --exec, and will try again: {describe_failure(error)}")
            return ()

    def _deliver(self, events: Sequence[Event], stop: threading.Event) -> bool:
        """Run the command for some events, and tell whether it got through them all.

        After a failure, it pauses and returns False. It also returns False if a new generation has been published,
        since `forget` may have erased the text of the remaining events.
        """
        generation = self._store.path.resolve()
        for event in events:
            is_wanted = self._kinds is None or event.kind in self._kinds
            if is_wanted and (stop.is_set() or self._store.path.resolve() != generation):
                return False
            if is_wanted and (fault := self._run_once(event, stop)):
                self._pause_after(fault, event, stop)
                return False
            if is_wanted or event is events[-1]:
                self._note_delivered(event)
        return True

    def _pause_after(self, fault: str, event: Event, stop: threading.Event) -> None:
        if not stop.is_set():
            _log.warning("the command %s on event %d; trying again in %g s", fault, event.event_id, self._pause)
        stop.wait(self._pause)
        self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)

    def _run_once(self, event: Event, stop: threading.Event) -> str | None:
        """Run the command for one event, and return what went wrong, if anything.

        The event goes to standard input only, so the shell never interprets text from a repository.
        """
        try:
            with tempfile.TemporaryFile() as line:
                line.write(f"{to_json(asdict(event))}\n".encode())
                line.seek(0)
                # The command writes to standard error, because a program may be reading the standard output of `watch`.
                with run_unattended(["/bin/sh", "-c", self._command], stdin=line, stdout=_STANDARD_ERROR) as command:
                    while (status := command.wait(SECONDS_UNTIL_REPORTED, stop)) is None and not stop.is_set():
                        self._report_once(f"the command still runs for event {event.event_id}, and later ones wait")
                    status = command.wait(_SECONDS_TO_FINISH_ON_A_STOP)
        except OSError as error:
            return f"could not be started ({error.strerror})"
        if status is None or status < 0:
            return "was killed"
        return f"failed with status {status}" if status else None

    def _note_delivered(self, event: Event) -> None:
        self._delivered, self._pause = Bookmark.of(event), FIRST_PAUSE_SECONDS
        try:
            self._save(self._delivered)
        except GitledgerError as error:
            self._report_once(f"{error.cause}, so events may be delivered again after a restart")

    def _report_once(self, fault: str) -> None:
        if fault != self._reported:
            _log.warning("%s", fault)
        self._reported = fault

    def _save(self, bookmark: Bookmark) -> None:
        with whole_file(self._file) as draft:
            draft.write_text(to_json(asdict(bookmark)))
            self._store.share(draft)

    def _load(self) -> Bookmark:
        try:
            stored = json.loads(self._file.read_bytes())
            return Bookmark(int(stored["event_id"]), (time := stored["observed_at"]) and datetime.fromisoformat(time))
        except (ValueError, LookupError, TypeError):
            cause = f"{self._file} is damaged, so it is unknown which events have been delivered"
            hint = "Delete it to go on with new events. `gitledger events --after ID` lists those in between."
            raise StateError(cause, hint) from None
