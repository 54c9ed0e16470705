"""Rows on their way from a query to an output format."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

Row = tuple[Any, ...]


@frozen
class Result:
    """Column names, and rows that may be read only once."""

    columns: Sequence[str]
    rows: Iterable[Row]

    def in_memory(self) -> "Result":
        """Return a result whose rows can be read again."""
        return Result(self.columns, list(self.rows))
