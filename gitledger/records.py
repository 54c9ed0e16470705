"""The values that the library returns. Their fields have the names of the views' columns."""

import re
from collections.abc import Callable
from datetime import datetime

from attrs import frozen

from gitledger.entities.model import AttributeChange, CriteriaChange, EventKind

Progress = Callable[[int, int], None]
"""Hears how many commits have been read, and how many there are to read."""


@frozen
class RefEvent:
    """A ref that was created, advanced, rewritten or deleted."""

    full_name: str
    kind: str
    old_hash: str | None
    new_hash: str | None

    @property
    def name(self) -> str:
        return re.sub(r"^refs/(heads/|remotes/|tags/)?", "", self.full_name)


@frozen
class Update:
    """What an update did to the views."""

    commits_added: int = 0
    commits_removed: int = 0
    refs_moved: int = 0
    seconds: float = 0
    ref_events: tuple[RefEvent, ...] = ()
    is_published: bool = False
    """False if there was nothing to do."""
    objects_missing: int = 0
    """How many objects this update found the repository to lack."""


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


@frozen
class FixCandidate:
    """A row of `fixes`."""

    hash: str
    parent_hash: str | None
    date: datetime | None
    subject: str
    author: str | None
    author_email: str | None
    files: list[str] | None
    test_files: list[str] | None
    doc_files: list[str] | None
    hunk_count: int | None
    additions: int | None
    deletions: int | None
    adds_test: bool | None
    reason: str
    confidence: float
    duplicate_of: str | None
    on_head: bool
