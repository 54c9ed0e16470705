"""An open ledger file, spoken to through the named statements of `sql/queries`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
from attrs import frozen

from gitledger import sqlfiles

Row = tuple[Any, ...]
_BATCH_ROWS = 2048


@frozen
class Result:
    """Column names, and rows that may be read only once."""

    columns: Sequence[str]
    rows: Iterable[Row]

    def in_memory(self) -> "Result":
        return Result(self.columns, list(self.rows))


class Database:
    """A thin wrapper that keeps SQL text out of Python."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run a named statement and return all that it gives."""
        return self.connection.execute(sqlfiles.query(name), parameters or None).fetchall()

    def records(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a named statement and return its rows by column name."""
        result = self.stream(name, **parameters)
        return [dict(zip(result.columns, row, strict=True)) for row in result.rows]

    def stream(self, name: str, /, **parameters: Any) -> Result:
        """Start a named statement. Its rows must be read before the next one starts."""
        return self.ask(sqlfiles.query(name), parameters)

    def ask(self, text: str, parameters: dict[str, Any] | None = None) -> Result:
        """Start any SQL."""
        cursor = self.connection.execute(text, parameters or None)
        batches = iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])
        return Result([column[0] for column in cursor.description or ()], chain.from_iterable(batches))

    def write_parquet(self, query: str, path: Path) -> None:
        """Write a query's rows to a file, in small groups because each thread holds one in memory."""
        rows = self.connection.sql(query)
        if "HUGEINT" in (types := list(map(str, rows.types))):  # The type of a sum, which would become a float.
            exact = (f"#{n}::decimal(38, 0)" if kind == "HUGEINT" else f"#{n}" for n, kind in enumerate(types, 1))
            rows = rows.select(
                *(duckdb.SQLExpression(text).alias(name) for text, name in zip(exact, rows.columns, strict=True))
            )
        rows.to_parquet(str(path), row_group_size=16_384, use_tmp_file=False)

    def run(self, name: str, /, **parameters: Any) -> None:
        """Run a named statement for its effect."""
        self.rows(name, **parameters)

    def column(self, name: str, /, **parameters: Any) -> list[Any]:
        """Run a named statement and return its first column."""
        return [row[0] for row in self.rows(name, **parameters)]

    def script(self, text: str) -> None:
        """Run a file's statements."""
        self.connection.execute(text).fetchall()

    def append(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Append rows that have all of a table's columns, in order."""
        with self.connection.appender(table) as appender:
            appender.append_rows(rows)


@contextmanager
def open_for_writing(path: Path) -> Iterator[Database]:
    """Open or create a file that no reader knows of, and leave it complete and closed."""
    with duckdb.connect(config={"temp_directory": str(path.parent / "spill")}) as connection:
        database = Database(connection)
        database.run("store.attach", path=str(path))
        database.run("store.use")
        yield database
        database.run("store.checkpoint")  # Closing would do it too, but swallows a full disk.
