"""Many repositories as one Parquet data set. Each keeps its own ledger, from which the data set is written."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Self

import duckdb
from attrs import evolve

from gitledger.config import load_config
from gitledger.errors import QueryError, WorkspaceError, suggest
from gitledger.ledger import Ledger
from gitledger.machine import core_count
from gitledger.records import Origin, Progress, RepoStatus, WorkspaceUpdate
from gitledger.store.database import Database
from gitledger.topics.fixes.questions import FixFilters, PatchedFix
from gitledger.topics.source import AnyPath, Source
from gitledger.topics.window import ALL_HISTORY, Window
from gitledger.update.agenda import Request
from gitledger.workspace.caveats import Caveats, failures_among, is_whole, missing_layer, repo_statuses, warn_of_strays
from gitledger.workspace.dataset import DataSet, RepoRecord
from gitledger.workspace.fixes import RepoFix, find_fixes
from gitledger.workspace.folders import find_folders
from gitledger.workspace.refresh import Refresh
from gitledger.workspace.schema import REPO, Schema, ViewSchema, choose_views, fresh_schema, store_schema, stored_schema
from gitledger.workspace.snapshots import snapshot_of
from gitledger.workspace.survey import survey
from gitledger.workspace.views import DataSetReader

_ALL_FIXES = FixFilters()
_log = logging.getLogger(__name__)


class Workspace(Source):
    """The repositories in a folder, at any depth, or those that a text file lists.

    `db` is the data set's folder, by default `.gitledger` in or beside the path. `config` is a settings file for
    all repositories; by default each has its own. Where a method takes an executor, the default is a pool of threads.
    """

    def __init__(self, path: AnyPath, db: AnyPath | None = None, *, config: AnyPath | None = None) -> None:
        self.path = Path(os.path.realpath(path))
        self._data_set = DataSet(Path(os.path.realpath(db))) if db else DataSet.of(self.path)
        self._config = Path(config).absolute() if config else None
        self._executor: Executor | None = None

    @property
    def folder(self) -> Path:
        """The data set, which holds `VIEW/repo=NAME/*.parquet`."""
        return self._data_set.folder

    def update(
        self,
        executor: Executor | None = None,
        *,
        views: Iterable[str] | None = None,
        rebuild: bool = False,
        layers: Iterable[str] = (),
        without: Iterable[str] = (),
        progress: Progress | None = None,
        trunk: str | None = None,
    ) -> WorkspaceUpdate:
        """Bring each ledger up to date, and write what changed in `views`, by default in all views that are built.

        If a repository fails, the others go on, and the result names it. `progress` counts repositories, first those to
        index and then those to write.
        """
        started, request = time.monotonic(), Request.of(rebuild, layers, without, trunk)
        schema = self._schema()
        wanted = choose_views(schema, views)
        load_config(None, self._config)  # Report a fault in the shared settings once, and not for each repository.
        if not (folders := self._find_folders()):
            raise WorkspaceError(f"there is no repository in {self.path}", "Name a folder or a list that has some.")
        with self._refreshing(schema, executor, progress) as refresh:
            maintained_layers = self._claim_data_set().difference(request.drop_layers)
            members = survey(folders, refresh.entries, self._data_set, self._config)
            removed = refresh.remove_all_but(members)
            refresh.index(
                members,
                self._config,
                evolve(request, add_layers=tuple(sorted({*maintained_layers, *request.add_layers}))),
            )
            built = {layer for entry in refresh.entries.values() for layer in entry.layers}
            self._data_set.claim(self.path, maintained_layers | built.intersection(request.add_layers))
            if views is None:
                refresh.mark_damaged_as_outdated()
                warn_of_strays(self._data_set, schema)
            refresh.write(wanted)
        seconds = time.monotonic() - started
        return WorkspaceUpdate(len(members), sorted(refresh.changed), removed, failures_among(refresh.entries), seconds)

    def connect(self) -> duckdb.DuckDBPyConnection:
        """Open a connection with every view. It updates first only if the data set lacks some, or has old ones."""
        if self._data_set.belongs_to_another(self.path) or not (
            is_whole(self._data_set) or self._has_outlived_its_repositories()
        ):
            self.update()
        schema, caveats = self._schema(), Caveats(self._data_set)
        reader = DataSetReader(self._data_set, schema, lambda name: bool(caveats.outdated(name)))
        for view in schema.values():
            if layer := missing_layer(caveats.entries, view):
                remedy = f"run `gitledger index -W PATH --with {layer}`"
                reader.close_view(view.name, f"the layer {layer} is not built: {remedy}")
            elif caveats.is_unwritten(view):
                reader.close_view(
                    view.name, f"the view {view.name} has not been written: run `gitledger index -W PATH`"
                )
            else:
                reader.open_view(view.name)
        return reader.connection

    @contextmanager
    def open(
        self,
        executor: Executor | None = None,
        *,
        update: bool = True,
        indexing: Callable[[], AbstractContextManager[Progress | None]] = nullcontext,
        guard: Callable[[Database], AbstractContextManager[object]] = nullcontext,
    ) -> Iterator[Self]:
        """Update the ledgers, and connect. A view is written, and a deep layer built, when a query first needs it.

        Once a view has been queried, it keeps its rows, whatever other processes write. With `update=False`, nothing is
        indexed or written. Anything that may make the answers incomplete is logged as a warning.

        All indexing and writing happens within the context `indexing`, which provides a progress callback. The
        connection is used within the context `guard`.
        """
        if update:
            with indexing() as progress:
                self.update(executor, views=(), progress=progress)
        elif not self._data_set.schema_file.exists():
            raise WorkspaceError(f"there is no data set at {self.folder}", "Run `gitledger index -W` to make it.")
        elif self._data_set.belongs_to_another(self.path):
            _log.warning("%s was written for another workspace than %s", self.folder, self.path)
        schema, caveats = self._schema(), Caveats(self._data_set)

        def prepare(name: str) -> bool:
            if update:
                with indexing() as progress:
                    self._write(schema[name], missing_layer(caveats.entries, schema[name]), executor, progress)
                caveats.reload()
            caveats.require_written(schema[name])
            if not update:
                caveats.warn_if_old(schema[name])
            warn_of_strays(self._data_set, [name])
            return bool(caveats.outdated(name))

        with snapshot_of(self._data_set) as snapshot:
            reader = DataSetReader(self._data_set, schema, prepare, snapshot)
            with reader.connection, guard(reader):
                opened = self._open_on(reader)
                opened._executor = executor
                yield opened

    @contextmanager
    def reading(
        self, executor: Executor | None = None, *, update: bool = True, progress: Progress | None = None
    ) -> Iterator[Database]:
        """Do what `open` does, and provide only its database."""
        with self.open(executor, update=update, indexing=lambda: nullcontext(progress)) as opened:
            yield opened.database

    def status(self) -> list[RepoStatus]:
        """Return each repository's state. It writes nothing."""
        entries = self._data_set.entries()
        members = survey(self._find_folders(), entries, self._data_set, self._config)
        return repo_statuses(self._data_set, members, entries)

    def ledger(self, repo: str) -> Ledger:
        """Return the ledger of one of the data set's repositories."""
        entries = self._indexed()
        if repo not in entries:
            hint = suggest(repo, list(entries)) or f"Its names are such as {', '.join(list(entries)[:20])}."
            raise QueryError(f"the data set has no repository {repo!r}", hint)
        return Ledger(entries[repo].folder, db=entries[repo].ledger, config=self._config)

    def fixes(
        self,
        window: Window = ALL_HISTORY,
        filters: FixFilters = _ALL_FIXES,
        *,
        executor: Executor | None = None,
        update: bool = True,
        progress: Progress | None = None,
    ) -> list[RepoFix]:
        """Return the bug-fix candidates, newest first, each with its repository's name."""
        listen = partial(nullcontext, progress)
        opening = self.opened() if self._database else self.open(executor, update=update, indexing=listen)
        with opening as opened, _or_threads(executor or self._executor) as pool:
            return find_fixes(opened.database, self._indexed(), window, filters, pool)

    def patches(self, found: Sequence[RepoFix]) -> Iterator[PatchedFix]:
        """Yield these fixes with their patches, which git makes one at a time."""
        for repo, run in groupby(found, key=lambda each: each[0]):
            yield from self.ledger(repo).patches([fix for _, fix in run])

    def unbuilt_views(self) -> dict[str, str]:
        """Return the views that cannot answer yet, each with the deep layer that some repository lacks."""
        entries = self._data_set.entries()
        return {name: layer for name, view in self._schema().items() if (layer := missing_layer(entries, view))}

    def key_of(self, view: str) -> list[str]:
        return [REPO.column, *super().key_of(view)]

    def origin(self) -> Origin:
        """Identify the workspace by its path and by that of its data set, so that either one may move."""
        return Origin(None, f"workspace {self.path}", lambda: [f"data set {self.folder}"])

    def _find_folders(self) -> dict[str, Path]:
        known = [Path(entry.folder) for entry in self._data_set.entries().values()]
        return find_folders(self.path, self.folder, known)

    def _has_outlived_its_repositories(self) -> bool:
        """Tell whether the data set's repositories are all gone, so that no update could renew it."""
        return bool(self._data_set.entries()) and not (self.path.exists() and self._find_folders())

    def _indexed(self) -> dict[str, RepoRecord]:
        return {name: entry for name, entry in self._data_set.entries().items() if entry.generation}

    def _schema(self) -> Schema:
        return stored_schema(self._data_set) or fresh_schema()

    def _claim_data_set(self) -> set[str]:
        """Record this workspace as the data set's owner, and return the deep layers that the data set maintains."""
        if self._data_set.belongs_to_another(self.path):
            _log.warning("%s was written for another workspace, whose repositories now leave it", self.folder)
        layers = set(owner.layers if (owner := self._data_set.owner) else ())
        self._data_set.claim(self.path, layers)
        return layers

    def _write(self, view: ViewSchema, layer: str | None, executor: Executor | None, progress: Progress | None) -> None:
        """Write one view, after building the deep layer that it lacks, if any."""
        if layer:
            _log.warning("building the layer %s in each repository; every update will keep it up", layer)
            self.update(executor, views=[view.name], layers=[layer], progress=progress)
            return
        with self._refreshing(self._schema(), executor, progress) as refresh:
            if self._data_set.belongs_to_another(self.path):
                raise WorkspaceError(f"another workspace has just taken {self.folder}", "Give each its own --db.")
            refresh.write([view])

    @contextmanager
    def _refreshing(self, schema: Schema, executor: Executor | None, progress: Progress | None) -> Iterator[Refresh]:
        with self._data_set.writer_lock(), _or_threads(executor) as pool:
            if not stored_schema(self._data_set):
                store_schema(self._data_set, schema)
            yield Refresh(self._data_set, schema, pool, progress)


def _or_threads(executor: Executor | None) -> AbstractContextManager[Executor]:
    return nullcontext(executor) if executor else ThreadPoolExecutor(core_count())
