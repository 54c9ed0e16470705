"""A data set's Parquet files as DuckDB views."""

import glob
import re
import secrets
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from gitledger import sqlfiles
from gitledger.records import Column, Result
from gitledger.store.database import Database, as_literal
from gitledger.workspace.dataset import PARTITIONS, DataSet
from gitledger.workspace.schema import REPO, Schema, ViewSchema
from gitledger.workspace.snapshots import PinnedFolder

_UNOPENED = re.compile(r"Table with name unopened_(\w+) does not exist")
_Answer = TypeVar("_Answer")


class DataSetReader(Database):
    """A database in memory that lists every view, and opens one only when a query first names it.

    `prepare` is called with a view's name just before it is opened. It may write the view's files, or raise an error.
    It returns whether any file is outdated, and so may come from an earlier release that had fewer columns. With
    `snapshot`, the view keeps the files that it has at that moment.
    """

    def __init__(
        self, data_set: DataSet, schema: Schema, prepare: Callable[[str], bool], snapshot: PinnedFolder | None = None
    ) -> None:
        spill = Path(tempfile.gettempdir(), f"gitledger-{secrets.token_hex(8)}")
        super().__init__(duckdb.connect(config={"temp_directory": str(spill)}))
        self._data_set = data_set
        self._schema = schema
        self._prepare = prepare
        self._snapshot = snapshot
        self.folders = [data_set.folder / view for view in schema] + ([snapshot.folder] if snapshot else [])
        self.script(f"create schema staging; {sqlfiles.read('history/steps/filters')}")
        self.script("".join(_unopened(view) + _comments(view) for view in schema.values()))

    def ask(self, text: str | duckdb.Statement, parameters: dict[str, Any] | None = None) -> Result:
        """Run any SQL statement by statement, so that retrying one after opening a view repeats no other."""
        result = Result([], [])
        for statement in self.connection.extract_statements(text) if isinstance(text, str) else [text]:
            list(result.rows)  # A statement may fail as late as its last row.
            result = self._with_views(partial(super().ask, statement, parameters))
        return result

    def write_parquet(self, query: str, path: Path) -> None:
        self._with_views(partial(super().write_parquet, query, path))

    def open_view(self, name: str) -> None:
        """Replace a view's placeholder by a view of its Parquet files."""
        has_old_files = self._prepare(name)
        view = self._schema[name]
        folder = self._snapshot.keep(name) if self._snapshot else self._data_set.folder / name
        if any(folder.glob(PARTITIONS)):
            columns = ",".join(_read_form(column) for column in (REPO, *view.columns))
            files = as_literal(f"{glob.escape(str(folder))}/{PARTITIONS}")
            placeholders = {"view": name, "columns": columns, "files": files, "nulls": _stored_nulls(view)}
            self.run_template("workspace.open_old_view" if has_old_files else "workspace.open_view", placeholders)
        else:
            self.run_template("workspace.empty_view", {"view": name, "columns": _nulls(view)})
        self.script(_comments(view))

    def close_view(self, name: str, reason: str) -> None:
        """Make every query of a view fail."""
        view, error = self._schema[name], f"error({as_literal(reason)})"
        self.run_template("workspace.closed_view", {"view": name, "columns": _nulls(view, error), "error": error})
        self.script(_comments(view))

    def _with_views(self, query: Callable[[], _Answer]) -> _Answer:
        unopened = set(self._schema)
        while True:
            try:
                return query()
            except duckdb.CatalogException as error:
                if (view := view_missed_by(error)) not in unopened:
                    raise
            unopened.remove(view)
            self.open_view(view)


def view_missed_by(error: Exception) -> str:
    """Return the view that made a query fail because it is not open yet, or else an empty string."""
    return found[1] if (found := _UNOPENED.search(str(error))) else ""


def _unopened(view: ViewSchema) -> str:
    return sqlfiles.query("workspace.unopened_view").format(view=view.name, columns=_nulls(view))


def _nulls(view: ViewSchema, value: str = "null") -> str:
    return ", ".join(f'{value}::{each.type} as "{each.column}"' for each in (REPO, *view.columns))


def _stored_nulls(view: ViewSchema) -> str:
    return _nulls(view).replace("::INTERVAL", "::DOUBLE")


def _read_form(column: Column) -> str:
    form = "interval" if column.type == "INTERVAL" else "column"
    return sqlfiles.query(f"workspace.{form}").format(column=column.column)


def _comments(view: ViewSchema) -> str:
    return f"comment on view {view.name} is {as_literal(view.description)};" + "".join(
        f'comment on column {view.name}."{each.column}" is {as_literal(each.description)};'
        for each in (REPO, *view.columns)
    )
