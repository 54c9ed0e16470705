"""Starting a ledger from another one. Facts are the same for everyone, so only the difference has to be read."""

import logging
from collections.abc import Callable
from pathlib import Path

import duckdb
from attrs import evolve

from gitledger import catalog
from gitledger.errors import GitledgerError, MissingExtraError, StoreError, describe_failure
from gitledger.git.repository import Repository
from gitledger.records import Update
from gitledger.store.database import Database, open_for_writing
from gitledger.store.drafts import Start, write_draft
from gitledger.store.opening import open_for_reading
from gitledger.store.position import Position, read_position
from gitledger.topics.extraction import import_layer
from gitledger.update.agenda import Agenda, Request, require_known_layers
from gitledger.update.places import default_ledger_path, sibling_ledgers

_log = logging.getLogger(__name__)


class Seeder:
    """Writes the first draft of a ledger from the one that was named, or else from that of another work tree."""

    def __init__(self, repository: Repository, path: Path, agenda: Agenda) -> None:
        self._repository = repository
        self._agenda = agenda
        self._named = agenda.request.seed
        is_own_ledger = path == default_ledger_path(repository.git_dir).resolve()
        self._sources = [self._named] if self._named else sibling_ledgers(repository) if is_own_ledger else []
        self._used: Path | None = None

    def publish_first_update(self, publish: Callable[[Agenda, Start | None], Update]) -> Update:
        """Call `publish` for the first update, starting from a source ledger.

        If the source turns out to be faulty during the update, `publish` is called again, to read everything from git.
        """
        if not self._sources:
            return publish(self._agenda, None)
        try:
            return publish(evolve(self._agenda, request=_without_missing_extras(self._agenda.request)), self._write)
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            if not self._used:
                raise
            self._give_up(self._used, error)
        return publish(self._agenda, None)

    def _write(self, target: Path) -> bool:
        """Copy the first usable source to the target, and tell whether there was one."""
        for source in self._sources:
            try:
                self._copy(source, target)
            except duckdb.InterruptException:
                raise
            except (GitledgerError, OSError, duckdb.Error) as error:
                self._give_up(source, error)
                for file in target.parent.glob(f"{target.name}*"):
                    file.unlink()
            else:
                _log.info("starting from %s", source)
                self._used = source
                return True
        return False

    def _give_up(self, source: Path, error: Exception) -> None:
        """Log why a source is unusable. It is a warning only if the user named that source."""
        level = logging.WARNING if self._named else logging.INFO
        _log.log(level, "cannot start from %s, so git is read instead: %s", source, describe_failure(error))

    def _copy(self, source: Path, target: Path) -> None:
        if not source.exists():
            raise _unusable_source_error("there is no such ledger")
        if self._repository.is_partial() and not source.is_relative_to(self._repository.common_dir):
            raise _unusable_source_error("this is a partial clone, whose ledger has only what its own objects tell")
        generation = source.resolve()  # A writer may point the link at a newer generation meanwhile.
        with open_for_reading(generation) as connection:
            position = read_position(Database(connection))
        write_draft(generation, position, target)
        with open_for_writing(target) as database:
            self._require_usable(database, read_position(database))
            database.run("update/seeding.delete_update_history")

    def _require_usable(self, database: Database, position: Position) -> None:
        require_known_layers(position)
        boundary = self._agenda.wanted.derivations[catalog.HISTORY.name]["shallow"]
        if position.derivations.get(catalog.HISTORY.name, {}).get("shallow", boundary) != boundary:
            raise _unusable_source_error(
                "one of the two histories is shallow, and the other is not cut off at the same commits"
            )
        if not self._repository.present(database.column("store/position.landmarks")):
            raise _unusable_source_error("it is the ledger of an unrelated repository")


def _without_missing_extras(request: Request) -> Request:
    """Return the request, changed to drop each layer whose extra is not installed. A source may have such a layer."""
    dropped = set(request.drop_layers)
    for layer in (layer for layer in catalog.LAYERS if layer.extra and layer.name not in request.add_layers):
        try:
            import_layer(layer)
        except MissingExtraError:
            dropped.add(layer.name)
    return evolve(request, drop_layers=tuple(sorted(dropped)))


def _unusable_source_error(cause: str) -> StoreError:
    return StoreError(cause, "Name another ledger.")
