"""The events of entities, and the board."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, get_args

from gitledger.config import EntitiesConfig, State
from gitledger.errors import GitledgerError, QueryError, suggest
from gitledger.records import Row
from gitledger.store.database import Database
from gitledger.topics.entities.model import AttributeChange, CriteriaChange
from gitledger.topics.entities.records import BoardItem, CommitLine, EntityLink, EntitySummary, HistoryEvent, Progress
from gitledger.topics.questions import Questions, require_limit
from gitledger.topics.source import AnyPath, question
from gitledger.topics.window import ALL_HISTORY, Window, parse_time

NONE_FOUND = "No entities: no file here looks like a plan. `gitledger history PATH` says why one does not."
_MINOR_KINDS = ["content", "renamed"]
_FAULTS_NAMED = 5


class EntityQuestions(Questions):
    """The questions about tasks, specs and decisions."""

    @question
    def history(
        self,
        entity: AnyPath | None = None,
        window: Window = ALL_HISTORY,
        *,
        type: str | Iterable[str] | None = None,
        status: str | None = None,
        state: str | None = None,
        limit: int | None = None,
        everything: bool = False,
    ) -> list[HistoryEvent]:
        """Return the events of one entity, or without `entity` the events of all. The oldest come first.

        `entity` is a present or former id or path. `type` keeps one or more types of entity. `status` and `state` keep
        the events by which an entity got that status or state, and `limit` keeps the newest events. The events of all
        entities include content edits and renames only with `everything`, but always include archiving.
        """
        require_limit(limit)
        keys = None if entity is None else self._require_entities(str(entity))
        _require_known("state", filter(None, [state]), list(get_args(State)))
        rows = self.database.records(
            "entities.events",
            keys=keys,
            types=_type_names(type or ()) or None,
            status=status or None,
            positions=self.database.column("entities.entering_state", state=state.lower()) if state else None,
            without=[] if keys or everything or state else _MINOR_KINDS,
            limit=limit,
            **self._in_window(window),
        )
        return [_event(row) for row in reversed(rows)]

    @question
    def board(
        self,
        at: datetime | str | None = None,
        *,
        types: Iterable[str] = (),
        where: Mapping[str, str] | None = None,
        milestone: str | None = None,
    ) -> list[BoardItem]:
        """Return the entities sorted by state, at HEAD or at a time or revision.

        `where` keeps the entities whose attributes have the given values. `milestone` keeps those that are part of, or
        implement, that milestone, epic or spec.
        """
        wanted_types, conditions = _type_names(types), list((where or {}).items())
        _require_known("type", wanted_types, self.database.column("entities.types") if wanted_types else [])
        _require_known("attribute", where or (), self.database.column("entities.fields") if where else [])
        parent_keys = self.find_entities(milestone) if milestone else None
        if milestone and not parent_keys:
            # A milestone may have no file of its own, and exist only as the value of its tasks' `milestone` attribute.
            if not self.database.value("entities.is_a_milestones_name", name=milestone):
                self._require_entities(milestone)
            conditions.append(("milestone", milestone))
        filters = {
            "types": wanted_types or None,
            "fields": [field for field, _ in conditions],
            "values": [value for _, value in conditions],
            "parent_keys": parent_keys or None,
        }
        if at is None:
            rows = self.database.records("entities.board_now", **filters)
        else:
            rows = self.database.records("entities.board_then", rank=self._rank_at(at), **filters)
        return [BoardItem(**row) for row in rows]

    @question
    def progress(self, name: str) -> list[Progress]:
        """Return how many parts the entities with this id or path have at HEAD, and how many of those are done."""
        return [Progress(*row) for row in self.database.rows("entities.progress", keys=self.find_entities(name))]

    @question
    def find_entities(self, name: str) -> list[str]:
        """Return the keys of the entities that have or had this id or path, or failing that, this short name."""
        found = (_keys_for(self.database, each) for each in dict.fromkeys([name, *self.paths_for(name)[:1]]))
        return next(filter(None, found), [])

    @question
    def entity_summaries(self, keys: list[str]) -> list[EntitySummary]:
        """Return the latest version of each entity with one of these keys. Entities at HEAD come first."""
        summaries = []
        for row in self.database.records("entities.summaries", keys=keys):
            key = row["entity_key"]
            links = [EntityLink(*each) for each in self.database.rows("entities.links", key=key)]
            commits = [CommitLine(*each) for each in self.database.rows("entities.naming_commits", key=key)]
            summaries.append(EntitySummary(**row, links=links, naming_commits=commits))
        return summaries

    @question
    def entity_ids(self) -> list[str]:
        """Return the latest id of each entity that HEAD's history has had."""
        return self.database.column("entities.ids")

    @question
    def entity_faults(self) -> list[str]:
        """Say which files at HEAD cannot be read, or have no entity although the settings name them."""
        faults = [f"{path}: {detail}" for path, detail in self.database.rows("entities.faults")]
        more = len(faults) - _FAULTS_NAMED
        return faults[:_FAULTS_NAMED] + [f"the view `problems` has {more:,} more such files"] * (more > 0)

    @question
    def landings(self, hashes: list[str]) -> dict[str, str]:
        """Return the merge that brought each of these commits to HEAD's first-parent line, if one did."""
        return dict(self.database.rows("entities.landings", hashes=hashes))

    def _require_entities(self, name: str) -> list[str]:
        """Like `find_entities`, but raise if there is none. The error explains why, or suggests similar ids."""
        if keys := self.find_entities(name):
            return keys
        from gitledger.topics.entities.non_entities import explain  # Slow to import.

        settings = EntitiesConfig()
        with suppress(GitledgerError):
            settings = self.config.entities
        for path in (*self.paths_for(name)[:1], name):
            if why_not := explain(self.database, path, settings):
                raise why_not
        if (self.start / name).is_file():
            raise QueryError(f"{name} is no entity: it has not been committed", "Commit it. Only commits are read.")
        known = self.entity_ids()
        hint = suggest(name, known) or ("`gitledger board --all` lists them." if known else NONE_FOUND)
        raise QueryError(f"no entity has the id or path {name!r}", "\n".join([*self.entity_faults(), hint]))

    def _rank_at(self, at: datetime | str) -> int | None:
        """Return the rank on HEAD's first-parent line of a time or revision.

        Text is tried as a revision first, because a short hash can look like an age.
        """
        if isinstance(at, str) and not (commit := self.database.value("history.resolve", revision=at)):
            with suppress(ValueError):
                at = parse_time(at)
            commit = self.ask_git(at) if isinstance(at, str) else None
        if isinstance(at, datetime):
            rank = self.database.value("entities.rank_at_time", moment=at.astimezone())
        elif not (rank := self.database.value("entities.rank_of_commit", hash=commit)):
            raise QueryError(f"{at!r} is not in HEAD's history", "Name a time, or check out a branch that has it.")
        return None if rank is None else int(rank)


