"""Which entities changed their state at HEAD in an update."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from gitledger.records import Event, Row


class EntityState(NamedTuple):
    """An entity that HEAD has, and whose state is known."""

    entity_key: str
    entity_id: str | None
    entity_type: str | None
    state: str
    paths: Sequence[str]


States = dict[str, EntityState]
"""The states of entities, by entity key."""


class StateChange(NamedTuple):
    """An entity whose state changed. Its fields are named as in the event `state_changed`."""

    entity_key: str
    entity_id: str | None
    entity_type: str | None
    old_value: str | None
    new_value: str | None


def as_states(rows: Iterable[Row]) -> States:
    """Return the rows of `raw.entity_states` by key."""
    return {row[0]: EntityState(*row) for row in rows}


def compare_states(before: States, after: States, paths: Collection[str] | None) -> Iterator[StateChange]:
    """Yield each entity whose state differs. If `paths` is given, only entities with a file among them count.

    Removed entities come first. If an id passes from one entity to another, a consumer that tracks ids then ends up
    with the one that exists.
    """
    in_order = sorted(
        (before | after).values(), key=lambda each: (each.entity_key in after, each.entity_id or "", each)
    )
    for entity in in_order:
        old, new = before.get(entity.entity_key), after.get(entity.entity_key)
        old_state, new_state = old.state if old else None, new.state if new else None
        own_paths = {*entity.paths, *(old.paths if old else ())}
        if old_state != new_state and (paths is None or not own_paths.isdisjoint(paths)):
            yield StateChange(entity.entity_key, entity.entity_id, entity.entity_type, old_state, new_state)


def replay_states(states: States, events: Iterable[Event]) -> None:
    """Update the states in place, as the events say. Events carry no paths, so the new states have none."""
    for event in events:
        if event.entity_key and event.new_value:
            names = event.entity_key, event.entity_id, event.entity_type
            states[event.entity_key] = EntityState(*names, event.new_value, ())
        elif event.entity_key:
            states.pop(event.entity_key, None)
