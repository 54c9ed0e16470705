"""Bringing a ledger's tables to what `sql/` defines."""

import logging

from gitledger import catalog, sqlfiles
from gitledger.store.database import Database
from gitledger.store.views import drop_views

_log = logging.getLogger(__name__)


def stored_format(database: Database) -> int:
    """Return the version of a ledger's format. It is the one question that may be put to a ledger of any format."""
    [version] = database.column("schema.format_version")
    return int(version)


def is_current(database: Database) -> bool:
    """Tell whether a ledger has this release's format and definitions."""
    is_this_format = stored_format(database) == sqlfiles.format_version()
    return is_this_format and database.column("schema.definitions") == [sqlfiles.definitions_digest()]


def upgrade_tables(database: Database) -> None:
    """Give an older ledger this release's tables, with all its facts. It is left without views."""
    drop_views(database)
    install_tables(database, stored_format(database))
    database.run("schema.forget_definitions")


def install_tables(database: Database, from_version: int) -> None:
    """Make or alter every table that this release has. A new file has version 0."""
    _migrate(database, from_version)
    _fit_layer_tables(database)
    for derivation in catalog.DERIVATIONS:
        statements = sqlfiles.query(f"derived/{derivation.name}.tables")
        database.script(statements.replace("create or replace table", "create table if not exists"))


def empty_derived_tables(database: Database, derivation: catalog.Derivation) -> None:
    """Make a derivation's tables anew, with no rows."""
    database.run(f"derived/{derivation.name}.tables")


def _migrate(database: Database, from_version: int) -> None:
    """Apply the numbered files of `sql/raw` that follow a version."""
    for version, script in enumerate(sqlfiles.read_folder("raw")[from_version:], from_version + 1):
        _log.info("migrating to format %d", version)
        database.script(script)
        database.append("raw.formats", ["version"], [(version,)])


def _fit_layer_tables(database: Database) -> None:
    """Give each layer's tables the columns of its file. Rows keep the values of the columns that stay."""
    for layer in catalog.LAYERS:
        database.script(sqlfiles.with_table_suffix(f"layers/{layer.name}", "_reshaped"))
    columns = {table: dict(pairs) for table, pairs in database.rows("schema.columns")}
    for table in (table for layer in catalog.LAYERS for table in catalog.layer_tables(layer)):
        old, new = columns.get(table, {}), columns[f"{table}_reshaped"]
        kept = ", ".join(f'"{name}"' for name in new if name in old)
        blanks = {"table": table, "name": table.partition(".")[2], "columns": kept}
        if old == new:
            database.run_template("schema.drop_reshaped", blanks)
            continue
        if old:
            database.run_template("schema.reshape", blanks)
        database.run_template("schema.adopt_reshaped", blanks)
