"""Batches of rows on their way to the ledger. Worker processes import this module, so it must not import DuckDB."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

from gitledger.catalog import Layer

_BYTES_OF_A_ROW = 200


class Rows:
    """A batch of new rows for any tables."""

    def __init__(self) -> None:
        self.tables = defaultdict[str, list[dict[str, object]]](list)
        self.packed: dict[str, bytes] = {}
        """The tables that `pack` has turned into JSON."""
        self.size = 0

    def add(self, table: str, /, **row: object) -> None:
        """Add a row by the names of its columns. All rows of a table must name the same ones, in the same order."""
        self.tables[table].append(row)
        self.size += 1

    def count_text(self, size: int) -> None:
        """Add `size` bytes of long text to the batch's size, which is measured in rows of ordinary length."""
        self.size += size // _BYTES_OF_A_ROW

    def pack(self) -> Self:
        """Encode the rows as JSON, before a worker sends them to the process that saves them.

        DuckDB loads JSON in a third of the time that it needs for Python objects, so saving takes less than half the
        CPU.
        """
        import orjson  # Only a worker needs it.

        self.packed = {table: orjson.dumps(rows, default=_escape_blob) for table, rows in self.tables.items()}
        self.tables.clear()
        return self


class FactRows(Rows):
    """All that some layers say about some commits, for tables of `raw`."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self.layers = layers
        self.hashes: list[str] = []


def _escape_blob(blob: bytes) -> str:
    """Return the text that DuckDB casts to these bytes."""
    return "\\x" + blob.hex(" ").replace(" ", "\\x") if blob else ""
