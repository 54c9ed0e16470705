"""What a ledger and a workspace have in common: they can be opened, and answer SQL about their views."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from gitledger.errors import QueryError, suggest
from gitledger.records import Column, Result, View
from gitledger.store.database import Database

if TYPE_CHECKING:
    from gitledger.render.output import Output

_Source = TypeVar("_Source", bound="Source")
_Filters = ParamSpec("_Filters")
_Answer = TypeVar("_Answer")


def question(
    method: Callable[Concatenate[_Source, _Filters], _Answer],
) -> Callable[Concatenate[_Source, _Filters], _Answer]:
    """Let a method use `database`. If its source is not open, it is opened for this one answer."""

    @wraps(method)
    def ask(source: _Source, /, *arguments: _Filters.args, **options: _Filters.kwargs) -> _Answer:
        with source.opened() as opened:
            return method(opened, *arguments, **options)

    return ask


class Source(ABC):
    """Something that has the views."""

    _database: Database | None = None

    @abstractmethod
    def open(self) -> AbstractContextManager[Self]:
        """Offer a copy of this object that answers every question from one snapshot, until a deep layer is built."""

    @abstractmethod
    def unbuilt_views(self) -> dict[str, str]:
        """Return the views that cannot answer yet, each with the deep layer that it needs."""

    def opened(self) -> AbstractContextManager[Self]:
        """Offer this object if it is open, and else open it."""
        return nullcontext(self) if self._database else self.open()

    @property
    def database(self) -> Database:
        """The connection, which only an open source has."""
        assert self._database, "open it first, as in `with ledger.open() as opened:`"
        return self._database

    @question
    def schema(self) -> list[View]:
        """Return the views with their descriptions, by name."""
        return [View(**row) for row in self.database.records("store/schema.views")]

    @question
    def view(self, name: str) -> View:
        """Return the view of this name, in any letter case. An unknown name is an error that suggests near ones."""
        known = {each.view: each for each in self.schema()}
        if name.lower() not in known:
            hint = f"{suggest(name, list(known)) or ''} `gitledger schema` lists the views.".lstrip()
            raise QueryError(f"there is no view {name!r}", hint)
        return known[name.lower()]

    @question
    def columns(self, view: str) -> list[Column]:
        """Return a view's columns with their descriptions, in order."""
        return [Column(**row) for row in self.database.records("store/schema.view_columns", view=self.view(view).view)]

    @question
    def sql(self, query: str) -> Result:
        """Run any SQL, and return all its rows. A fault in it raises DuckDB's own error."""
        return self.stream(query).in_memory()

    def stream(self, query: str) -> Result:
        """Start any SQL on an open source. The rows come as they are read, and the next question ends them."""
        return self.database.ask(self.database.require_statement(query))

    @question
    def write_parquet(self, query: str, path: Path) -> None:
        """Write a query's rows to a file."""
        self.database.write_parquet(self.database.require_statement(query), path)

    def _open_on(self, database: Database) -> Self:
        opened = copy(self)
        opened._database = database
        return opened


def write_schema(output: "Output", source: Source, view: str | None) -> None:
    """Write the views, or one view's columns."""
    if view is None:
        output.records(View, source.schema())
        return
    output.records(Column, source.columns(view))
    if output.is_for_people:
        output.lines(["", source.view(view).description])
