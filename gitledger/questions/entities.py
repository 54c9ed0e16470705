"""Entities and their events."""

from collections.abc import Sequence
from typing import Any

from gitledger.entities.model import AttributeChange, CriteriaChange
from gitledger.errors import QueryError
from gitledger.questions.suggestions import suggest
from gitledger.questions.window import EVERYTHING, ResolvedWindow
from gitledger.records import CommitLine, EntityLink, EntitySummary, HistoryEvent
from gitledger.store.database import Database

MINOR_KINDS = ("content", "renamed")
"""Kinds of event that a feed leaves out."""
NONE_FOUND = "No entities: no file here looks like a plan. `gitledger history PATH` says why one does not."
_FAULTS_NAMED = 5


def find_entities(database: Database, name: str) -> list[str]:
    """Return the keys of the entities with this id or path, or that once had it, or else that it is short for."""
    return database.column("entities.find", name=name) or database.column("entities.find_loosely", name=name)


def require_entities(database: Database, name: str) -> list[str]:
    """Return what `find_entities` does, but make an unknown name an error that suggests near ones."""
    if keys := find_entities(database, name):
        return keys
    known = entity_ids(database)
    hint = suggest(name, known) or ("`gitledger board --all` lists them." if known else NONE_FOUND)
    raise QueryError(f"no entity has the id or path {name!r}", "\n".join([*faults_at_head(database), hint]))


def faults_at_head(database: Database) -> list[str]:
    """Say which files at HEAD cannot be read, or have no entity although the settings name them."""
    faults = [f"{path}: {detail}" for path, detail in database.rows("entities.faults")]
    more = len(faults) - _FAULTS_NAMED
    return faults[:_FAULTS_NAMED] + [f"the view `problems` has {more:,} more such files"] * (more > 0)


def entity_ids(database: Database) -> list[str]:
    """Return the latest id of each entity that HEAD's history has had."""
    return database.column("entities.ids")


def summaries(database: Database, keys: list[str]) -> list[EntitySummary]:
    """Return some entities as they last were, those at HEAD first."""
    return [EntitySummary(**row) for row in database.records("entities.summaries", keys=keys)]


def links(database: Database, key: str) -> list[EntityLink]:
    """Return what an entity links to, and then what links to it."""
    return [EntityLink(**row) for row in database.records("entities.links", key=key)]


def landings(database: Database, hashes: list[str]) -> dict[str, str]:
    """Return the merge that brought each of these commits to HEAD's first-parent line, if one did."""
    return dict(database.rows("entities.landings", hashes=hashes))


def naming_commits(database: Database, key: str) -> list[CommitLine]:
    """Return the commits whose message names an entity, newest first."""
    sieve = database.value("entities.sieve", key=key)
    return [CommitLine(**row) for row in database.records("entities.naming_commits", key=key, sieve=sieve)]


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
