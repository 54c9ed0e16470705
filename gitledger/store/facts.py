"""The layers' rows in a draft: appending them with their coverage, and deleting those that are read again."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import duckdb

from gitledger.catalog import Layer, layer_tables
from gitledger.result import Row
from gitledger.store.database import Database

OUTDATED = 0
"""The version in the coverage of facts that must be read again."""

_MOST_UNSAVED_ROWS = 50_000
_SAVES_PER_UPDATE = 10
_SHORTEST_SECONDS_BETWEEN_SAVES = 0.2


class FactRows:
    """A batch of rows: all that some layers say about some commits."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self.hashes: list[str] = []
        self.tables = defaultdict[tuple[str, tuple[str, ...]], list[Row]](list)
        self.size = 0

    def add(self, table: str, /, **row: object) -> None:
        """Add a row to a table of `raw`, by the names of its columns."""
        self.tables[table, tuple(row)].append(tuple(row.values()))
        self.size += 1


class FactWriter:
    """Appends batches, and saves them now and then, so that memory stays flat and a kill loses little."""

    def __init__(self, database: Database, commit_count: int) -> None:
        self._database = database
        self._commit_count = commit_count
        self._unsaved_rows = self._unsaved_commits = 0
        self._saved_at = time.monotonic()

    def append(self, batch: FactRows) -> None:
        """Append a batch, whole or not at all."""
        with self._database.transaction():
            for (table, columns), rows in batch.tables.items():
                self._database.append(f"raw.{table}", columns, rows)
            append_coverage(self._database, ((layer.name, layer.version) for layer in batch.layers), batch.hashes)
        self._unsaved_rows += batch.size
        self._unsaved_commits += len(batch.hashes)
        is_much_work = self._unsaved_commits * _SAVES_PER_UPDATE > self._commit_count > len(batch.hashes)
        is_due = is_much_work and time.monotonic() - self._saved_at > _SHORTEST_SECONDS_BETWEEN_SAVES
        if is_due or self._unsaved_rows > _MOST_UNSAVED_ROWS:
            self._save()

    def _save(self) -> None:
        self._database.run("store.checkpoint")
        with suppress(duckdb.OutOfMemoryException):
            self._database.run("store.drop_cache")
        self._unsaved_rows = self._unsaved_commits = 0
        self._saved_at = time.monotonic()


def append_coverage(database: Database, versions: Iterable[tuple[str, int]], hashes: Sequence[str]) -> None:
    """Note that these versions of some layers have read the commits."""
    rows = [(layer, commit, version) for layer, version in versions for commit in hashes]
    database.append("raw.coverage", ["layer", "hash", "version"], rows)


def delete_facts(database: Database, layer: Layer, hashes: list[str] | None) -> None:
    """Delete what a layer says about some commits, or about all."""
    for table in layer_tables(layer):
        database.run_template("facts.forget_rows", {"table": table}, hashes=hashes)
    for table in ("raw.problems", "raw.coverage"):
        database.run_template("facts.forget_layer_rows", {"table": table}, layer=layer.name, hashes=hashes)
