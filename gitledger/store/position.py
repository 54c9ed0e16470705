"""How far a ledger has come. The position is stored with the rows, so both are published or neither."""

from collections.abc import Mapping, Sequence

from attrs import Factory, frozen

from gitledger.records import RefEvent
from gitledger.store.database import Database


@frozen
class Position:
    """What the last update saw. The default is the position of a ledger that does not exist yet."""

    git_dir: str = ""
    refs: Mapping[str, str] = Factory(dict)
    inputs: Mapping[str, str] = Factory(dict)
    objects_stamp: str = ""
    missing_objects: Sequence[str] = ()


def read_position(database: Database) -> Position:
    [(git_dir, refs, inputs, objects_stamp, missing_objects)] = database.rows("store.position")
    return Position(git_dir, dict(refs or ()), inputs, objects_stamp, missing_objects or ())


def record_update(database: Database, position: Position, events: Sequence[RefEvent], added: int, removed: int) -> None:
    """Append the update and its ref movements."""
    [update_id] = database.column(
        "store.record_update",
        git_dir=position.git_dir,
        input_names=list(position.inputs),
        input_values=list(position.inputs.values()),
        objects_stamp=position.objects_stamp,
        added=added,
        removed=removed,
    )
    rows = ((update_id, event.full_name, event.kind, event.old_hash, event.new_hash) for event in events)
    database.append("raw.ref_events", rows)
