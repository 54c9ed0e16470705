"""Installing what `sql/` defines: the stored format, the derived tables, the rules and the views."""

import re
from collections.abc import Iterator
from graphlib import TopologicalSorter

from gitledger import sqlfiles
from gitledger.store.database import Database

_DEFINITION = re.compile(r"^create (view|macro) ([\w.]+)", re.MULTILINE)
_MENTION = re.compile(r"(?:from|join) ([\w.]+)|((?:rules|staging)\.\w+)")
_COMMENT = re.compile(r"--.*")
_DESCRIPTION = re.compile(r"^-- (\w+): (.*(?:\n--  +.*)*)", re.MULTILINE)


def migrate(database: Database, from_version: int) -> None:
    """Raise the stored format to this release's. A new file has version 0."""
    for version, script in enumerate(sqlfiles.read_folder("raw")[from_version:], from_version + 1):
        database.script(script)
        database.append("raw.formats", [(version,)])


def empty_derived(database: Database) -> None:
    """Throw away all that can be computed again, rules and views included, and make empty tables."""
    for statement in database.column("store.drop_statements"):
        database.script(statement)
    for script in sqlfiles.read_folder("derived"):
        database.script(script)


def install_views(database: Database) -> None:
    """Define the rules and the views, with their comments."""
    for script in _in_dependency_order([*sqlfiles.read_folder("rules"), *sqlfiles.read_folder("views")]):
        database.script(script)
    database.script("".join(_comment_statements(database)))


def _in_dependency_order(scripts: list[str]) -> Iterator[str]:
    definers = {name: script for script in scripts for _, name in _DEFINITION.findall(script)}
    needs = {}
    for script in definers.values():
        mentioned = ("".join(names) for names in _MENTION.findall(_COMMENT.sub("", script)))
        needs[script] = [definers[name] for name in mentioned if definers.get(name, script) != script]
    return iter(TopologicalSorter(needs).static_order())


def _comment_statements(database: Database) -> Iterator[str]:
    """A view's file opens with `-- name: description` lines for it and for each column not in the glossary."""
    glossary = _descriptions((sqlfiles.ROOT / "views" / "glossary.sql").read_text(encoding="utf-8"))
    columns: dict[str, list[str]] = dict(database.rows("store.view_columns"))
    for script in sqlfiles.read_folder("views"):
        described = glossary | _descriptions(script.partition("\ncreate ")[0])
        for kind, name in _DEFINITION.findall(script):
            if name in described:
                yield f"comment on {'view' if kind == 'view' else 'macro table'} {name} is {described[name]};"
            for column in columns.get(name, ()):
                yield f'comment on column {name}."{column}" is {described[column]};'


def _descriptions(header: str) -> dict[str, str]:
    """Return SQL string literals, because COMMENT takes no parameter."""
    found = ((name, re.sub(r"\n-- +", " ", text)) for name, text in _DESCRIPTION.findall(header))
    return {name: "'" + text.replace("'", "''") + "'" for name, text in found}
