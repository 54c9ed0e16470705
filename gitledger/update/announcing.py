"""Turning what an update did into its events. They are appended in the transaction that makes the rows show."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from attrs import evolve, fields_dict

from gitledger import catalog
from gitledger.git.repository import is_indexed
from gitledger.records import Event, RefEvent, Row
from gitledger.store.database import Database
from gitledger.store.journal import events_after
from gitledger.topics.events.commits import Standing, reached_among, read_standing, replay_commits
from gitledger.topics.events.states import StateChange, as_states, compare_states, replay_states
from gitledger.update.agenda import Agenda
from gitledger.update.movement import Movement

_SQL = "events/observing"
_Fields = dict[str, Any]
"""Those fields of an event that its kind has."""


class Announcer:
    """Makes one update's events. It is made before that update changes the derived tables."""

    def __init__(self, database: Database, agenda: Agenda) -> None:
        self._database = database
        self._agenda = agenda
        # After a repair, the ledger has events whose effect its tables lack. Followers may have seen those.
        self._salvaged: list[Event] = []
        self._last_id = agenda.recorded.last_event_id or 0
        if catalog.HISTORY in agenda.stale_derivations:
            self._salvaged = events_after(database, self._last_id)
        is_unbroken = all(
            event.event_id == expected and event.kind != "indexed"
            for event, expected in zip(self._salvaged, count(self._last_id + 1))
        )
        self._can_go_on = agenda.recorded.last_event_id is not None and is_unbroken

    def standing_as_announced(self) -> Standing:
        """Return the commits as the events so far have left them."""
        replay_commits(standing := read_standing(self._database), self._salvaged)
        return standing

    def announce(self, movement: Movement, update_id: int) -> int:
        """Append the events, and return the last id. If the earlier events leave no sure state, there is just one."""
        if self._can_go_on:
            found = list(self._events_of(self._less_what_settings_did(movement)))
        else:
            self._store_states()
            found = [{"kind": "indexed", "hash": self._agenda.wanted.refs.get("HEAD")}]
        last_id = self._salvaged[-1].event_id if self._salvaged else self._last_id
        if found:
            hashes = list({each["hash"] for each in found} - {None})
            subjects = dict[str, str](self._database.rows(f"{_SQL}.subjects", hashes=hashes))
            shared = {"update_id": update_id, "observed_at": self._database.value(f"{_SQL}.now")}
            columns = ["update_id", *fields_dict(Event)]
            whole = (
                {"event_id": event_id, "subject": subjects.get(each["hash"]), **shared, **each}
                for event_id, each in enumerate(found, last_id + 1)
            )
            self._database.append("raw.events", columns, [tuple(map(each.get, columns)) for each in whole])
        return last_id + len(found)

    def _less_what_settings_did(self, movement: Movement) -> Movement:
        """If the setting `refs` has changed, keep to the refs that are indexed under both its values."""
        old_patterns, commits = self._agenda.recorded.ref_patterns, movement.commits
        if old_patterns == self._agenda.wanted.ref_patterns:
            return movement
        refs = [each for each in movement.refs if is_indexed(each.full_name, old_patterns)]
        parents = dict[str, list[str]](self._database.rows(f"{_SQL}.parents", hashes=commits.added + commits.dropped))
        added = reached_among(commits.added[::-1], parents, (each.new_hash for each in refs))[::-1]
        dropped = reached_among(commits.dropped, parents, (each.old_hash for each in refs))
        return Movement(refs, evolve(commits, added=added, dropped=dropped), movement.change)

    def _events_of(self, movement: Movement) -> Iterator[_Fields]:
        """Yield what goes before what comes, and commits before the states and refs that rest on them."""
        commits = movement.commits
        yield from ({"kind": "commit_left", "hash": commit} for commit in commits.left)
        yield from ({"kind": "commit_dropped", "hash": commit} for commit in commits.dropped)
        yield from ({"kind": "commit_added", "hash": commit} for commit in commits.added)
        yield from self._landings(commits.landed)
        if changes := self._state_changes(movement):
            setters = dict[str, str](self._database.rows(f"{_SQL}.state_setters", hashes=commits.landed))
            for change in changes:
                yield {"kind": "state_changed", "hash": setters.get(change.entity_key), **change._asdict()}
        yield from self._ref_moves(movement.refs)

    def _landings(self, landed: list[str]) -> Iterator[_Fields]:
        is_security = dict[str, bool](self._database.rows(f"{_SQL}.fixes", hashes=landed) if landed else ())
        for commit in landed:
            yield {"kind": "commit_landed", "hash": commit}
            if commit in is_security:
                yield {"kind": "fix_landed", "hash": commit, "new_value": "security" if is_security[commit] else None}

    def _ref_moves(self, moves: Sequence[RefEvent]) -> Iterator[_Fields]:
        tags = [each.full_name for each in moves if each.new_hash and each.full_name.startswith("refs/tags/")]
        releases = dict[str, str](self._database.rows(f"{_SQL}.releases", refs=tags) if tags else ())
        for each in moves:
            move = {
                "hash": each.new_hash,
                "ref": each.full_name,
                "old_value": each.old_hash,
                "new_value": each.new_hash,
            }
            yield {"kind": "ref_moved", **move}
            if each.full_name in releases:
                yield {"kind": "released", "release": releases[each.full_name], **move}

    def _state_changes(self, movement: Movement) -> list[StateChange]:
        """Under new rules or settings, only the entities count whose files the movement touched."""
        database, agenda, change = self._database, self._agenda, movement.change
        touched = {"hashes": change.moved, "head_paths": change.head_paths}
        is_made_anew = agenda.stale_derivations or agenda.changed_view_inputs
        if not is_made_anew and not database.value("entities/derived/entity_identity.is_touched", **touched):
            return []
        before = as_states(database.rows(f"{_SQL}.stored_states"))
        replay_states(before, self._salvaged)
        paths = None
        if agenda.changes_rules_for_entities and not self._salvaged:
            moved = movement.commits.landed + movement.commits.left
            paths = set(database.column(f"{_SQL}.paths_of_entities", hashes=moved))
        return list(compare_states(before, as_states(self._store_states()), paths))

    def _store_states(self) -> list[Row]:
        self._database.run(f"{_SQL}.clear_states")
        has_entities = self._database.value(f"{_SQL}.has_entities")  # The other statement takes long to plan.
        return self._database.rows(f"{_SQL}.store_states") if has_entities else []
