"""The layers' rows in a draft: appending them with their coverage, and deleting those that are read again."""

from collections.abc import Iterable, Sequence

from gitledger.catalog import Layer, layer_tables
from gitledger.rows import FactRows
from gitledger.store.database import Database

OUTDATED = 0
"""A row of `raw.coverage` gets this version to say that the layer must read the commit again."""

_MOST_ROWS_IN_MEMORY = 50_000


class FactWriter:
    """Appends batches of facts in bounded memory. Each batch is committed, so it survives if the process is killed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._rows_in_memory = 0

    def append(self, batch: FactRows) -> None:
        """Append a batch, whole or not at all."""
        with self._database.transaction():
            self._database.append_batch("raw", batch)
            append_coverage(self._database, ((layer.name, layer.version) for layer in batch.layers), batch.hashes)
        self._rows_in_memory += batch.size
        if self._rows_in_memory > _MOST_ROWS_IN_MEMORY:
            self._free_memory()

    def _free_memory(self) -> None:
        """Write the appended rows to the file, and evict them from DuckDB's cache.

        A checkpoint alone leaves them in the cache. Evicting them lowers the peak memory of a first index by 9%.
        """
        self._database.run("store.checkpoint")
        self._database.drop_cache()
        self._rows_in_memory = 0


def append_coverage(database: Database, versions: Iterable[tuple[str, int]], hashes: Sequence[str]) -> None:
    """Record in `raw.coverage` that the commits have been read by these layers, given as names and versions."""
    layers = [{"layer": layer, "version": version} for layer, version in versions]
    database.run("store/facts.cover", layers=layers, hashes=" ".join(hashes))


def delete_facts(database: Database, layer: Layer, hashes: list[str] | None) -> None:
    """Delete a layer's rows for some commits, or for all commits if `hashes` is None."""
    for table in layer_tables(layer):
        database.run_template("store/facts.forget_rows", {"table": table}, hashes=hashes)
    for table in ("raw.problems", "raw.coverage"):
        database.run_template("store/facts.forget_layer_rows", {"table": table}, layer=layer.name, hashes=hashes)
