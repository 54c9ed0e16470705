"""Bringing a ledger's tables to what `sql/` defines."""

import logging
from collections.abc import Collection, Iterable

from gitledger import catalog, sqlfiles
from gitledger.store.database import Database
from gitledger.store.views import drop_views

_log = logging.getLogger(__name__)


def stored_format(database: Database) -> int:
    """Return the version of a ledger's format. This is the only query that works on a ledger of any format."""
    [version] = database.column("store/schema.format_version")
    return int(version)


def upgrade_tables(database: Database) -> None:
    """Give an older ledger this release's tables, with all its facts. It is left without views."""
    drop_views(database)
    install_tables(database, stored_format(database))
    database.run("store/schema.forget_definitions")


def install_tables(database: Database, from_version: int) -> None:
    """Make or alter every table that this release has. A new file has version 0."""
    _migrate(database, from_version)
    _reshape_tables(database)


def empty_derived_tables(database: Database, derivation: catalog.Derivation) -> None:
    """Make a derivation's tables anew, with no rows."""
    database.run(f"{derivation.sql}.tables")


def _migrate(database: Database, from_version: int) -> None:
    """Apply the numbered files of `sql/format` that follow a version."""
    for version, file in enumerate(sqlfiles.files_in("format")[from_version:], from_version + 1):
        _log.info("migrating to format %d", version)
        database.script(sqlfiles.read(file))
        database.append("raw.formats", ["version"], [(version,)])


def _reshape_tables(database: Database) -> None:
    """Give the tables of the layers and derivations the columns that their SQL files define, and keep their rows.

    The views refer to every table, so even a table that no update is going to fill again needs its new columns.
    """
    scripts = [
        *(sqlfiles.read(layer.sql) for layer in catalog.LAYERS),
        *(sqlfiles.query(f"{derivation.sql}.tables") for derivation in catalog.DERIVATIONS),
    ]
    for script in scripts:
        database.script(sqlfiles.with_table_suffix(script, "_reshaped"))
    columns = {table: dict(pairs) for table, pairs in database.rows("store/schema.columns")}
    tables = [table for script in scripts for table in sqlfiles.created_tables(script)]
    _drop_other_derived_tables(database, columns.keys(), tables)
    for table in tables:
        old, new = columns.get(table, {}), columns[f"{table}_reshaped"]
        placeholders = {"table": table, "name": table.partition(".")[2], "columns": _kept_columns(table, old, new)}
        if old == new:
            database.run_template("store/schema.drop_table", {"table": f"{table}_reshaped"})
            continue
        if old:
            database.run_template("store/schema.reshape", placeholders)
        database.run_template("store/schema.adopt_reshaped", placeholders)


def _drop_other_derived_tables(database: Database, present: Iterable[str], defined: Collection[str]) -> None:
    """Drop the derived tables that only an earlier release had. Nothing would update them or erase their rows."""
    for table in present:
        if table.startswith("derived.") and table.removesuffix("_reshaped") not in defined:
            database.run_template("store/schema.drop_table", {"table": table})


def _kept_columns(table: str, old: dict[str, str], new: dict[str, str]) -> str:
    """Return the select list that fills a reshaped table, given the type of each column before and after.

    A fact is cast to its new type. A derived value can be computed again, so it is dropped where a cast might fail.
    """
    kept = [name for name in new if name in old and (table.startswith("raw.") or old[name] == new[name])]
    return ", ".join(f'"{name}"' for name in kept) or f'null as "{min(new)}"'
