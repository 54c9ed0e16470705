"""A ledger's position: the refs, layers and derivations that its rows reflect.

The position is stored in the same file as the rows, so both are published or neither.
"""

from collections.abc import Mapping, Sequence

from attrs import Factory, astuple, field, frozen

from gitledger import catalog, sqlfiles
from gitledger.records import Update
from gitledger.store.database import Database
from gitledger.store.schema import stored_format

Inputs = Mapping[str, str]
"""The inputs of a layer or derivation, by name. Most values are digests."""


@frozen
class BuiltLayer:
    """A layer as a ledger holds it."""

    version: int
    inputs: Inputs
    is_whole: bool = True
    """Whether the layer covers every reachable commit. This can be False only in a draft."""


@frozen
class Position:
    """The state as of the last update. The defaults describe a ledger that does not exist, or has an older format."""

    refs: Mapping[str, str] = Factory(dict)
    layers: Mapping[str, BuiltLayer] = Factory(dict)
    derivations: Mapping[str, Inputs] = Factory(dict)
    trunk: str | None = None
    ref_patterns: Sequence[str] = ()
    # These only tell the next update where to look. A difference in them alone is no reason for one.
    git_dir: str = field(default="", eq=False)
    objects_stamp: str = field(default="", eq=False)
    missing_objects: Sequence[str] = field(default=(), eq=False)
    # The next update continues these numbers, so it must read them from the very file that it writes to.
    update_id: int = field(default=0, eq=False)
    last_event_id: int | None = field(default=None, eq=False)
    """The id of the last event that the tables reflect, or None if the ledger has had no event yet."""

    @property
    def has_current_definitions(self) -> bool:
        """Whether the ledger has this release's tables and views."""
        return self.derivations.get(catalog.VIEWS, {}).get("sql") == catalog.definitions_digest()


def read_position(database: Database) -> Position:
    """Return a ledger's position."""
    if stored_format(database) < sqlfiles.format_version():
        return Position()
    [(last, git_dir, last_event_id, refs, layers, derivations, missing)] = database.rows("store/position.read")
    update_id, stamp, trunk, patterns = last or (0, "", None, ())
    built = {name: BuiltLayer(*rest) for name, *rest in layers or ()}
    followed = dict(refs or ()), built, dict(derivations or ()), trunk, tuple(patterns or ())
    return Position(*followed, git_dir or "", stamp, missing or (), update_id, last_event_id)


def save_layers(database: Database, layers: Mapping[str, BuiltLayer]) -> None:
    """Replace the record of the layers."""
    database.run("store/position.clear_layers")
    rows = [(name, layer.version, layer.inputs, layer.is_whole) for name, layer in layers.items()]
    database.append("raw.layers", ["name", "version", "inputs", "is_whole"], rows)


def save_derivations(database: Database, derivations: Mapping[str, Inputs]) -> None:
    """Replace the record of what the derived tables and the views were made from."""
    database.run("store/position.clear_derivations")
    database.append("raw.derivations", ["name", "inputs"], list(derivations.items()))


def save_refs(database: Database, refs: Mapping[str, str | None], *, is_indexed: bool = True) -> None:
    """Record the commit of each of some refs. None means that the ref was deleted."""
    if refs:
        database.run("store/position.remove_refs", names=list(refs))
        rows = [(name, commit, is_indexed) for name, commit in refs.items() if commit]
        database.append("raw.refs", ["full_name", "hash", "is_indexed"], rows)


def append_update(database: Database, position: Position, update: Update, *, has_erased_text: bool) -> None:
    """Append an update and its ref movements."""
    database.run(
        "store/position.add_update",
        update_id=position.update_id,
        git_dir=position.git_dir,
        objects_stamp=position.objects_stamp,
        added=update.commits_added,
        removed=update.commits_removed,
        trunk=position.trunk,
        ref_patterns=list(position.ref_patterns),
        last_event_id=position.last_event_id,
        has_erased_text=has_erased_text,
    )
    rows = [(position.update_id, *astuple(event)) for event in update.ref_events]
    database.append("raw.ref_events", ["update_id", "full_name", "kind", "old_hash", "new_hash"], rows)
