"""Defining the rules, the staging steps and the views, with their comments."""

import re
from collections.abc import Collection, Iterator, Mapping
from graphlib import TopologicalSorter

from gitledger import catalog, sqlfiles
from gitledger.store.database import Database

_DEFINITION = re.compile(r"^create (?:or replace )?(view|macro) ([\w.]+)", re.MULTILINE)
_MENTION = re.compile(r"(?:from|join) ([\w.]+)|((?:rules|staging)\.\w+)")
_COMMENT = re.compile(r"--.*")
_DESCRIPTION = re.compile(r"^-- (\w+): (.*(?:\n--  +.*)*)", re.MULTILINE)
_NOT_BUILT = "the layer {layer} is not built: run `gitledger index --with {layer}`"

Columns = Mapping[str, Mapping[str, str]]
"""The type of each column of each view."""


def drop_views(database: Database) -> None:
    """Remove all that `install_views` defines."""
    for statement in database.column("schema.drop_statements"):
        database.script(statement)


def install_views(database: Database, built_layers: Collection[str]) -> None:
    """Define everything anew. The views of a deep layer that is not built raise an error."""
    drop_views(database)
    database.run("schema.create_schemas")
    helpers = [*sqlfiles.read_folder("rules"), *sqlfiles.read_folder("staging")]
    _define(database, helpers, sqlfiles.read_folder("views"), built_layers)


def reinstall_deep_views(database: Database, built_layers: Collection[str]) -> None:
    """Define only the deep layers' views anew, which is all that building or dropping such a layer changes."""
    scripts = (script for layer in catalog.DEEP_LAYERS for script in sqlfiles.read_folder(f"views/{layer}"))
    _define(database, [], [_DEFINITION.sub(r"create or replace \1 \2", script) for script in scripts], built_layers)


def stamp_macros(database: Database, *, may_have_lost_entities: bool = True) -> None:
    """Tie the public macros to this ledger as it is now. The file of `commits_between` says why."""
    [(stamp, entity_stamp)] = database.rows("schema.stamp")
    stamps = {"views/history/commits_between": stamp}
    if entity_stamp or may_have_lost_entities:  # Defining it takes a twentieth of a small update.
        stamps["views/entities/entities_at"] = entity_stamp
    for file, value in stamps.items():
        script = sqlfiles.read(file).replace("/* stamp */ 0", str(value))
        database.script(script + "".join(_comment_statements(script, {})))


def unbuilt_views(built_layers: Collection[str]) -> dict[str, str]:
    """Return the views that cannot answer, each with the deep layer that it needs."""
    return {
        name: layer
        for layer in catalog.DEEP_LAYERS
        if layer not in built_layers
        for script in sqlfiles.read_folder(f"views/{layer}")
        for kind, name in _DEFINITION.findall(script)
        if kind == "view"
    }


def layer_missed_by(error: Exception) -> str | None:
    """Return the deep layer whose absence made a query fail, if that was the cause."""
    return next((layer for layer in catalog.DEEP_LAYERS if _NOT_BUILT.format(layer=layer) in str(error)), None)


def _define(database: Database, helpers: list[str], views: list[str], built_layers: Collection[str]) -> None:
    """Run the files, close the views of the layers that are not built, and give the views their comments."""
    for script in _in_dependency_order([*helpers, *views]):
        database.script(script)
    columns = {view: dict(pairs) for view, pairs in database.rows("schema.columns")}
    for view, layer in unbuilt_views(built_layers).items():
        _close_view(database, view, columns[view], layer)
    database.script("".join(statement for script in views for statement in _comment_statements(script, columns)))


def _close_view(database: Database, view: str, types: Mapping[str, str], layer: str) -> None:
    """Replace a view by one with the same columns, which raises an error that names the layer to build."""
    message = _NOT_BUILT.format(layer=layer)
    columns = ", ".join(f"error('{message}')::{kind} as \"{name}\"" for name, kind in types.items())
    database.run_template("schema.close_view", {"view": view, "columns": columns, "message": message})


def _in_dependency_order(scripts: list[str]) -> Iterator[str]:
    """Yield each file after those that define the views and macros that it mentions."""
    definers = {name: script for script in scripts for _, name in _DEFINITION.findall(script)}
    needs = {}
    for script in definers.values():
        mentioned = ("".join(names) for names in _MENTION.findall(_COMMENT.sub("", script)))
        needs[script] = [definers[name] for name in mentioned if definers.get(name, script) != script]
    return iter(TopologicalSorter(needs).static_order())


def _comment_statements(script: str, columns: Columns) -> Iterator[str]:
    """Turn the `-- name: description` lines that open a view's file, and those of the glossary, into comments."""
    described = _descriptions(sqlfiles.read("views/glossary")) | _descriptions(script.partition("\ncreate ")[0])
    for kind, name in _DEFINITION.findall(script):
        yield f"comment on {'view' if kind == 'view' else 'macro table'} {name} is {described[name]};"
        for column in columns.get(name, ()):
            yield f'comment on column {name}."{column}" is {described[column]};'


def _descriptions(header: str) -> dict[str, str]:
    """Return each name's description as an SQL literal, because COMMENT takes no parameter."""
    found = ((name, re.sub(r"\n-- +", " ", text)) for name, text in _DESCRIPTION.findall(header))
    return {name: "'" + text.replace("'", "''") + "'" for name, text in found}
