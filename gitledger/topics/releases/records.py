"""The answers about releases."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

NoteSection = Literal["breaking", "feature", "fix", "change", "upkeep"]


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
    fixes: list[str] = Factory(list)
    """Those of its commits that the view `fixes` has. A pull request about something else may hold one."""
    confidence: float | None = None
    """The highest confidence among those fixes."""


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
