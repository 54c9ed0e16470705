"""The answers about releases."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from attrs import Factory, frozen

NoteSection = Literal["security", "breaking", "feature", "fix", "change", "upkeep"]


@frozen
class NoteEntry:
    """One line of release notes: an entry that the project wrote, or else a pull request or a commit."""

    section: NoteSection
    feature: str | None
    title: str
    pull_request: str | None
    hashes: list[str]
    issues: list[str]
    tasks: list[str]
    authors: list[str]
    shipped_in: str | None = None
    """The release on an older release line that first shipped this change or a copy of it."""
    fixes: list[str] = Factory(list)
    """The hashes of its commits that are in the view `fixes`. A pull request of another kind may contain a fix."""
    confidence: float | None = None
    """The highest confidence among those fixes."""
    advisories: list[str] = Factory(list)
    series: str | None = None
    """The series whose notes it is in. None for a range."""
    written_in: str | None = None
    """The path of the fragment or changelog that its title and section come from, if the project wrote it."""
    raised_minimum: str | None = None
    """The new minimum version that this change puts in the package's manifest, such as `node >=22`."""


@frozen
class NextVersion:
    """The version that SemVer implies for what is unreleased, and the change that decides it."""

    version: str
    entry: NoteEntry
    is_lower_bound: bool = False
    """Whether an unreadable manifest may hide a breaking change, which would make the version higher."""


@frozen
class Notes:
    """The notes of a release or a range, with the entries in the order of their sections and features."""

    title: str
    date: datetime | None
    commit_count: int
    folder: str | None
    """The folder of the package that the notes are limited to, in a repository that releases several."""
    entries: list[NoteEntry]
    contributors: list[str]
    task_paths: dict[str, str]
    is_cut_off: bool
    """Whether the clone is shallow, so that commits may be missing."""
    left_out_count: int = 0
    """How many more commits the range has, which change only other packages."""
    packages: list["Notes"] = Factory(list)
    """The notes of each package, if several have unreleased changes. The other fields then cover them all."""
    is_unreleased: bool = False
    next_version: NextVersion | None = None
    """Set only for the unreleased notes of a single package that has changes to release and follows SemVer."""
    unreadable_manifests: list[str] = Factory(list)
    """The edited manifests that cannot be parsed, are too large or are not in git. Each may hide a raised minimum."""


class Scope(NamedTuple):
    """The commits that one set of notes covers: a release, a range, or what a series has not released yet.

    Only a release has a date, and a range has no series.
    """

    name: str
    """Empty for what is unreleased."""
    hashes: list[str]
    series: str | None = None
    folder: str | None = None
    date: datetime | None = None
    surroundings: Sequence[str] = ()
    """All commits of the range, those of other packages too. It may be empty if none of those concerns this package."""
    left_out_count: int = 0
    version: str | None = None

    @property
    def all_hashes(self) -> Sequence[str]:
        return self.surroundings or self.hashes

    def oldest_first(self, ages: Mapping[str, int]) -> "Scope":
        """Return the scope with all its hashes in the order of history."""
        return self._replace(surroundings=sorted(self.all_hashes, key=ages.__getitem__))
