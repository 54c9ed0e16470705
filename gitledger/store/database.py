"""A connection to a ledger file, which runs the named statements of `sql/`."""

import re
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NewType, TypeVar

import duckdb

from gitledger import sqlfiles
from gitledger.errors import LayerNotBuiltError, QueryError
from gitledger.records import Result, Row
from gitledger.rows import Rows

KeptRows = NewType("KeptRows", str)
"""Rows that stay in DuckDB to be the input of other statements. The value is the name of their temporary table."""

_Answer = TypeVar("_Answer")
_BATCH_ROWS = 2048
_APPENDED_ROWS = 32_768
_BYTES_FOR_ONE_THREAD = 40 << 20  # Up to here, more threads read a whole table no faster, and only cost CPU.
_idle_engine = deque[duckdb.DuckDBPyConnection](maxlen=1)


class Database:
    """A connection that runs statements by name, so that SQL text stays out of Python."""

    folders: Sequence[Path] = ()
    """The folders of Parquet files that its views read, if it is a data set."""
    is_large = False
    """Whether it is a file that is open for writing, and too large to go through with one thread."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path | None = None) -> None:
        self.connection = connection
        self.scratch = scratch
        """Where a draft keeps its temporary files."""

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run a named statement and return all that it gives."""
        return list(self.stream(name, **parameters).rows)

    def records(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a named statement and return its rows by column name."""
        result = self.stream(name, **parameters)
        return [dict(zip(result.columns, row, strict=True)) for row in result.rows]

    def stream(self, name: str, /, **parameters: Any) -> Result:
        """Start a named statement. Its rows must be read before the next one starts."""
        return self.ask(sqlfiles.query(name), parameters)

    def ask(self, text: str | duckdb.Statement, parameters: dict[str, Any] | None = None) -> Result:
        """Start any SQL."""
        cursor = self.connection.execute(text, parameters or None)
        batches = iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])
        return Result([column[0] for column in cursor.description or ()], chain.from_iterable(batches))

    def keep(self, name: str, /, **parameters: Any) -> KeptRows:
        """Run a named statement, and keep its rows for other statements to take as a parameter:

            bounds = database.keep("lines.bounds", fixes=fixes)
            database.rows("lines.beginnings", bounds=bounds)  # Its SQL reads `from query_table($bounds)`.

        Only this connection sees them. They last until it closes, or keeps the rows of the same statement again.
        """
        return self.keep_text(re.sub(r"\W", "_", name), sqlfiles.query(name), parameters)

    def keep_text(self, table: str, query: str, parameters: dict[str, Any] | None = None, setup: str = "") -> KeptRows:
        """Keep the rows of any query in a temporary table. `table` must not be user input, and `setup` is run first."""
        statement = sqlfiles.query("store.keep").format(table=table, query=query)
        list(self.ask(f"{setup}\n;{statement}" if setup else statement, parameters).rows)
        return KeptRows(table)

    def build_layer(self, layer: str) -> None:
        """Build a deep layer and switch to the ledger that has it. Only the subclass `Reader` can, so this raises."""
        raise LayerNotBuiltError(f"the layer {layer} is not built", f"Run `gitledger index --with {layer}`.")

    def require_statement(self, query: str) -> str:
        """Return a query unchanged, or raise if it has no statement."""
        query.encode()  # This raises if a command-line argument held bytes that are not UTF-8.
        if not self.connection.extract_statements(query):
            raise QueryError("the query is empty", 'Try: gitledger sql "from commits limit 5"')
        return query

    def write_parquet(self, query: str, path: Path) -> None:
        """Write a query's rows to a file, in small groups because each thread holds one in memory."""
        rows = self.connection.sql(query)
        # Sums have this type, which Parquet would store as a float.
        if "HUGEINT" in (types := list(map(str, rows.types))):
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

    def value(self, name: str, /, **parameters: Any) -> Any:
        """Run a named statement that has at most one row, and return its first cell, or None."""
        [value] = self.column(name, **parameters) or [None]
        return value

    def rows_in_parallel(self, name: str, /, **parameters: Any) -> AbstractContextManager[Future[list[Row]]]:
        """Run a slow statement on a second connection while the block goes on, as `on_second_connection` does."""
        return self.on_second_connection(lambda database: database.rows(name, **parameters))

    @contextmanager
    def on_second_connection(self, ask: Callable[["Database"], _Answer]) -> Iterator[Future[_Answer]]:
        """Call `ask` with a second connection, in another thread, while the block goes on.

        That connection does not see the rows which this one keeps. If the block fails, its query is cancelled.
        """
        with (
            self.connection.cursor() as cursor,
            Database(cursor).in_background(partial(ask, Database(cursor))) as answer,
        ):
            yield answer

    @contextmanager
    def in_background(self, ask: Callable[[], _Answer]) -> Iterator[Future[_Answer]]:
        """Call `ask` in another thread while the block goes on. The block must not use this connection.

        If the block fails, the query of that thread is cancelled.
        """
        with ThreadPoolExecutor() as thread:
            answer = thread.submit(ask)
            try:
                yield answer
                answer.result()
            finally:
                while not answer.done():  # Until the statement has started, a cancellation is lost.
                    self.connection.interrupt()
                    wait([answer], timeout=0.01)

    def run_template(self, name: str, blanks: Mapping[str, str], /, **parameters: Any) -> None:
        """Run a named statement, filling its `{blanks}` where SQL allows no parameter.

        Never fill them with user input.
        """
        self.connection.execute(sqlfiles.query(name).format_map(blanks), parameters or None).fetchall()

    def script(self, text: str) -> None:
        """Run a file's statements."""
        self.connection.execute(text).fetchall()

    def append(self, table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """Append rows that have the values of these columns."""
        for start in range(0, len(rows), _APPENDED_ROWS):  # An appender holds all its rows until it closes.
            with self.connection.appender(table, columns=list(columns)) as appender:
                appender.append_rows(rows[start : start + _APPENDED_ROWS])

    def append_batch(self, schema: str, batch: Rows) -> None:
        """Append a batch to the tables of one schema."""
        for table, rows in batch.tables.items():
            self.append(f"{schema}.{table}", list(rows[0]), [tuple(row.values()) for row in rows])
        for table, packed in batch.packed.items():
            with tempfile.NamedTemporaryFile(dir=self.scratch) as file:
                file.write(packed)
                file.flush()
                blanks = {"table": f"{schema}.{table}", "bytes": str(len(packed))}
                self.run_template("store.load_json", blanks, path=file.name)

    def use_all_cores(self) -> None:
        """Let DuckDB use every core. A writer starts with one thread, which is faster on little data."""
        self.run("store.use_all_cores")

    def expect_to_read_all(self) -> None:
        """Use every core for work that goes through whole tables, if the file is large enough to gain by that."""
        if self.is_large:
            self.use_all_cores()

    def drop_cache(self) -> None:
        """Make DuckDB free the blocks that it has read or written.

        Left alone it keeps them all, which adds a tenth to the peak memory of a large first index.
        """
        if not self.scratch:  # Only a draft has a file to read them from again.
            return
        with suppress(duckdb.OutOfMemoryException), self.connection.cursor() as outside_any_transaction:
            Database(outside_any_transaction).run("store.drop_cache")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Do all that the block does, or none of it."""
        self.connection.begin()
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):  # A fatal error has ended the transaction already.
                self.connection.rollback()
            raise
        self.connection.commit()


@contextmanager
def open_for_writing(
    path: Path, cleanup: ExitStack | None = None, *, may_do_little: bool = False
) -> Iterator[Database]:
    """Open or create a file that no reader knows of, and leave it complete and closed.

    Ending DuckDB's threads takes a while. A caller who needs the file quickly passes `cleanup`, and that work is then
    put off until the caller closes it.

    With `may_do_little`, even a large file gets one thread until `expect_to_read_all` is called. More threads make the
    update of a few commits no faster, and cost a tenth more CPU.
    """
    with ExitStack() as stack:
        engine = stack.enter_context(_writing_engine(spill_folder := Path(f"{path}.spill")))
        with engine.cursor() as connection:
            database = Database(connection, path.parent)
            database.run_template("store.attach", {"name": "ledger"}, path=str(path))
            database.run("store.use")
            database.is_large = path.stat().st_size > _BYTES_FOR_ONE_THREAD
            if not may_do_little:
                database.expect_to_read_all()
            yield database
            database.run("store.checkpoint")  # Closing would do it too, but swallows a full disk.
        Database(engine).run("store.detach")
        # The spill folder is deleted before `cleanup` closes, so an engine that has spilled must be closed now.
        if cleanup and not spill_folder.exists():
            cleanup.push(stack.pop_all())


@contextmanager
def _writing_engine(spill_folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a DuckDB instance with no file open.

    Starting an instance takes a sixth of a small update's time, so it is kept for the next update.
    """
    try:
        engine = _idle_engine.pop()
    except IndexError:
        engine = duckdb.connect(config={"threads": 1})
    with ExitStack() as unless_kept:
        unless_kept.enter_context(engine)
        Database(engine).run("store.spill_to", spill_folder=str(spill_folder))
        yield engine
        if not spill_folder.exists():  # An instance that has spilled cannot be given another folder.
            Database(engine).run("store.use_one_thread")  # With no threads of its own, it does not hinder a fork.
            unless_kept.pop_all()
            _idle_engine.append(engine)


@contextmanager
def open_copy_in_memory(path: Path) -> Iterator[Database]:
    """Copy a ledger's tables into memory, where they can be changed without writing to disk."""
    with duckdb.connect() as connection:
        database = Database(connection)
        with attached_as_other(database, path) as tables:
            for table in tables:
                database.run_template("store.copy_table", {"schema": table.split(".")[0], "table": table})
        yield database


def write_compact_copy(database: Database, target: Path) -> None:
    """Write a draft's rows to a new file. DuckDB leaves deleted rows in the unused space of the old one."""
    target.unlink(missing_ok=True)
    Path(f"{target}.wal").unlink(missing_ok=True)
    database.run_template("store.attach", {"name": "compact"}, path=str(target))
    database.run("store.copy_to_compact")


@contextmanager
def attached_as_other(database: Database, path: Path) -> Iterator[list[str]]:
    """Attach a second ledger under the name `other`, and yield the names of its tables."""
    database.run("store.attach_other", path=str(path))
    try:
        yield database.column("store.other_tables")
    finally:
        database.run("store.detach_other")


def as_literal(text: str) -> str:
    """Quote text as an SQL string literal, for places that allow no parameter, such as a view or a comment."""
    return "'" + text.replace("'", "''") + "'"
