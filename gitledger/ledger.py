"""The main entry point. The commands, the server, the report and workspaces all ask a `Ledger`."""

import logging
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self

import duckdb
from attrs import evolve

from gitledger.config import Config, load_config
from gitledger.errors import NotARepositoryError, TrunkError, VanishedCommitError
from gitledger.records import Check, Event, Forgotten, Listener, Progress, Status, Update, short_ref_name
from gitledger.store import Store
from gitledger.store.database import Database
from gitledger.store.position import Position, read_position
from gitledger.store.reader import Access, LayerBuilder, Reader
from gitledger.store.schema import stored_format
from gitledger.topics.entities.questions import EntityQuestions
from gitledger.topics.entities.records import HistoryEvent
from gitledger.topics.events.questions import EventQuestions, Kinds, kinds_among
from gitledger.topics.features.questions import FeatureQuestions
from gitledger.topics.fixes.questions import FixQuestions
from gitledger.topics.notes.questions import ReleaseQuestions
from gitledger.topics.review.questions import ReviewQuestions
from gitledger.topics.search.questions import SearchQuestions
from gitledger.topics.show.questions import ShowQuestions
from gitledger.topics.source import AnyPath
from gitledger.update.agenda import (
    Agenda,
    Request,
    has_settings,
    make_agenda,
    read_settings,
    require_same_repository,
    was_made_under,
)
from gitledger.update.places import default_ledger_path, ledger_at

_RETRIES = 2  # How often an update starts again because git pruned a commit that it was reading.
_log = logging.getLogger(__name__)


