"""An open ledger that builds a deep layer when a query first needs it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb
from attrs import frozen

from gitledger.errors import LayerNotBuiltError
from gitledger.records import Result
from gitledger.store.database import Database
from gitledger.store.views import layer_missed_by

LayerBuilder = Callable[[str], object]
_Answer = TypeVar("_Answer")


@frozen
class Access:
    """What differs between the commands, the server and the library when they open a ledger."""

    build_layer: LayerBuilder | None = None
    """Builds a deep layer that a query needs. Without it, such a query fails."""
    guard: Callable[[Database], AbstractContextManager[object]] = nullcontext
    """A context that wraps each connection. The server sandboxes it there, and a signal can cancel its query."""
    how_to_build: Callable[[str], str] = "run `gitledger index --with {}` once".format
    """Returns the advice on how to get a deep layer, given its name."""


class Reader(Database):
    """A database that builds a deep layer when a query fails for lack of it, and then runs the query again."""

    def __init__(
        self, open_ledger: Callable[[], AbstractContextManager[Database]], stack: ExitStack, access: Access
    ) -> None:
        self._open_ledger = open_ledger
        self._stack = stack
        self._access = access
        super().__init__(self._connect())

    def ask(self, text: str | duckdb.Statement, parameters: dict[str, Any] | None = None) -> Result:
        return self._with_layers(partial(super().ask, text, parameters))

    def write_parquet(self, query: str, path: Path) -> None:
        self._with_layers(partial(super().write_parquet, query, path))

    def build_layer(self, layer: str) -> None:
        if not self._access.build_layer:
            raise LayerNotBuiltError(
                f"the layer {layer} is not built", f"To build it, {self._access.how_to_build(layer)}."
            )
        self._access.build_layer(layer)
        self.connection = self._connect()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        database = self._stack.enter_context(self._open_ledger())
        self._stack.enter_context(self._access.guard(database))
        return database.connection

    def _with_layers(self, query: Callable[[], _Answer]) -> _Answer:
        built = set()
        while True:
            try:
                return query()
            except duckdb.Error as error:
                if not (layer := layer_missed_by(error)) or layer in built:
                    raise
            self.build_layer(layer)
            built.add(layer)
