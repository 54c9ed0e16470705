"""The values that the library returns. Their fields have the names of the views' columns."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

from attrs import field, frozen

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
    fix_key: str | None = field(default=None, kw_only=True)


@frozen
class PatchedFix(FixCandidate):
    """A fix with two patches that each apply to its parent. Both are None if git cannot tell its changes."""

    patch: str | None
    test_patch: str | None


@frozen
class EntitySummary:
    """An entity as it last was."""

    entity_key: str
    entity_id: str
    entity_type: str
    title: str | None
    status: str | None
    path: str
    is_at_head: bool


@frozen
class EntityLink:
    """A link from or to an entity, as that entity sees it. The other's title and status are None if it is unknown."""

    relation: str
    """In words, such as "depends on" or "implemented by"."""
    other_id: str
    title: str | None
    status: str | None


@frozen
class BoardItem:
    """An entity on the board. `status_since` is known only for the present."""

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
    """The ids of what it depends on and is neither done nor dropped."""
    is_unblocked: bool | None = None
    """Whether it is blocked, although all that it depends on is over."""


@frozen
class CommitLine:
    """What one line says about a commit."""

    hash: str
    date: datetime | None
    author: str | None
    subject: str


@frozen
class Feature:
    """A row of `features`."""

    feature: str
    commit_count: int
    fix_count: int
    author_count: int
    file_prefixes: list[str]
    first_date: datetime | None
    last_date: datetime | None


@frozen
class FeatureCommit:
    """A row of `feature_commits`."""

    hash: str
    date: datetime | None
    author: str | None
    subject: str
    body: str
    conventional_type: str | None
    scope: str | None
    changed_files: list[str]
    file_prefixes: list[str]
    feature: str
    grouped_by: str


@frozen
class View:
    """A view, and what its rows are."""

    view: str
    description: str


@frozen
class Column:
    """A column of a view."""

    column: str
    type: str
    description: str


@frozen
class Status:
    """Where a ledger is, and what it holds. All from the size on is None if nothing has been indexed."""

    path: str
    is_current: bool | None
    """None if there is no repository to compare with."""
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


RepoState = Literal["current", "behind", "not indexed", "broken", "gone"]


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
    """Why it is broken."""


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


NoteSection = Literal["breaking", "feature", "fix", "change", "upkeep"]
ThingKind = Literal["commit", "file", "folder", "entity", "feature", "release"]


@frozen
class NoteEntry:
    """One line of release notes: a pull request, or a commit that has none."""

    section: NoteSection
    feature: str | None
    title: str
    pull_request: str | None
    hashes: list[str]
    issues: list[str]
    tasks: list[str]
    authors: list[str]
    shipped_in: str | None = None
    """The earlier release that already had a copy of it, as a backport does."""


@frozen
class Notes:
    """The notes of a release or a range, with the entries in the order of their sections and features."""

    title: str
    date: datetime | None
    commit_count: int
    folder: str | None
    """The package that they keep to, in a repository that releases several."""
    entries: list[NoteEntry]
    contributors: list[str]
    task_paths: dict[str, str]
    is_cut_off: bool
    """Whether the clone is shallow, so that commits may be missing."""


@frozen
class Explanation:
    """What the ledger knows about one thing."""

    kind: ThingKind
    name: str
    facts: dict[str, Any]
    parts: dict[str, list[dict[str, Any]]]
    """The first rows of each list, such as `fixes` or `owners`."""
    totals: dict[str, int]
    """How many rows each list has in all."""
    other_matches: list[str]
    """What else the name stands for, each as `kind:name`."""
    remarks: list[str]
