"""What an entity file says, and how it changes."""

from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

EventKind = Literal["created", "renamed", "attributes", "criteria", "resolution", "content", "deleted"]
Action = Literal["checked", "unchecked", "added", "removed"]
Relation = Literal["depends_on", "blocks", "part_of", "implements", "supersedes", "superseded_by", "mentions"]


@frozen
class Criterion:
    """A line with a checkbox."""

    text: str
    is_checked: bool


@frozen
class Link:
    """A reference from an attribute or a heading to another entity. `target` is as written, and not yet resolved."""

    relation: Relation
    field: str
    target: str


@frozen
class Snapshot:
    """The parsed content of one version of a document or a record."""

    type: str
    declared_id: str | None
    title: str | None
    attributes: Mapping[str, str]
    criteria: tuple[Criterion, ...]
    resolution: str | None
    links: tuple[Link, ...] = ()
    is_declared: bool = field(default=True, eq=False)
    """True if the file or the settings declare it an entity. False if it was recognised by its path and content."""


@frozen
class Unreadable:
    """A version of a file that seems to hold an entity but cannot be parsed."""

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
    """A change to a criterion that also says whether its box is ticked, which `added` and `removed` do not."""

    is_checked: bool


@frozen
class EntityDifference:
    """One kind of change between two versions of an entity. Together with its commit, it makes an event."""

    kind: EventKind
    attribute_changes: tuple[AttributeChange, ...] = ()
    criteria_changes: tuple[CheckboxChange, ...] = ()
