"""What an entity file says, and how it changes."""

from collections.abc import Mapping
from typing import Literal

from attrs import frozen

EventKind = Literal["created", "renamed", "attributes", "criteria", "resolution", "content", "deleted"]
Action = Literal["checked", "unchecked", "added", "removed"]


@frozen
class Criterion:
    """A line with a checkbox."""

    text: str
    is_checked: bool


@frozen
class Snapshot:
    """One version of an entity file."""

    type: str
    declared_id: str | None
    title: str | None
    attributes: Mapping[str, str]
    criteria: tuple[Criterion, ...]
    resolution: str | None


@frozen
class Unreadable:
    """A version that may be an entity's but cannot be read."""

    reason: str


@frozen
class AttributeChange:
    """An attribute that changed. One side is None if it was added or removed."""

    field: str
    from_value: str | None
    to_value: str | None


@frozen
class CriteriaChange:
    """A criterion that was checked, unchecked, added or removed."""

    text: str
    action: Action


@frozen
class CheckboxChange(CriteriaChange):
    """The same with the state of the box, which `added` and `removed` leave open."""

    is_checked: bool


@frozen
class Edit:
    """One kind of change between two versions: an event, before it has a commit."""

    kind: EventKind
    attribute_changes: tuple[AttributeChange, ...] = ()
    criteria_changes: tuple[CheckboxChange, ...] = ()


@frozen
class Label:
    """What an entity file can be recognised by."""

    path: str
    declared_id: str | None
    title: str | None

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def id(self) -> str:
        return self.declared_id or self.file_name.rpartition(".")[0] or self.file_name


@frozen
class EntityFile:
    """An entity file in some commit. If it cannot be read, the snapshot is the last one that could."""

    path: str
    blob: str
    snapshot: Snapshot
    is_readable: bool = True

    @property
    def label(self) -> Label:
        return Label(self.path, self.snapshot.declared_id, self.snapshot.title)


@frozen
class EntityChange:
    """An entity file before and after a commit. `file` is the later side, or the earlier if deleted."""

    file: EntityFile
    old: EntityFile | None
    is_deleted: bool
    edits: list[Edit]
