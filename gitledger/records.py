"""The records about a ledger as a whole. The answers to a topic's questions are in that topic."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from attrs import field, frozen

Progress = Callable[[int, int], None]
"""A callback that gets how many commits have been read, and how many there are to read."""


@frozen
class RefEvent:
    """A ref that was created, advanced, rewritten or deleted."""

    full_name: str
    kind: str
    old_hash: str | None
    new_hash: str | None

    @property
    def name(self) -> str:
        return short_ref_name(self.full_name)


def short_ref_name(full_name: str) -> str:
    """Return a ref's name as people write it, such as `origin/main`."""
    return re.sub(r"^refs/(heads/|remotes/|tags/)?", "", full_name)


EventKind = Literal[
    "indexed",
    "commit_added",
    "commit_dropped",
    "commit_landed",
    "commit_left",
    "fix_landed",
    "state_changed",
    "released",
    "ref_moved",
]


@frozen
class Event:
    """One thing that an update saw happen. The view `events` says what each kind has in its fields."""

    event_id: int
    observed_at: datetime
    kind: EventKind
    hash: str | None = None
    subject: str | None = None
    ref: str | None = None
    release: str | None = None
    entity_key: str | None = None
    entity_id: str | None = None
    entity_type: str | None = None
    old_value: str | None = None
    new_value: str | None = None


Listener = Callable[[Sequence[Event]], None]
"""A callback that gets an update's events as soon as they are published."""


@frozen
class Forgotten:
    """What `forget` removed."""

    hashes: tuple[str, ...] = ()
    """The unreachable commits whose rows were erased."""
    file_change_count: int = 0
    entity_version_count: int = 0
    event_count: int = 0
    """The events that lost their subject, or the id of their entity."""
    removed_files: tuple[str, ...] = ()
    """The earlier generations, and the files that had been set aside."""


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
    events: tuple[Event, ...] = ()


@frozen
class View:
    """A view, and what its rows are."""

    view: str
    description: str
    key: list[str] = field(factory=list, hash=False)
    """The columns that tell its rows apart."""


class Origin(NamedTuple):
    """Where exported rows come from."""

    stamp: str | None
    """A value that stays the same only while every view does. None if there is no such value."""
    identity: str
    """What tells this source from any other."""
    related_identities: Callable[[], list[str]]
    """Returns further identifiers, such as the root commits, by which a source with the same history is recognised."""


@frozen
class Column:
    """A column of a view."""

    column: str
    type: str
    description: str


@frozen
class Status:
    """Where a ledger is, and what it holds. If nothing has been indexed, the fields that have a default are None."""

    path: str
    is_current: bool | None
    """Whether an update would have nothing to do. None if there is no repository to compare with."""
    is_watched: bool
    watcher_pid: str | None
    size_bytes: int | None = None
    format_version: int | None = None
    updated_at: datetime | None = None
    commit_count: int | None = None
    file_change_count: int | None = None
    ref_count: int | None = None
    entity_count: int | None = None
    problems: dict[str, int] | None = None
    """How many rows of each kind the view `problems` has."""
    layers: list[str] | None = None
    trunk: str | None = None
    """The ref that stands for HEAD. None if the ledger follows the checkout."""


@frozen
class WorkspaceUpdate:
    """What an update did to a workspace's data set."""

    repo_count: int
    written: list[str]
    """The repositories whose views were written."""
    removed: list[str]
    failures: dict[str, str]
    """The cause for each repository that could not be indexed or written."""
    seconds: float


RepoState = Literal["current", "behind", "not indexed", "damaged", "broken", "gone"]


@frozen
class RepoStatus:
    """How one repository of a workspace stands."""

    repo: str
    state: RepoState
    is_current: bool
    commit_count: int | None
    view_count: int
    """How many views have been written from its last update."""
    ledger: str | None
    cause: str | None
    """Why it is broken, or which of its partitions are damaged."""


@frozen
class Check:
    """What a check found, and what it did about that."""

    path: str
    is_sound: bool
    """True if it found no fault, or repaired all."""
    is_compared_with_git: bool
    """False if only the files were verified, for want of a repository or of an intact file."""
    faults: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()


Row = tuple[Any, ...]


@frozen
class Result:
    """Column names, and rows that may be read only once."""

    columns: Sequence[str]
    rows: Iterable[Row]

    def in_memory(self) -> "Result":
        """Return a result whose rows can be read again."""
        return Result(self.columns, list(self.rows))
