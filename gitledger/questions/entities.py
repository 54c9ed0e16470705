"""Entities and their events."""

from collections.abc import Sequence
from typing import Any

from gitledger.entities.model import AttributeChange, CriteriaChange
from gitledger.errors import QueryError
from gitledger.questions.suggestions import suggest
from gitledger.questions.window import EVERYTHING, ResolvedWindow
from gitledger.records import CommitLine, EntitySummary, HistoryEvent
from gitledger.store.database import Database

MINOR_KINDS = ("content", "renamed")
"""Kinds of event that a feed leaves out."""


def find_entities(database: Database, name: str) -> list[str]:
    """Return the keys of the entities with this id or path, or else of those that once had it."""
    return database.column("entities.find", name=name)


def require_entities(database: Database, name: str) -> list[str]:
    """Return what `find_entities` does, but make an unknown name an error that suggests near ones."""
    if keys := find_entities(database, name):
        return keys
    hint = suggest(name, entity_ids(database)) or "`gitledger sql 'from entities'` lists them."
    raise QueryError(f"no entity has the id or path {name!r}", hint)


def entity_ids(database: Database) -> list[str]:
    """Return the latest id of each entity that HEAD's history has had."""
    return database.column("entities.ids")


def summaries(database: Database, keys: list[str]) -> list[EntitySummary]:
    """Return some entities as they last were, those at HEAD first."""
    return [EntitySummary(**row) for row in database.records("entities.summaries", keys=keys)]


def naming_commits(database: Database, key: str) -> list[CommitLine]:
    """Return the commits whose message names an entity, newest first."""
    return [CommitLine(**row) for row in database.records("entities.naming_commits", key=key)]


def events(
    database: Database,
    keys: list[str] | None,
    window: ResolvedWindow = EVERYTHING,
    *,
    types: list[str] | None = None,
    status: str | None = None,
    without: Sequence[str] = (),
    limit: int | None = None,
) -> list[HistoryEvent]:
    """Return the events of some entities, or of all, newest first. `without` names kinds to leave out."""
    filters = {"keys": keys, "types": types, "status": status, "without": list(without), "limit": limit}
    return [_event(row) for row in database.records("entities.events", **filters, **window.parameters())]


def _event(row: dict[str, Any]) -> HistoryEvent:
    attribute_changes = [AttributeChange(**change) for change in row.pop("attribute_changes")]
    criteria_changes = [CriteriaChange(**change) for change in row.pop("criteria_changes")]
    return HistoryEvent(**row, attribute_changes=attribute_changes, criteria_changes=criteria_changes)
