"""The questions that both the library and the commands ask of a ledger."""

from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches
from typing import Any

from attrs import asdict, frozen

from gitledger.entities.model import AttributeChange, CriteriaChange
from gitledger.errors import QueryError
from gitledger.records import FixCandidate, HistoryEvent
from gitledger.store.database import Database


@frozen
class Window:
    """A part of history. A field that is None leaves nothing out."""

    since: datetime | None = None
    hashes: list[str] | None = None
    author: str | None = None


EVERYTHING = Window()
MINOR_KINDS = ("content", "renamed")
"""Kinds of event that a feed leaves out."""


def find_entities(database: Database, name: str) -> list[str]:
    """Return the keys of the entities with this id or path, or else of those that once had it."""
    return database.column("entities.find", name=name)


def require_entities(database: Database, name: str) -> list[str]:
    """Like `find_entities`, but an unknown name is an error that suggests near ones."""
    if keys := find_entities(database, name):
        return keys
    hint = suggest(name, database.column("entities.ids")) or "`gitledger sql 'from entities'` lists them."
    raise QueryError(f"no entity has the id or path {name!r}", hint)


def suggest(name: str, known: Sequence[str]) -> str | None:
    """Return a hint that names the known names nearest to a mistyped one."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    containing = [candidate for candidate in by_lower_case if name.lower() in candidate]
    near = [by_lower_case[match] for match in get_close_matches(name.lower(), by_lower_case) or containing[:3]]
    return f"Did you mean {', '.join(near)}?" if near else None


def events(
    database: Database,
    keys: list[str] | None,
    window: Window = EVERYTHING,
    *,
    types: list[str] | None = None,
    status: str | None = None,
    without: Sequence[str] = (),
    limit: int | None = None,
) -> list[HistoryEvent]:
    """Return the events of some entities, or of all, newest first. `without` names kinds to leave out."""
    filters = {"keys": keys, "types": types, "status": status, "without": list(without), "limit": limit}
    return [_event(row) for row in database.records("entities.events", **filters, **asdict(window))]


def fix_candidates(
    database: Database,
    window: Window = EVERYTHING,
    *,
    path: str | None = None,
    confidence: float = 0,
    head_only: bool = False,
) -> list[FixCandidate]:
    """Return the fixes, newest first."""
    filters = {"path": path, "confidence": confidence, "head_only": head_only}
    return [FixCandidate(**row) for row in database.records("fixes.candidates", **filters, **asdict(window))]


def _event(row: dict[str, Any]) -> HistoryEvent:
    attribute_changes = [AttributeChange(**change) for change in row.pop("attribute_changes")]
    criteria_changes = [CriteriaChange(**change) for change in row.pop("criteria_changes")]
    return HistoryEvent(**row, attribute_changes=attribute_changes, criteria_changes=criteria_changes)
