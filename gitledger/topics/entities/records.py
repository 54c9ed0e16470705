"""The records that the questions about entities return."""

from datetime import datetime

from attrs import frozen

from gitledger.topics.entities.model import AttributeChange, CriteriaChange, EventKind


@frozen
class HistoryEvent:
    """A row of `entity_timeline`, with the whole commit message."""

    entity_key: str
    entity_id: str
    entity_type: str
    position: int
    hash: str
    date: datetime | None
    author: str | None
    subject: str
    message: str
    path: str
    kind: EventKind
    attribute_changes: list[AttributeChange]
    criteria_changes: list[CriteriaChange]
    archives: bool = False


@frozen
class BoardItem:
    """An entity on the board. `status_since` and the commit that blocked it are known only for the present."""

    entity_key: str
    entity_id: str
    entity_type: str
    title: str | None
    status: str | None
    state: str | None
    path: str
    is_archived: bool
    criteria_count: int
    checked_count: int
    status_since: datetime | None = None
    waits_for: list[str] | None = None
    """The ids of its dependencies that are neither done nor dropped."""
    is_unblocked: bool | None = None
    """Whether its state is still blocked, although all its dependencies are done or dropped."""
    part_count: int = 0
    done_part_count: int = 0
    blocked_in: str | None = None
    """The hash of the commit that blocked it, if it is blocked now."""
    block_message: str | None = None


@frozen
class Progress:
    """How far a milestone, an epic or a spec has come."""

    entity_id: str
    title: str | None
    part_count: int
    done_part_count: int


@frozen
class EntityLink:
    """A link from or to an entity, worded from its side. `title` and `status` are None if the other is unknown."""

    relation: str
    """In words, such as "depends on" or "implemented by"."""
    other_id: str
    title: str | None
    status: str | None


@frozen
class CommitLine:
    """The fields that describe a commit in one line."""

    hash: str
    date: datetime | None
    author: str | None
    subject: str


@frozen
class EntitySummary:
    """The latest version of an entity, with its links and the commits whose messages name it."""

    entity_key: str
    entity_id: str
    entity_type: str
    title: str | None
    status: str | None
    path: str
    is_at_head: bool
    links: list[EntityLink]
    naming_commits: list[CommitLine]
