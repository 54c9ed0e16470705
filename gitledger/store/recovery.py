"""Getting back to an intact ledger. Nothing here deletes a file, because events and ref history exist nowhere else."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from attrs import evolve

from gitledger import catalog
from gitledger.errors import DamagedLedgerError
from gitledger.rows import Rows
from gitledger.store import Store, integrity
from gitledger.store.database import Database, attached_as_other
from gitledger.store.facts import OUTDATED, append_coverage
from gitledger.store.journal import Journal, load_journal
from gitledger.store.position import read_position, save_derivations, save_layers, save_refs

_log = logging.getLogger(__name__)


def find_damaged_files(store: Store) -> dict[Path, str]:
    """Return each damaged file of a ledger, with what is wrong. Raises if the path is not a ledger at all."""
    if store.exists():
        with suppress(DamagedLedgerError):
            store.connect().close()
    files = dict.fromkeys([*[store.path.resolve()] * store.exists(), *store.generations.newest_first()])
    damaged = {file: damage for file in files if (damage := integrity.find_damage(file))}
    # A writer may have retired a generation meanwhile.
    return {file: damage for file, damage in damaged.items() if file.exists() or file == store.path.resolve()}


def restore_link(store: Store) -> None:
    """If the link is missing, point it at the newest intact generation. Needs the writer's lock."""
    if store.exists() or not (generations := store.generations.newest_first()):
        return
    if set(generations) <= set(damaged := list(find_damaged_files(store))):
        raise integrity.damage_error(store.path, "its link is gone, and no generation is intact")
    _log.warning("the link %s was gone: %s", store.path, "; ".join(fall_back(store, damaged)))


def fall_back(store: Store, damaged: list[Path]) -> list[str]:
    """Set damaged files aside, link to the newest intact one, and say what was done. Needs the writer's lock.

    The next update that is published salvages the damaged files, so an interrupted repair loses nothing.
    """
    has_intact_link = store.exists() and store.path.resolve() not in damaged
    moved = [store.generations.set_aside(file, to_salvage=not has_intact_link) for file in damaged if file.exists()]
    steps = [f"set aside {file}" for file in moved]
    if has_intact_link:
        return steps
    if not (intact := store.generations.newest_first()):
        store.path.unlink(missing_ok=True)
        return [*steps, "found no intact generation to go on from"]
    store.generations.link_to(intact[0])
    return [*steps, f"going on from the newest intact generation, {intact[0].name}"]


def salvage(database: Database, damaged: Path) -> str:
    """Copy the events, ref events and commits that a draft lacks from a damaged file. Return a line on the outcome."""
    events = commits = None
    with _ignoring_damage(), attached_as_other(database, damaged):
        with _ignoring_damage():
            events = _append_missing_updates(database, _read_damaged(database, "updates", "ref_events"))
        with _ignoring_damage():
            _append_missing_updates(database, _read_damaged(database, "events"))
        with _ignoring_damage():
            commits = _salvage_commits(database)
    outcomes = (
        f"could not read its {what}" if count is None else f"saved its later {what} ({count:,})"
        for what, count in (("ref events", events), ("commits", commits))
    )
    return f"{damaged.name}: {', and '.join(outcomes)}"


def salvage_journals(database: Database, store: Store) -> list[str]:
    """Copy the events of lost generations from their journals into a draft. Return a line on each journal."""
    outcomes = []
    for file in store.generations.journals_after(database.value("store/salvage.last_update_with_events")):
        try:
            journal = load_journal(file)
            _append_missing_updates(database, journal)
        except (ValueError, LookupError, TypeError, duckdb.DataError, duckdb.ProgrammingError):
            outcomes.append(f"{file.name}: could not read its events")
        else:
            outcomes.append(f"{file.name}: saved its events ({len(journal['events']):,})")
    return outcomes


def _read_damaged(database: Database, *tables: str) -> Journal:
    return {table: database.records(f"store/salvage.{table}") for table in tables}


def _append_missing_updates(database: Database, journal: Journal) -> int:
    """Append the rows of the updates that a draft lacks, and return how many ref events were among them."""
    later, rows = {}, Rows()
    for table in journal:
        last = database.value("store/salvage.last_update", table=f"raw.{table}")
        later[table] = [row for row in journal[table] if row["update_id"] > last]
        for row in later[table]:
            rows.add(table, **row)
    with database.transaction():
        database.append_batch("raw", rows)
        save_refs(database, {row["full_name"]: row["new_hash"] for row in later.get("ref_events", ())})
        _force_full_update(database)
    return len(later.get("ref_events", ()))


def _force_full_update(database: Database) -> None:
    """Make the next update look at every commit again, because the salvaged refs are ahead of the stored rows."""
    layers = read_position(database).layers
    save_layers(database, {name: evolve(layer, is_whole=False) for name, layer in layers.items()})
    save_derivations(database, {})


def _salvage_commits(database: Database) -> int:
    """Copy the commits that the draft lacks, since git may have pruned them, and return their number.

    They are marked as outdated, so those that git still has are read again.
    """
    hashes = database.column("store/salvage.unknown_commits")
    columns = {table: [name for name, _ in pairs] for table, pairs in database.rows("store/schema.columns")}
    for layer in (layer for layer in catalog.LAYERS if not layer.is_deep):
        with database.transaction():
            for table in catalog.layer_tables(layer):
                database.run_template(
                    "store/salvage.rows", {"table": table, "columns": str(columns[table])}, hashes=hashes
                )
            append_coverage(database, [(layer.name, OUTDATED)], hashes)
    return len(hashes)


@contextmanager
def _ignoring_damage() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise
    except duckdb.Error as error:
        _log.info("cannot salvage a part: %s", error)
