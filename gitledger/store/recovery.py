"""Getting back to an intact ledger. Nothing here deletes a file, because ref history exists nowhere else."""

import logging
from contextlib import suppress
from pathlib import Path

import duckdb
from attrs import evolve

from gitledger import catalog
from gitledger.errors import DamagedLedgerError
from gitledger.store import Store, integrity
from gitledger.store.database import Database, attached_as_other
from gitledger.store.facts import OUTDATED, append_coverage
from gitledger.store.position import read_position, save_derivations, save_layers, save_refs

_log = logging.getLogger(__name__)


def find_damaged_files(store: Store) -> dict[Path, str]:
    """Return what is wrong with each of the ledger's files. Raises if the path holds something else than our ledger."""
    if store.exists():
        with suppress(DamagedLedgerError):
            store.connect().close()
    files = dict.fromkeys([*[store.path.resolve()] * store.exists(), *store.generations.newest_first()])
    damaged = {file: damage for file in files if (damage := integrity.find_damage(file))}
    # A writer may have retired a generation meanwhile.
    return {file: damage for file, damage in damaged.items() if file.exists() or file == store.path.resolve()}


def fall_back(store: Store, damaged: list[Path]) -> tuple[Path | None, list[Path]]:
    """Set damaged files aside, and link to the newest intact one. Return it, and where the others went."""
    current = store.path.resolve()
    intact = next((file for file in store.generations.newest_first() if file not in damaged), None)
    set_aside = [store.generations.set_aside(file) for file in damaged if file.exists()]
    if store.exists() and current not in damaged:
        return current, set_aside
    if intact:
        store.generations.link_to(intact)
    else:
        store.path.unlink(missing_ok=True)
    return intact, set_aside


def salvage(database: Database, damaged: Path) -> int | None:
    """Copy into a draft what a damaged file has more, as far as it can be read.

    Return how many ref events that were, or None if the file's ref history cannot be read.
    """
    count = None
    try:
        with attached_as_other(database, damaged):
            with database.transaction():
                events = database.rows("salvage.ref_events")
                database.run("salvage.updates")
                save_refs(database, dict(events))
                _unsettle(database)
            count = len(events)
            with database.transaction():
                _salvage_commits(database)
    except duckdb.InterruptException:
        raise
    except duckdb.Error as error:
        _log.info("cannot salvage all of %s: %s", damaged, error)
    return count


def _unsettle(database: Database) -> None:
    """Make the next update look at every commit again, because the refs have moved on without the rows."""
    layers = read_position(database).layers
    save_layers(database, {name: evolve(layer, is_whole=False) for name, layer in layers.items()})
    save_derivations(database, {})


def _salvage_commits(database: Database) -> None:
    """Copy the commits that git may have pruned since. Those that it still has are read again."""
    hashes = database.column("salvage.unknown_commits")
    layers = [layer for layer in catalog.LAYERS if not layer.is_deep]
    for table in (table for layer in layers for table in catalog.layer_tables(layer)):
        database.run_template("salvage.rows", {"table": table}, hashes=hashes)
    append_coverage(database, [(layer.name, OUTDATED) for layer in layers], hashes)
