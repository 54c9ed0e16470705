"""The views of a data set: those of a ledger, with `repo` in front."""

import json
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import asdict, frozen

from gitledger import catalog
from gitledger.errors import QueryError
from gitledger.records import Column
from gitledger.store.database import Database
from gitledger.store.opening import open_for_reading
from gitledger.store.views import unbuilt_views
from gitledger.workspace.dataset import DataSet

REPO = Column("repo", "VARCHAR", "The repository: its path from the workspace, without .git.")


@frozen
class ViewSchema:
    """A view as each ledger has it."""

    name: str
    description: str
    columns: list[Column]
    layer: str | None
    """The deep layer that it needs."""


Schema = dict[str, ViewSchema]


def stored_schema(data_set: DataSet) -> Schema | None:
    """Return the schema that the data set keeps, if it is this release's."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(data_set.schema_file.read_bytes())
        if stored["sql"] == catalog.definitions_digest():
            return _from_json(stored["views"])
    return None


def store_schema(data_set: DataSet, schema: Schema) -> None:
    views = [asdict(view) for view in schema.values()]
    data_set.write_json(data_set.schema_file, {"sql": catalog.definitions_digest(), "views": views})


def fresh_schema() -> Schema:
    """Read the schema off a blank ledger."""
    from gitledger.store.blank import write_blank_ledger  # Slow to import.

    with tempfile.TemporaryDirectory() as folder:
        write_blank_ledger(blank := Path(folder, "blank.duckdb"))
        with open_for_reading(blank) as connection:
            return _from_json(Database(connection).records("workspace.schema"))


def choose_views(schema: Schema, names: Iterable[str] | None) -> list[ViewSchema]:
    """Return the views of these names, or all."""
    chosen = list(schema) if names is None else [names] if isinstance(names, str) else list(names)
    if unknown := set(chosen).difference(schema):
        raise QueryError(f"there is no view {min(unknown)!r}", "`gitledger schema` lists the views.")
    return [schema[name] for name in chosen]


def _from_json(views: list[dict[str, Any]]) -> Schema:
    layers, schema = unbuilt_views(built_layers=()), {}
    for view in views:
        name, columns = view["name"], [Column(**each) for each in view["columns"]]
        schema[name] = ViewSchema(name, view["description"], columns, layers.get(name))
    return schema
