"""Journals: a second copy of the events and ref movements that the latest updates recorded.

Events and ref movements cannot be read from git again, and until the next update only one generation has the newest.
So they are also written to a small file beside it, which serves if that generation is lost.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from gitledger.records import Event
from gitledger.store import Store
from gitledger.store.database import Database

Journal = dict[str, list[dict[str, Any]]]
"""The rows that some updates appended, by the name of their table in `raw`."""

TABLES = ("updates", "ref_events", "events")


def read_journal(database: Database, after_update: int) -> Journal:
    """Return the rows that the updates after `after_update` have appended to a ledger."""
    return {table: database.records(f"store/journal.{table}", after=after_update) for table in TABLES}


def events_in(journal: Journal) -> tuple[Event, ...]:
    """Return the events of a journal's updates. The journal may also hold one earlier event, which is left out."""
    own = (row for row in journal["events"] if row["update_id"] >= journal["updates"][0]["update_id"])
    return tuple(Event(**{name: row[name] for name in row if name != "update_id"}) for row in own)


def write_journal(store: Store, journal: Journal, *, keep_base: bool) -> None:
    """Write the journal of a newly published generation. Delete the others, but with `keep_base` not the last one."""
    file, others = store.generations.journal(journal["updates"][-1]["update_id"]), store.generations.journals_after(0)
    kept = [each for each in others if keep_base and each < file][-1:]
    (unfinished := store.scratch / "journal").write_text(json.dumps(journal, default=datetime.isoformat))
    store.share(unfinished)
    unfinished.replace(file)
    for each in set(others).difference(kept, [file]):
        each.unlink()


def load_journal(file: Path) -> Journal:
    """Read a journal's file. Raises ValueError or LookupError if it is damaged."""
    stored = json.loads(file.read_bytes())
    return {table: stored[table] for table in TABLES}
