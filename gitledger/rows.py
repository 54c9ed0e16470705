"""Rows on their way to the ledger. The worker processes import this, and so it needs no DuckDB."""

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
        """Let so many bytes of long text count towards the batch's size, which is measured in ordinary rows."""
        self.size += size // _BYTES_OF_A_ROW

    def pack(self) -> Self:
        """Get ready to leave a worker. DuckDB loads JSON in a third of the time that it needs for Python's objects."""
        import orjson  # Only a worker needs it.

        self.packed = {table: orjson.dumps(rows, default=_spell_blob) for table, rows in self.tables.items()}
        self.tables.clear()
        return self


class FactRows(Rows):
    """All that some layers say about some commits, for tables of `raw`."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self.layers = layers
        self.hashes: list[str] = []


def _spell_blob(blob: bytes) -> str:
    """Return the text that DuckDB casts to these bytes."""
    return "\\x" + blob.hex(" ").replace(" ", "\\x") if blob else ""