class Ledger(
    ShowQuestions,
    ReviewQuestions,
    SearchQuestions,
    FixQuestions,
    FeatureQuestions,
    ReleaseQuestions,
    EntityQuestions,
    EventQuestions,
):
    """The ledger of the repository that contains `repo`, by default the repository that git would use.

    Its query methods are inherited from the topics. They read what was last published, and index first only if there is
    no ledger yet. With `db`, reading needs no repository. `config` is a `Config` or the path of a settings file, by
    default the repository's.
    """

    def __init__(
        self, repo: AnyPath | None = None, *, db: AnyPath | None = None, config: Config | AnyPath | None = None
    ) -> None:
        super().__init__(repo)
        self._config = config if config is None or isinstance(config, Config) else Path(config).absolute()
        self.store = Store(Path(db) if db else default_ledger_path(self.repository.git_dir), self._share)

    @property
    def path(self) -> Path:
        """The file that any DuckDB client can open, read-only."""
        return self.store.path

    @property
    def config_file(self) -> Path | None:
        """The settings file, if one was named."""
        return self._config if isinstance(self._config, Path) else None

    @property
    def config(self) -> Config:
        """The settings as they are now."""
        return self._settings_for(Request())

    @property
    def trunk(self) -> str | None:
        """The full name of the ref that stands for HEAD, or None if the ledger follows the checkout."""
        return self.store.position().trunk

    def update(
        self,
        *,
        jobs: int | None = None,
        rebuild: bool = False,
        timeout: float | None = None,
        progress: Progress | None = None,
        layers: Iterable[str] = (),
        without: Iterable[str] = (),
        processes: bool = True,
        trunk: str | None = None,
        seed: AnyPath | None = None,
        listener: Listener | None = None,
    ) -> Update:
        """Bring the ledger up to date.

        The timeout, in seconds, bounds the wait for another writer. `layers` names deep layers to build and to maintain
        from now on, and `without` those to drop. A large update reads commits in `jobs` processes, or if `processes` is
        false, in threads. `trunk` names the ref that is to stand for HEAD from now on, and `seed` another ledger from
        which a new one starts. `listener` is called with the events as soon as they are published, before the update
        cleans up.
        """
        started = time.monotonic()
        if seed and self.store.exists():
            _log.warning("%s exists already, so it goes on by itself and takes nothing from %s", self.path, seed)
        request = Request.of(rebuild, layers, without, trunk, ledger_at(Path(seed).absolute()) if seed else None)
        how = {"jobs": jobs, "progress": progress, "may_start_processes": processes, "listener": listener}
        attempt = partial(self._update, request, timeout, **how)
        for _ in range(_RETRIES):
            try:
                return evolve(attempt(), seconds=time.monotonic() - started)
            except VanishedCommitError as error:
                _log.info("%s; trying again", error)
        return evolve(attempt(), seconds=time.monotonic() - started)

    def forget(self, *, timeout: float | None = None) -> Forgotten:
        """Update the ledger, and erase from all its files what it has of commits that no ref reaches."""
        from gitledger.update.forgetting import forget  # Slow to import.

        self.update(timeout=timeout)
        return forget(self.store, timeout)

    def follow(
        self, after: int = 0, *, kind: Kinds = None, stop: threading.Event | None = None, update: bool = True
    ) -> Generator[Event, None, None]:
        """Yield the events that have a higher id than `after`, and then each new one, until `stop` is set.

        If no `watch` is running, this also keeps the ledger up to date, unless `update` is false.
        """
        from gitledger.update.following import follow  # Slow to import.

        return follow(self, after, kinds_among(kind), stop or threading.Event(), may_update=update)

    def prepare_update(self) -> None:
        """Copy the ledger now, so that the next update need not."""
        from gitledger.store.publishing import prepare_next_generation

        prepare_next_generation(self.store, Request().purpose(self.repository))

    def is_current(self, *, trunk: str | None = None) -> bool:
        """Tell whether an update, with this trunk if one is named, would have nothing to do."""
        request = Request.of(trunk=trunk)
        return self._agenda(self._settings_for(request), request).is_empty

    def check(self, *, repair: bool = False, progress: Progress | None = None) -> Check:
        """Verify the ledger's files, and its rows against git. A repair keeps the ref history."""
        from gitledger.update.check import check_ledger  # Slow to import, as is the indexer.
        from gitledger.update.indexer import Indexer

        def make_indexer() -> Indexer | None:
            try:
                return Indexer(self.repository, self.store, self.config, progress=progress)
            except NotARepositoryError:
                if not self.start.is_dir():
                    raise
            return None

        return check_ledger(self.store, make_indexer, repair=repair)

    def connect(self) -> duckdb.DuckDBPyConnection:
        """Open the published file as it is, read-only. It keeps its snapshot: connect again to see later updates."""
        if not self.store.exists():
            self.update()
        return self.store.connect()

    @contextmanager
    def open(self, access: Access | None = None) -> Iterator[Self]:
        """Provide this ledger on one connection. By default, a deep layer is built when a question first needs it."""
        if not self.store.exists():
            self.update()
        access = access or Access(lambda layer: self.update(layers=[layer]))
        with ExitStack() as stack:
            opened = self._open_on(Reader(self._connected, stack, access))
            opened.access = access
            yield opened

    @contextmanager
    def reading(self, build_layer: LayerBuilder | None = None) -> Iterator[Database]:
        """Provide a database to query. If a query needs a deep layer, `build_layer` is called with its name."""
        with self.open(Access(build_layer)) as opened:
            yield opened.database

    @contextmanager
    def under_settings(self, read_settings: Callable[[], Config]) -> Iterator[Self]:
        """Provide this open ledger, or if it has other settings, a temporary copy that is updated to these."""
        if self._config is not None or was_made_under(
            position := read_position(self.database), other := read_settings()
        ):
            yield self
            return
        _log.info("%s has other settings, so a temporary copy is brought in line", self.path)
        with tempfile.TemporaryDirectory(prefix="gitledger-") as folder:
            copied = copy(self)
            copied._config, copied._database, copied.store = (
                other,
                None,
                Store(Path(folder, self.path.name), self._share),
            )
            copied.update(seed=None if self.repository.is_partial() else self.path, trunk=position.trunk)
            with copied.open(evolve(self.access, build_layer=None)) as opened:
                yield opened

    def status(self) -> Status:
        """Return where the ledger is, what it holds, and whether it is current and watched. It indexes nothing."""
        is_up_to_date, watcher = None, self.store.watcher()
        try:
            is_up_to_date = self.is_current()
        except NotARepositoryError:
            pass
        except TrunkError as error:
            _log.warning("%s\nhint: %s", error.cause, error.hint)
            is_up_to_date = False
        found = Status(str(self.path), is_up_to_date, bool(watcher), watcher)
        if not self.store.exists() and not self.store.generations.newest_first():
            return found
        # The format is read from the stored file, because `reading` may give an upgraded copy. That file is opened
        # first, so that a lost link is an error and starts no update.
        with self.store.reading() as stored, self.reading() as database:
            [contents] = database.records("overview.status")
            contents |= {"format_version": stored_format(stored), "trunk": self.trunk and short_ref_name(self.trunk)}
            return evolve(found, size_bytes=self.path.stat().st_size, **contents)

    def report(self) -> str:
        """Return the report: one HTML page that opens offline. A short history gets the layer `lines` first."""
        from gitledger.report import render_report  # Slow to import.

        with self.opened() as opened:
            return render_report(opened)

    def _settings_for(self, request: Request) -> Config:
        if isinstance(self._config, Config):
            return self._config
        return read_settings(self.repository, self._config, request.trunk_after(self.store.position()))

    def _update(self, request: Request, timeout: float | None, **how: Any) -> Update:
        agenda = self._agenda(config := self._settings_for(request), request)
        if agenda.is_empty and not self.store.needs_recovery(request.purpose(self.repository)):
            _log.info("%s is up to date", self.path)
            return Update()
        from gitledger.update.indexer import Indexer  # Slow to import, and most commands find nothing to do.

        return Indexer(self.repository, self.store, config, **how).publish(agenda, timeout)

    def _agenda(self, config: Config, request: Request) -> Agenda:
        recorded = self.store.position()
        if recorded.git_dir not in ("", self.repository.location):
            with self.store.reading() as database:
                require_same_repository(self.repository, self.path, database, recorded)
        return make_agenda(self.repository, config, recorded, request)

    @contextmanager
    def _connected(self) -> Iterator[Database]:
        """Open the published ledger, or a copy of it that is derived again under this release's rules."""
        with self.store.reading_with_position() as (database, position):
            settings = self._settings_to_apply(position)
            if position.has_current_definitions and not settings:
                yield database
                return
            from gitledger.update.in_memory import derived_in_memory  # Slow to import.

            with derived_in_memory(self.path.resolve(), settings) as derived:
                yield derived

    def _settings_to_apply(self, position: Position) -> Config | None:
        """Return the settings that were named, if the ledger has others and its own repository is not here."""
        if self._config is None:
            return None
        with suppress(NotARepositoryError):
            if self.repository.location == position.git_dir:
                return None
        config = self._config if isinstance(self._config, Config) else load_config(None, self._config)
        return None if has_settings(position, config) else config

    def _share(self, *paths: Path) -> None:
        with suppress(NotARepositoryError):
            self.repository.share(*paths)


def extract_entity_history(path: AnyPath, repo: AnyPath | None = None) -> list[HistoryEvent]:
    """Update the ledger and return one file's events, oldest first. A file that was never an entity has none.

    The path is relative to `repo`, or else to the current directory.
    """
    file = Path(repo or ".").joinpath(path).absolute()
    ledger = Ledger(repo or next(folder for folder in file.parents if folder.is_dir()))
    ledger.update()
    with ledger.open() as opened:
        name = ledger.repository.path_in_tree(file) or str(path)
        return opened.history(name) if opened.find_entities(name) else []
