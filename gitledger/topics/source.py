"""What a ledger and a workspace have in common: they can be opened, and answer SQL about their views."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from gitledger.errors import QueryError, suggest
from gitledger.records import Column, Origin, Result, View
from gitledger.store.database import Database
from gitledger.store.views import key_of, unbuilt_views

if TYPE_CHECKING:
    from gitledger.render.output import Output

AnyPath = str | PathLike[str]
_Source = TypeVar("_Source", bound="Source")
_Filters = ParamSpec("_Filters")
_Answer = TypeVar("_Answer")


def question(
    method: Callable[Concatenate[_Source, _Filters], _Answer],
) -> Callable[Concatenate[_Source, _Filters], _Answer]:
    """Decorate a method that uses `database`. If its source is not open, it is opened for this one call."""

    @wraps(method)
    def ask(source: _Source, /, *arguments: _Filters.args, **options: _Filters.kwargs) -> _Answer:
        with source.opened() as opened:
            return method(opened, *arguments, **options)

    return ask


class Source(ABC):
    """The base of `Ledger` and `Workspace`, which both have the views."""

    _database: Database | None = None

    @abstractmethod
    def open(self) -> AbstractContextManager[Self]:
        """Provide an open copy of this object, which answers from one snapshot until a deep layer is built."""

    @abstractmethod
    def unbuilt_views(self) -> dict[str, str]:
        """Return the views that cannot answer yet, each with the deep layer that it needs."""

    @abstractmethod
    def origin(self) -> Origin:
        """Return what identifies this open source in the state file of an export."""

    def opened(self) -> AbstractContextManager[Self]:
        """Provide this object if it is open, and otherwise open it."""
        return nullcontext(self) if self._database else self.open()

    @property
    def database(self) -> Database:
        """The connection, which only an open source has."""
        assert self._database, "open it first, as in `with ledger.open() as opened:`"
        return self._database

    @question
    def schema(self) -> list[View]:
        """Return the views with their descriptions, by name."""
        views = self.database.rows("store/schema.views")
        return [View(name, description, self.key_of(name)) for name, description in views]

    def key_of(self, view: str) -> list[str]:
        """Return the columns that tell a view's rows apart."""
        return key_of(view)

    @question
    def view(self, name: str) -> View:
        """Return the view of this name, in any letter case. An unknown name is an error that suggests near ones."""
        known = dict[str, str](self.database.rows("store/schema.views"))
        if name.lower() not in known:
            hint = f"{suggest(name, list(known)) or ''} `gitledger schema` lists the views.".lstrip()
            raise QueryError(f"there is no view {name!r}", hint)
        return View(name.lower(), known[name.lower()], self.key_of(name.lower()))

    @question
    def columns(self, view: str) -> list[Column]:
        """Return a view's columns with their descriptions, in order."""
        return [Column(**row) for row in self.database.records("store/schema.view_columns", view=self.view(view).view)]

    @question
    def sql(self, query: str) -> Result:
        """Run any SQL, and return all its rows. A fault in it raises DuckDB's own error."""
        return self.stream(query).in_memory()

    def stream(self, query: str) -> Result:
        """Run any SQL on an open source. Rows are fetched lazily, so read them before asking the next question."""
        return self.database.ask(self.database.require_statement(query))

    @question
    def write_parquet(self, query: str, path: Path) -> None:
        """Write a query's rows to a file."""
        self.database.write_parquet(self.database.require_statement(query), path)

    @contextmanager
    def changes(
        self, view: str | None = None, *, state: AnyPath, query: str | None = None, key: str | Iterable[str] = ()
    ) -> Iterator[Result]:
        """Provide the rows of a view, or of a query with a key, that differ from what the file `state` remembers.

        The first column, `_change`, is `insert`, `update` or `delete`. The state file is updated when the block ends
        without an error, so commit the rows to their destination inside the block. Leaving any row unread is an error.
        """
        # This needs its own connection, because another query on the same one would cut off the rows.
        with self.open() as opened, opened.changes_since(Path(state), view, query, key) as queries:
            result = opened.stream(next(queries)[1])
            yield Result(result.columns, rows := iter(result.rows))
            if next(rows, None) is not None:
                raise QueryError("not all changes were read, so the state stays as it was", "Read them to the end.")

    @contextmanager
    def changes_since(
        self, state: Path, view: str | None, query: str | None, key: str | Iterable[str], views: Sequence[str] = ()
    ) -> Iterator[Iterator[tuple[str, str]]]:
        """Provide a name and the SQL that selects the changes: for `view`, for `query`, or for each of `views`."""
        from gitledger.exporting.sending import sending  # Slow to import.

        key = [name.strip() for name in (key.split(",") if isinstance(key, str) else key)]
        if (view is not None) + (query is not None) + bool(views) != 1 or bool(key) != (query is not None):
            raise QueryError("changes are those of a view, or of a query with its key", "Give one of the two.")
        names = [self.view(view).view] if view is not None else views
        is_deep = view is not None and names[0] in unbuilt_views(built_layers=())
        if is_deep and names[0] in self.unbuilt_views():
            # This builds the layer. It must come first, because that opens a new connection, without our temporary
            # tables.
            self.sql(f"from {names[0]} limit 1")
        subject = f"the query {' '.join(query.split())}" if query else "all views" if views else f"the view {names[0]}"
        with sending(self.database, self.origin(), state, subject) as export:
            if query is None:
                yield ((name, export.changes_of_view(name, self.key_of(name))) for name in names)
            else:
                yield iter([("query", export.changes_of_query(query, key))])

    def _open_on(self, database: Database) -> Self:
        opened = copy(self)
        opened._database = database
        return opened


def write_schema(output: "Output", source: Source, view: str | None) -> None:
    """Write the views, or one view's columns."""
    if view is None:
        output.records(View, source.schema(), _views_for_people)
        return
    output.records(Column, source.columns(view))
    if output.is_for_people:
        found = source.view(view)
        output.lines(["", found.description, f"Key: {', '.join(found.key)}"])


def _views_for_people(views: Sequence[View]) -> Result:
    return Result(
        ["view", "description", "key"], [(each.view, each.description, ", ".join(each.key)) for each in views]
    )
