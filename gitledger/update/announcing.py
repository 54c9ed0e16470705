"""Turning what an update did into events. They are appended in the same transaction as the derived rows."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from attrs import evolve, fields_dict

from gitledger.git.repository import is_indexed
from gitledger.records import Event, RefEvent
from gitledger.store.database import Database
from gitledger.store.feed import events_after
from gitledger.topics.events.commits import CommitMoves, Standing, reached_among, read_standing, replay_commits
from gitledger.topics.events.states import StateChange, States, as_states, compare_states, replay_states
from gitledger.update.agenda import Agenda
from gitledger.update.movement import Movement

_SQL = "events/observing"
_Fields = dict[str, Any]
"""Those fields of an event that its kind has."""


class Announcer:
    """Makes the events of one update. It must be created before that update changes the derived tables."""

    def __init__(self, database: Database, agenda: Agenda) -> None:
        self._database = database
        self._agenda = agenda
        # After a repair, the ledger has salvaged events that its tables do not reflect yet. Followers may have seen
        # those events, so the new ones must continue from them.
        self._salvaged: list[Event] = []
        self._last_id = agenda.recorded.last_event_id or 0
        if agenda.remakes_history:
            self._salvaged = events_after(database, self._last_id)
        has_no_gap = all(
            event.event_id == expected and event.kind != "indexed"
            for event, expected in zip(self._salvaged, count(self._last_id + 1))
        )
        self._can_continue_events = agenda.recorded.last_event_id is not None and has_no_gap

    def standing_as_announced(self) -> Standing:
        """Return the commits as a follower of the events knows them: the stored ones, after any salvaged events."""
        replay_commits(standing := read_standing(self._database), self._salvaged)
        return standing

    def announce(self, movement: Movement, update_id: int) -> int:
        """Append the events, and return the last id. If earlier events are missing, only `indexed` is appended."""
        if self._can_continue_events:
            found = list(self._events_of(self._without_effects_of_refs_setting(movement)))
        else:
            self._update_stored_states(movement)
            found = [{"kind": "indexed", "hash": self._agenda.wanted.refs.get("HEAD")}]
        last_id = self._salvaged[-1].event_id if self._salvaged else self._last_id
        if found:
            hashes = list({each["hash"] for each in found} - {None})
            subjects = dict[str, str](self._database.rows(f"{_SQL}.subjects", hashes=hashes))
            shared = {"update_id": update_id, "observed_at": self._database.value(f"{_SQL}.now")}
            columns = ["update_id", *fields_dict(Event)]
            complete_events = (
                {"event_id": event_id, "subject": subjects.get(each["hash"]), **shared, **each}
                for event_id, each in enumerate(found, last_id + 1)
            )
            self._database.append("raw.events", columns, [tuple(map(each.get, columns)) for each in complete_events])
        return last_id + len(found)

    def _without_effects_of_refs_setting(self, movement: Movement) -> Movement:
        """If the setting `refs` has changed, leave out the refs and commits that only that change brings or removes."""
        old_patterns, commits = self._agenda.recorded.ref_patterns, movement.commits
        if old_patterns == self._agenda.wanted.ref_patterns:
            return movement
        refs = [each for each in movement.refs if is_indexed(each.full_name, old_patterns)]
        parents = dict[str, list[str]](self._database.rows(f"{_SQL}.parents", hashes=commits.added + commits.dropped))
        added = reached_among(commits.added[::-1], parents, (each.new_hash for each in refs))[::-1]
        dropped = reached_among(commits.dropped, parents, (each.old_hash for each in refs))
        seen_before = [each for each in movement.refs if each.old_hash or is_indexed(each.full_name, old_patterns)]
        return evolve(movement, refs=seen_before, commits=evolve(commits, added=added, dropped=dropped))

    def _events_of(self, movement: Movement) -> Iterator[_Fields]:
        """Yield the events in order: removals, additions, and then the states and refs that depend on them."""
        commits = movement.commits
        yield from ({"kind": "commit_left", "hash": commit} for commit in commits.left)
        yield from ({"kind": "commit_dropped", "hash": commit} for commit in commits.dropped)
        yield from ({"kind": "commit_added", "hash": commit} for commit in commits.added)
        yield from self._landing_events(commits.landed)
        if changes := self._state_changes(movement):
            setters = self._commits_that_set_states(changes, commits)
            for change in changes:
                yield {"kind": "state_changed", "hash": setters.get(change.entity_key), **change._asdict()}
        yield from self._ref_events(movement.refs)

    def _commits_that_set_states(self, changes: Sequence[StateChange], commits: CommitMoves) -> dict[str, str]:
        """Return the commit that changed each entity's state. If a single commit landed, the slow query is skipped."""
        if len(commits.landed) == 1 and not commits.left:
            return {change.entity_key: commits.landed[0] for change in changes}
        return dict(self._database.rows(f"{_SQL}.state_setters", hashes=commits.landed) if commits.landed else ())

    def _landing_events(self, landed: list[str]) -> Iterator[_Fields]:
        is_security = dict[str, bool](self._database.rows(f"{_SQL}.fixes", hashes=landed) if landed else ())
        for commit in landed:
            yield {"kind": "commit_landed", "hash": commit}
            if commit in is_security:
                yield {"kind": "fix_landed", "hash": commit, "new_value": "security" if is_security[commit] else None}

    def _ref_events(self, moves: Sequence[RefEvent]) -> Iterator[_Fields]:
        tags = [each.full_name for each in moves if each.new_hash and each.full_name.startswith("refs/tags/")]
        releases = dict[str, str](self._database.rows(f"{_SQL}.releases", refs=tags) if tags else ())
        fields = {each.full_name: _fields_of_a_move(each) for each in moves}
        yield from ({"kind": "ref_moved", **move} for move in fields.values())
        yield from ({"kind": "released", "release": releases[tag], **fields[tag]} for tag in tags if tag in releases)

    def _state_changes(self, movement: Movement) -> list[StateChange]:
        """Return the entities whose state changed.

        If the rules or settings changed too, an entity counts only if a commit that landed or left touched its file.
        """
        before, after = self._update_stored_states(movement)
        replay_states(before, self._salvaged)
        paths = None
        if (before or after) and self._agenda.changes_rules_for_entities and not self._salvaged:
            moved = movement.commits.landed + movement.commits.left
            paths = set(self._database.column(f"{_SQL}.paths_of_entities", hashes=moved))
        return list(compare_states(before, after, paths))

    def _update_stored_states(self, movement: Movement) -> tuple[States, States]:
        """Bring the stored states up to date. Return those that may have changed, before and after."""
        database, agenda = self._database, self._agenda
        touched = {"hashes": movement.change.moved, "head_paths": movement.change.head_paths}
        is_made_anew = agenda.is_first or agenda.stale_derivations or agenda.changed_view_inputs
        if not database.value(f"{_SQL}.has_entities") or not (
            is_made_anew or database.value("entities/derived/entity_identity.is_touched", **touched)
        ):
            return {}, {}
        salvaged = [each.entity_key for each in self._salvaged if each.entity_key]
        renewed = database.keep(f"{_SQL}.renewed_states", others=salvaged)
        before = as_states(database.rows(f"{_SQL}.take_old_states", renewed=renewed))
        return before, as_states(database.rows(f"{_SQL}.store_new_states", renewed=renewed))


def _fields_of_a_move(move: RefEvent) -> _Fields:
    return {"hash": move.new_hash, "ref": move.full_name, "old_value": move.old_hash, "new_value": move.new_hash}
