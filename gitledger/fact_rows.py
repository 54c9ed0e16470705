"""Rows on their way from git to the ledger. The processes that read git import this, and so it needs no DuckDB."""

from collections import defaultdict
from collections.abc import Sequence

from gitledger.catalog import Layer
from gitledger.records import Row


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
