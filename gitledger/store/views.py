"""Defining the rules, the staging steps and the views, with their comments."""

import re
from collections.abc import Collection, Iterator, Mapping
from graphlib import TopologicalSorter

import duckdb

from gitledger import catalog, sqlfiles
from gitledger.shared_constants import fill_in_constants
from gitledger.store.database import Database, as_literal

_DESCRIPTION = re.compile(r"^-- (\w+): (.*(?:\n--  +.*)*)", re.MULTILINE)
_GRAIN = re.compile(r"^-- grain: (.+)", re.MULTILINE)
_NOT_BUILT = "the layer {layer} is not built: run `gitledger index --with {layer}`"

Columns = Mapping[str, Mapping[str, str]]
"""The type of each column of each view."""


def drop_views(database: Database) -> None:
    """Remove all that `install_views` defines."""
    for statement in database.column("store/schema.drop_statements"):
        database.script(statement)


def install_views(database: Database, built_layers: Collection[str]) -> None:
    """Define everything anew. The views of a deep layer that is not built raise an error."""
    drop_views(database)
    database.run("store/schema.create_schemas")
    needs = {file: sqlfiles.needs(file) for file in sqlfiles.files_of_kind("rules", "steps", "views")}
    files = TopologicalSorter(needs).static_order()
    scripts = [fill_in_constants(sqlfiles.read(file), lambda value: value.replace("'", "''")) for file in files]
    for script in scripts:
        database.script(script)
    _redefine_public_macros(database, "".join(scripts))
    _disable_unbuilt_and_add_comments(database, list(map(sqlfiles.read, sqlfiles.files_of_kind("views"))), built_layers)


def reinstall_deep_views(database: Database, built_layers: Collection[str]) -> None:
    """Define only the deep layers' views anew, which is all that building or dropping such a layer changes."""
    scripts = [script for _, script in _deep_views()]
    database.script(sqlfiles.DEFINITION.sub(r"create or replace \1 \2", "".join(scripts)))
    _disable_unbuilt_and_add_comments(database, scripts, built_layers)


def stamp_macros(database: Database, *, may_have_lost_entities: bool = True) -> None:
    """Write the ledger's current stamp into the public macros, so that they refuse to answer from another ledger.

    `sql/overview/views/commits_between.sql` explains why.
    """
    [(stamp, entity_stamp, scripts)] = database.rows("store/schema.stamp")
    stamps = {"overview/views/commits_between": stamp, "search/views/matching_commits": stamp}
    if entity_stamp or may_have_lost_entities:  # Most ledgers have no entities, and are spared this.
        stamps["entities/views/entities_at"] = entity_stamp
    for file, value in stamps.items():
        script = scripts[file.rpartition("/")[2]].replace("/* stamp */ 0", str(value))
        database.script(script + "".join(_comment_statements(sqlfiles.read(file), {})))


def unbuilt_views(built_layers: Collection[str]) -> dict[str, str]:
    """Return the views that cannot answer, each with the deep layer that it needs."""
    return {
        name: layer
        for layer, script in _deep_views()
        if layer not in built_layers
        for kind, name in sqlfiles.DEFINITION.findall(script)
        if kind == "view"
    }


def key_of(view: str) -> list[str]:
    """Return the columns that tell a view's rows apart, as the header of its file names them."""
    files = (file for file in sqlfiles.files_of_kind("views") if file.endswith(f"/{view}"))
    return [column for file in files for grain in _GRAIN.findall(sqlfiles.read(file)) for column in grain.split(", ")]


def layers_read_by(query: str) -> list[str]:
    """Return the deep layers whose views a query reads. The query is only parsed, so no ledger is needed."""
    deep = unbuilt_views(built_layers=())
    if not any(view in query.lower() for view in deep):
        return []
    with duckdb.connect() as empty:
        names = Database(empty).column("store/schema.tables_in_a_query", query=query.encode(errors="replace").decode())
    return sorted({deep[name] for name in names if name in deep})


def layer_missed_by(error: Exception) -> str | None:
    """Return the deep layer whose absence made a query fail, if that was the cause."""
    return next((layer for layer in catalog.DEEP_LAYERS if _NOT_BUILT.format(layer=layer) in str(error)), None)


def _redefine_public_macros(database: Database, definitions: str) -> None:
    """Redefine the public macros to work in an attached ledger too, and store those definitions for `stamp_macros`."""
    from gitledger.store.attached_macros import define_for_attaching, read_macros  # Few updates need it.

    macros, entries = read_macros(definitions), []
    views = {name for kind, name in sqlfiles.DEFINITION.findall(definitions) if kind == "view"}
    for name in (name for name in macros if "." not in name):
        nulls = ", ".join(["null::varchar"] * len(macros[name].parameters))
        described = database.ask(sqlfiles.query("store/attached_macros.columns").format(name=name, nulls=nulls))
        script = define_for_attaching(name, macros, views, {column: kind for column, kind, *_ in described.rows})
        database.script(script)
        entries.append(f"{as_literal(name)}: {as_literal(script)}")
    database.run_template("store/attached_macros.keep", {"scripts": ", ".join(entries)})


def _deep_views() -> Iterator[tuple[str, str]]:
    """Yield the layer's name and the SQL for each view that needs a deep layer."""
    for layer in (layer for layer in catalog.LAYERS if layer.is_deep):
        yield from ((layer.name, sqlfiles.read(file)) for file in sqlfiles.files_in(f"{layer.topic}/views"))


def _disable_unbuilt_and_add_comments(database: Database, views: list[str], built_layers: Collection[str]) -> None:
    """Disable the views of the layers that are not built, and add comments to the views that these scripts define."""
    columns = {view: dict(pairs) for view, pairs in database.rows("store/schema.columns")}
    for view, layer in unbuilt_views(built_layers).items():
        _disable_view(database, view, columns[view], layer)
    database.script("".join(statement for script in views for statement in _comment_statements(script, columns)))


def _disable_view(database: Database, view: str, types: Mapping[str, str], layer: str) -> None:
    """Replace a view by one with the same columns, which raises an error that names the layer to build."""
    message = _NOT_BUILT.format(layer=layer)
    columns = ", ".join(f"error('{message}')::{kind} as \"{name}\"" for name, kind in types.items())
    database.run_template("store/schema.close_view", {"view": view, "columns": columns, "message": message})


def _comment_statements(script: str, columns: Columns) -> Iterator[str]:
    """Turn the `-- name: description` lines that open a view's file, and those of the glossary, into comments."""
    described = _descriptions(sqlfiles.read("glossary")) | _descriptions(script.partition("\ncreate ")[0])
    for kind, name in sqlfiles.DEFINITION.findall(script):
        yield f"comment on {'view' if kind == 'view' else 'macro table'} {name} is {described[name]};"
        for column in columns.get(name, ()):
            yield f'comment on column {name}."{column}" is {described[column]};'


def _descriptions(header: str) -> dict[str, str]:
    """Return each name's description as an SQL literal, because COMMENT takes no parameter."""
    found = ((name, re.sub(r"\n-- +", " ", text)) for name, text in _DESCRIPTION.findall(header))
    return {name: as_literal(text) for name, text in found}
