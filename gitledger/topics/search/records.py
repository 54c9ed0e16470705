"""The answer of `search`."""

from datetime import datetime
from typing import Literal, Self

from attrs import Factory, frozen


@frozen
class StringChange:
    """A file in which a commit changed how often a string occurs."""

    path: str
    change: Literal["added", "removed"]
    old_count: int
    new_count: int

    @classmethod
    def of(cls, path: str, old_count: int, new_count: int) -> Self:
        return cls(path, "added" if new_count > old_count else "removed", old_count, new_count)


@frozen
class FoundCommit:
    """A commit whose message matches a text."""

    hash: str
    date: datetime | None
    person: str | None
    subject: str
    category: str
    pull_request: str | None
    score: float


@frozen
class ChangedLine:
    """A row of `diff_lines`."""

    side: Literal["added", "removed"]
    line_number: int
    text: str


@frozen
class MatchingFile:
    """A file in which a commit adds or removes lines that match a regular expression."""

    path: str
    lines: list[ChangedLine]
    """The first few matching lines. Empty if the match was found by git, which does not report the lines."""
    match_count: int | None
    """How many lines match. None if the count is unknown, because some lines could be decided only by git."""


@frozen
class _ReleasedCommit:
    hash: str
    date: datetime | None
    person: str | None
    subject: str
    category: str
    pull_request: str | None
    release: str | None
    """The first release that contains the commit."""


@frozen
class MatchingCommit(_ReleasedCommit):
    """A commit whose changed lines match a regular expression."""

    files: list[MatchingFile]


@frozen
class StringCommit(_ReleasedCommit):
    """A commit that changed how often a string occurs."""

    change: Literal["added", "removed", "moved"]
    """Whether the count over all its files rose, fell, or stayed the same because the string only moved."""
    files: list[StringChange]


@frozen
class FoundFile:
    """A file at HEAD, and why to look there."""

    path: str
    reason: str


@frozen
class FoundEntity:
    """An entity at HEAD that matches a text."""

    entity_key: str
    entity_id: str
    entity_type: str
    title: str | None
    status: str | None


@frozen
class Search:
    """What a search found. Each list has the best first, or for a string or a regular expression, the newest."""

    commits: list[FoundCommit] | list[StringCommit] | list[MatchingCommit] = Factory(list)
    files: list[FoundFile] = Factory(list)
    tests: list[FoundFile] = Factory(list)
    """The tests that the similar commits changed."""
    entities: list[FoundEntity] = Factory(list)
    remarks: list[str] = Factory(list)
    range: str | None = None
    """`A..B`, if the text says that the release A works and B does not. Its commits then come first."""
