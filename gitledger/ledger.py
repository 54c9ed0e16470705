"""The library's front door."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path

import duckdb
from attrs import evolve

from gitledger import questions
from gitledger.config import Config
from gitledger.config_file import load_config
from gitledger.git.repository import Repository
from gitledger.indexing.plan import make_plan
from gitledger.records import FixCandidate, HistoryEvent, Progress, Update
from gitledger.store.database import Database
from gitledger.store.generations import Store

AnyPath = str | PathLike[str]


class Ledger:
    """The ledger of the repository around a path.

    Reading shows what was last published, and indexes first only if nothing was. With `db`, reading
    needs no repository. `config` is the settings or their file; by default they are the repository's.
    """

    def __init__(
        self, repo: AnyPath = ".", *, db: AnyPath | None = None, config: Config | AnyPath | None = None
    ) -> None:
        self._start = Path(repo).absolute()
        self._config = config if config is None or isinstance(config, Config) else Path(config).absolute()
        self.store = Store(Path(db) if db else self.repository.git_dir / "gitledger" / "ledger.duckdb")

    @cached_property
    def repository(self) -> Repository:
        return Repository.around(self._start)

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
    ) -> Update:
        """Bring the ledger up to date. The timeout, in seconds, bounds the wait for another writer."""
        started, config, done = time.monotonic(), self.config, Update()
        plan = make_plan(self.repository, self.store, config)
        if rebuild or not plan.is_empty:
            from gitledger.indexer import Indexer  # Slow to import, and most commands find nothing to do.

            indexer = Indexer(self.repository, self.store, config, jobs, progress)
            done = indexer.carry_out(plan, rebuild=rebuild, timeout=timeout)
        return evolve(done, seconds=time.monotonic() - started)

    def is_current(self) -> bool:
        """Tell whether an update would have nothing to do."""
        return make_plan(self.repository, self.store, self.config).is_empty

    def connect(self) -> duckdb.DuckDBPyConnection:
        """Open a read-only connection. It keeps its snapshot: connect again to see later updates."""
        if not self.store.exists():
            self.update()
        return self.store.connect()

    def fixes(self) -> list[FixCandidate]:
        """Return every bug-fix candidate, newest first."""
        with self.reading() as database:
            return questions.fix_candidates(database)

    def history(self, entity: AnyPath) -> list[HistoryEvent]:
        """Return the events of the entity with this id or path, present or former, oldest first."""
        with self.reading() as database:
            return questions.events(database, questions.require_entities(database, str(entity)))[::-1]

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Connect, for asking the named questions of `sql/queries`."""
        with self.connect() as connection:
            yield Database(connection)


def extract_entity_history(path: AnyPath, repo: AnyPath | None = None) -> list[HistoryEvent]:
    """Update the ledger and return one file's events, oldest first. A file that was never an entity has none.

    The path is relative to `repo`, or else to the current directory.
    """
    file = Path(repo or ".").joinpath(path).absolute()
    ledger = Ledger(repo or next(folder for folder in file.parents if folder.is_dir()))
    ledger.update()
    with ledger.reading() as database:
        keys = questions.find_entities(database, ledger.repository.path_in_tree(file) or str(path))
        return questions.events(database, keys)[::-1]
