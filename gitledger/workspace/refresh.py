"""Bringing a data set up to date: first the ledgers, then the views that are wanted."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, as_completed
from functools import partial
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from gitledger import catalog
from gitledger.errors import WorkspaceError, describe_failure
from gitledger.records import Progress
from gitledger.update.agenda import Request
from gitledger.workspace import jobs
from gitledger.workspace.dataset import DataSet, RepoRecord, rename_persons
from gitledger.workspace.schema import Schema, ViewSchema
from gitledger.workspace.survey import Member

_Answer = TypeVar("_Answer")
_log = logging.getLogger(__name__)


class Refresh:
    """One update of a data set, under the writer's lock.

    Each repository's entry is saved as soon as its job ends, so the next run resumes one that was killed.
    """

    def __init__(self, data_set: DataSet, schema: Schema, executor: Executor, progress: Progress | None) -> None:
        self._data_set = data_set
        self._schema = schema
        self._executor = executor
        self._progress = progress
        self.entries = data_set.entries()
        self.changed: set[str] = set()

    def remove_all_but(self, members: Sequence[Member]) -> list[str]:
        """Take out the repositories that have left the workspace, and return their names."""
        present = {member.name for member in members if not member.is_gone}
        gone = [name for name in self.entries if name not in present]
        for name in gone:
            self._data_set.remove_entry(name)
        removed = [name for name in gone if self.entries.pop(name).generation]
        self._remove_unlisted_partitions()
        return removed

    def index(self, members: Sequence[Member], config: Path | None, request: Request) -> None:
        """Update the ledgers that are behind, or that do not yet have what is asked for."""
        work, definitions = {}, catalog.definitions_digest()
        for member in members:
            if member.cause:
                self._fail(member.name, member.folder, member.cause)
            elif not member.is_current or _asks_for_more(request, self.entries[member.name]):
                work[member.name] = partial(jobs.index_repository, member, config, request, definitions)
        folders = {member.name: member.folder for member in members}
        for name, indexed in self._run(work, folders):
            written = self.entries[name].written if name in self.entries else {}
            built = {view.name for view in self._schema.values() if _is_built(view, indexed)}
            self._save(evolve(indexed, written={view: written[view] for view in written if view in built}))
        if work:
            self._remove_unlisted_partitions()

    def mark_damaged_as_outdated(self) -> None:
        """Verify every partition. Warn of damaged ones, and mark them as outdated so that they are written again."""
        for name, renames in rename_persons(self.entries).items():
            entry = self.entries[name]
            if damaged := self._data_set.damaged_views(entry, renames):
                _log.warning("%s has a damaged partition of %s, which is written again", name, ", ".join(damaged))
                self._save(evolve(entry, written=entry.written | {view: [] for view in damaged}))

    def write(self, views: Sequence[ViewSchema]) -> None:
        """Write each missing or outdated partition of some views. For a broken repository, its last ledger is read."""
        if not views:
            return
        renames, work = rename_persons(self.entries), {}
        for name, entry in self.entries.items():
            if stale := stale_views(self._data_set, entry, views, renames[name]):
                work[name] = partial(jobs.write_views, self._data_set, name, entry.ledger, stale, renames[name])
        for name, fingerprints in self._run(work, {name: Path(self.entries[name].folder) for name in work}):
            entry = self.entries[name]
            source = entry.source(renames[name])
            self._save(
                evolve(entry, written=entry.written | {view: [source, *fingerprints[view]] for view in fingerprints})
            )
            self.changed.add(name)

    def _remove_unlisted_partitions(self) -> None:
        """Remove the partitions that no entry lists, because readers take every file that they find."""
        entries = self.entries.values()
        kept = {view: [entry.name for entry in entries if view in entry.written] for view in self._schema}
        self._data_set.remove_partitions_but(kept)

    def _run(
        self, work: Mapping[str, Callable[[], _Answer]], folders: Mapping[str, Path]
    ) -> Iterator[tuple[str, _Answer]]:
        """Yield each job's answer as it comes. A failure is saved in its repository's entry, and the rest go on."""
        for name, answer in run_jobs(self._executor, work, self._progress):
            if isinstance(answer, BaseException):
                self._fail(name, folders[name], describe_failure(answer))
            else:
                yield name, answer

    def _fail(self, name: str, folder: Path, cause: str) -> None:
        entry = self.entries.get(name, RepoRecord(name, str(folder)))
        if entry.cause != cause:
            self._save(evolve(entry, cause=cause))

    def _save(self, entry: RepoRecord) -> None:
        self._data_set.save(entry)
        self.entries[entry.name] = entry


def run_jobs(
    executor: Executor, work: Mapping[str, Callable[[], _Answer]], progress: Progress | None
) -> Iterator[tuple[str, _Answer | BaseException]]:
    """Yield each repository's name with its job's answer or error, as they come."""
    names: dict[Future[_Answer], str] = {executor.submit(job): name for name, job in work.items()}
    try:
        if progress and names:
            progress(0, len(work))
        for done, future in enumerate(as_completed(names), 1):
            if future.cancelled():
                raise WorkspaceError("the work was cancelled, as when a scheduler is lost", "Run it again to go on.")
            _log.info("finished with %s", name := names.pop(future))
            yield name, future.exception() or future.result()
            if progress:
                progress(done, len(work))
    finally:
        for future in names:
            future.cancel()


def stale_views(
    data_set: DataSet, entry: RepoRecord, views: Iterable[ViewSchema], renames: dict[str, str]
) -> list[ViewSchema]:
    """Return those of the views that a repository's ledger can give, and whose partition is missing or old."""
    return [view for view in views if _is_built(view, entry) and not data_set.has(entry, view.name, renames)]


def _is_built(view: ViewSchema, entry: RepoRecord) -> bool:
    return bool(entry.generation) and view.layer in (None, *entry.layers)


def _asks_for_more(request: Request, entry: RepoRecord) -> bool:
    layers = set(entry.layers)
    are_layers_right = layers.issuperset(request.add_layers) and layers.isdisjoint(request.drop_layers)
    return request.rebuild or bool(request.trunk) or not are_layers_right
