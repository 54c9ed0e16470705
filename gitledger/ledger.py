"""The library's front door."""

import logging
import posixpath
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from functools import cached_property
from os import PathLike
from pathlib import Path

import duckdb
from attrs import evolve

from gitledger.config import Config
from gitledger.config_file import load_config
from gitledger.errors import NotARepositoryError, VanishedCommitError
from gitledger.git.repository import Repository
from gitledger.indexing.ownership import require_same_repository
from gitledger.indexing.plan import Plan, Request, make_plan
from gitledger.questions import board, entities, features, fixes, schema, status
from gitledger.questions.window import ResolvedWindow, Window, commits_between, resolve_window
from gitledger.reader import LayerBuilder, Reader
from gitledger.records import (
    BoardItem,
    Check,
    Column,
    Explanation,
    Feature,
    FeatureCommit,
    FixCandidate,
    HistoryEvent,
    Notes,
    PatchedFix,
    Progress,
    Status,
    Update,
    View,
)
from gitledger.store import Store
from gitledger.store.database import Database
from gitledger.store.schema import is_current

AnyPath = str | PathLike[str]

_RETRIES = 2
_ALL_HISTORY = Window()
_log = logging.getLogger(__name__)


class Ledger:
    """The ledger of the repository around a path, or with none, of the repository that git would read.

    Reading shows what was last published, and indexes first only if nothing was. With `db`, reading
    needs no repository. `config` is the settings or their file; by default they are the repository's.
    """

    def __init__(
        self, repo: AnyPath | None = None, *, db: AnyPath | None = None, config: Config | AnyPath | None = None
    ) -> None:
        self._start, self._is_named = Path(repo or ".").absolute(), repo is not None
        self._config = config if config is None or isinstance(config, Config) else Path(config).absolute()
        self.store = Store(Path(db) if db else default_ledger_path(self.repository), self._share)

    @cached_property
    def repository(self) -> Repository:
        """The repository, which is looked for only when it is needed."""
        return Repository.around(self._start, is_named=self._is_named)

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
        if isinstance(self._config, Config):
            return self._config
        return load_config(self.repository.work_tree, self._config)

    def update(
        self,
        *,
        jobs: int | None = None,
        rebuild: bool = False,
        timeout: float | None = None,
        progress: Progress | None = None,
        layers: Iterable[str] = (),
        without: Iterable[str] = (),
    ) -> Update:
        """Bring the ledger up to date.

        The timeout, in seconds, bounds the wait for another writer. `layers` names deep layers to build and to keep
        up from now on, and `without` those to drop.
        """
        started, request = time.monotonic(), Request.of(rebuild, layers, without)
        for _ in range(_RETRIES):
            try:
                done = self._update(request, jobs, timeout, progress)
                break
            except VanishedCommitError as error:
                _log.info("%s; trying again", error)
        else:
            done = self._update(request, jobs, timeout, progress)
        return evolve(done, seconds=time.monotonic() - started)

    def prepare_update(self) -> None:
        """Copy the ledger now, so that the next update need not."""
        self.store.prepare_next_generation(Request().purpose(self.repository))

    def is_current(self) -> bool:
        """Tell whether an update would have nothing to do."""
        return self._plan(self.config, Request()).is_empty

    def check(self, *, repair: bool = False, progress: Progress | None = None) -> Check:
        """Verify the ledger's files, and its rows against git. A repair keeps the ref history."""
        from gitledger.checking import check_ledger  # Slow to import, as is the indexer.
        from gitledger.indexer import Indexer

        try:
            indexer = Indexer(self.repository, self.store, self.config, progress=progress)
        except NotARepositoryError:
            if not self._start.is_dir():
                raise
            indexer = None
        return check_ledger(self.store, indexer, repair=repair)

    def connect(self) -> duckdb.DuckDBPyConnection:
        """Open a read-only connection. It keeps its snapshot: connect again to see later updates."""
        if not self.store.exists():
            self.update()
        return self.store.connect()

    @contextmanager
    def reading(self, build_layer: LayerBuilder | None = None) -> Iterator[Database]:
        """Connect, for asking `questions`. A query that needs a deep layer has it built, if it is told how."""
        if not self.store.exists():
            self.update()
        with ExitStack() as stack:
            yield Reader(self._open, stack, build_layer)

    def resolve(self, database: Database, window: Window) -> ResolvedWindow:
        """Look up a window's range in an open ledger, and where that does not know a side, in the repository."""
        return resolve_window(database, window, self.ask_git)

    def ask_git(self, revision: str) -> str:
        """Return the commit of a revision that only git understands. The repository is looked for only now."""
        return self.repository.resolve(revision)

    def paths_for(self, name: str) -> list[str]:
        """Return what a path may stand for: read from the folder that the ledger was opened in, and from the root."""
        nearby = None
        with suppress(NotARepositoryError):
            nearby = self.repository.path_in_tree(Path(posixpath.normpath(self._start / name)))
        paths = (posixpath.normpath(path) for path in (nearby, name) if path is not None)
        return list(dict.fromkeys("" if path == "." else path for path in paths))

    def status(self) -> Status:
        """Return where the ledger is, what it holds, and whether it is current and watched. It indexes nothing."""
        is_up_to_date = None
        with suppress(NotARepositoryError):
            is_up_to_date = self.is_current()
        found = status.status_of_files(self.store, is_up_to_date)
        if not self.store.exists() and not self.store.generations.newest_first():
            return found
        self.store.connect().close()  # It names a lost link, which reading would restore.
        with self.reading() as database:
            return status.with_contents(found, self.store, database)

    def schema(self) -> list[View]:
        """Return the views with their descriptions."""
        with self.reading() as database:
            return schema.views(database)

    def columns(self, view: str) -> list[Column]:
        """Return a view's columns with their descriptions."""
        with self.reading() as database:
            return schema.columns(database, view)

    def commits_between(self, a: str, b: str = "HEAD") -> list[str]:
        """Return the hashes in git's range `a..b`, newest first."""
        with self.reading() as database:
            return commits_between(database, a, b, self.ask_git)

    def fixes(
        self,
        window: Window = _ALL_HISTORY,
        *,
        path: str | None = None,
        confidence: float = 0,
        head_only: bool = False,
        missing_from: str | None = None,
        limit: int | None = None,
    ) -> list[FixCandidate]:
        """Return the bug-fix candidates, newest first. `path` is a file, folder or glob."""
        filters = fixes.FixFilters(self.paths_for(path) if path else (), confidence, head_only, missing_from, limit)
        with self.reading() as database:
            return fixes.fix_candidates(database, self.resolve(database, window), filters, self.ask_git)

    def patches(self, found: Sequence[FixCandidate]) -> Iterator[PatchedFix]:
        """Yield these fixes with their patches, which git makes one at a time."""
        from gitledger.patching import with_patches  # Slow to import.

        with self.reading() as database:
            yield from with_patches(self.repository, database, found)

    def features(self, window: Window = _ALL_HISTORY, *, max_commits: int = 0) -> list[Feature]:
        """Return the feature groups, the busiest first. `max_commits` keeps to the last so many commits."""
        with self.reading() as database:
            return features.feature_groups(database, self.resolve(database, window), max_commits)

    def feature_commits(self, name: str, window: Window = _ALL_HISTORY, *, max_commits: int = 0) -> list[FeatureCommit]:
        """Return one feature's commits, newest first."""
        with self.reading() as database:
            return features.feature_commits(database, name, self.resolve(database, window), max_commits)

    def history(self, entity: AnyPath, window: Window = _ALL_HISTORY) -> list[HistoryEvent]:
        """Return the events of the entity with this id or path, present or former, oldest first."""
        with self.reading() as database:
            keys = entities.require_entities(database, str(entity))
            return entities.events(database, keys, self.resolve(database, window))[::-1]

    def board(
        self, at: datetime | str | None = None, *, types: Iterable[str] = (), where: Mapping[str, str] | None = None
    ) -> list[BoardItem]:
        """Return the entities by state, at HEAD or at a time or revision. `where` gives attributes their values."""
        with self.reading() as database:
            return board.board_items(database, at, types, where or {}, self.ask_git)

    def notes(self, subject: str | None = None) -> Notes:
        """Return the notes of a release, of a range `A..B`, or by default of what is unreleased."""
        from gitledger.questions.notes import release_notes  # Slow to import.

        with self.reading() as database:
            return release_notes(database, subject, self.ask_git)

    def show(self, thing: AnyPath, *, limit: int = 8) -> Explanation:
        """Explain a commit, file, folder, entity, feature or release. A small history gets the layer `lines` first."""
        from gitledger.questions.show import explain  # Slow to import.

        with self.reading(lambda layer: self.update(layers=[layer])) as database:
            return explain(database, str(thing), self.paths_for, self.ask_git, limit)

    def _update(self, request: Request, jobs: int | None, timeout: float | None, progress: Progress | None) -> Update:
        plan = self._plan(config := self.config, request)
        if plan.is_empty and not self.store.generations.to_salvage():
            _log.info("%s is up to date", self.path)
            return Update()
        from gitledger.indexer import Indexer  # Slow to import, and most commands find nothing to do.

        return Indexer(self.repository, self.store, config, jobs, progress).publish(plan, timeout)

    def _plan(self, config: Config, request: Request) -> Plan:
        recorded = self.store.position()
        if recorded.git_dir not in ("", self.repository.location):
            with self.store.reading() as database:
                require_same_repository(self.repository, self.path, database, recorded)
        return make_plan(self.repository, config, recorded, request)

    @contextmanager
    def _open(self) -> Iterator[Database]:
        """Open the published ledger, or if another release wrote it, a copy that has this one's views."""
        with self.store.reading() as database:
            if is_current(database):
                yield database
                return
            from gitledger.indexing.preview import upgraded_in_memory  # Slow to import.

            with upgraded_in_memory(self.path.resolve()) as upgraded:
                yield upgraded

    def _share(self, *paths: Path) -> None:
        with suppress(NotARepositoryError):
            self.repository.share(*paths)


def default_ledger_path(repository: Repository) -> Path:
    """Return where a repository keeps its ledger."""
    return repository.git_dir / "gitledger" / "ledger.duckdb"


def extract_entity_history(path: AnyPath, repo: AnyPath | None = None) -> list[HistoryEvent]:
    """Update the ledger and return one file's events, oldest first. A file that was never an entity has none.

    The path is relative to `repo`, or else to the current directory.
    """
    file = Path(repo or ".").joinpath(path).absolute()
    ledger = Ledger(repo or next(folder for folder in file.parents if folder.is_dir()))
    ledger.update()
    with ledger.reading() as database:
        keys = entities.find_entities(database, ledger.repository.path_in_tree(file) or str(path))
        return entities.events(database, keys)[::-1]