def _keys_for(database: Database, name: str) -> list[str]:
    return database.column("entities.find", name=name, path=name.rstrip("/"), in_records=True) or [
        *(key for key, _ in find_by_short_name(database, name)),
        *database.column("entities.find_by_other_file", name=name),
    ]


def _type_names(types: str | Iterable[str]) -> list[str]:
    """Read a list of types, or one text with commas."""
    return [name.strip().lower() for name in (types.split(",") if isinstance(types, str) else types) if name.strip()]


def _require_known(what: str, names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if known and name.lower() not in known:
            hint = suggest(name, known) or f"There are: {', '.join(known[:20])}."
            raise QueryError(f"no entity has the {what} {name!r}", hint)


def _event(row: dict[str, Any]) -> HistoryEvent:
    attribute_changes = [AttributeChange(**change) for change in row.pop("attribute_changes")]
    criteria_changes = [CriteriaChange(**change) for change in row.pop("criteria_changes")]
    return HistoryEvent(**row, attribute_changes=attribute_changes, criteria_changes=criteria_changes)


def find_by_short_name(database: Database, name: str) -> list[Row]:
    """Return the key and the id of each entity that a name such as `ADR 8` may mean."""
    from gitledger.topics.messages.ids import plain_id  # Slow to import.

    return database.rows("entities.find_by_short_name", plain_id=plain_id(name))
