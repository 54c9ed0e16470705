"""The answers about releases."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

NoteSection = Literal["security", "breaking", "feature", "fix", "change", "upkeep"]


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
    """The release of an older line that shipped it first, or a copy of it."""
    fixes: list[str] = Factory(list)
    """Those of its commits that the view `fixes` has. A pull request about something else may hold one."""
    confidence: float | None = None
    """The highest confidence among those fixes."""
    advisories: list[str] = Factory(list)
    series: str | None = None
    """The series whose notes it is in. None for a range."""


@frozen
class NextVersion:
    """The version that SemVer implies for what is unreleased, and the change that decides it."""

    version: str
    entry: NoteEntry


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
    left_out_count: int = 0
    """How many more commits the range has, which change only other packages."""
    packages: list["Notes"] = Factory(list)
    """Where several packages have yet to release something, the notes of each. These notes are then their sum."""
    is_unreleased: bool = False
    next_version: NextVersion | None = None
    """Only the unreleased notes of one package have one, if they have news and its versions are SemVer's."""
