"""An open ledger that builds a deep layer when a query first needs it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from gitledger.errors import LayerNotBuiltError
from gitledger.result import Result
from gitledger.store.database import Database
from gitledger.store.views import layer_missed_by

LayerBuilder = Callable[[str], object]
_Answer = TypeVar("_Answer")


class Reader(Database):
    """A database whose queries are tried again once the layer that they missed is built."""

    def __init__(
        self, open_ledger: Callable[[], AbstractContextManager[Database]], stack: ExitStack, build: LayerBuilder | None
    ) -> None:
        self._open_ledger = open_ledger
        self._stack = stack
        self._build = build
        super().__init__(self._connect())

    def ask(self, text: str | duckdb.Statement, parameters: dict[str, Any] | None = None) -> Result:
        return self._with_layers(partial(super().ask, text, parameters))

    def write_parquet(self, query: str, path: Path) -> None:
        self._with_layers(partial(super().write_parquet, query, path))

    def _connect(self) -> duckdb.DuckDBPyConnection:
        return self._stack.enter_context(self._open_ledger()).connection

    def _with_layers(self, query: Callable[[], _Answer]) -> _Answer:
        built = set()
        while True:
            try:
                return query()
            except duckdb.Error as error:
                if not (layer := layer_missed_by(error)) or layer in built:
                    raise
                if not self._build:
                    hint = f"Run `gitledger index --with {layer}`."
                    raise LayerNotBuiltError(f"the layer {layer} is not built", hint) from error
            self._build(layer)
            built.add(layer)
            self.connection = self._connect()
