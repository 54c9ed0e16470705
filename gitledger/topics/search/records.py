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
class StringCommit:
    """A commit that changed how often a string occurs."""

    hash: str
    date: datetime | None
    person: str | None
    subject: str
    category: str
    pull_request: str | None
    release: str | None
    """The first that brings it."""
    change: Literal["added", "removed", "moved"]
    """What its files amount to."""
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
    """What a search found. Each list has the best first, or for a string, the newest."""

    commits: list[FoundCommit] | list[StringCommit] = Factory(list)
    files: list[FoundFile] = Factory(list)
    tests: list[FoundFile] = Factory(list)
    """The tests that the similar commits changed."""
    entities: list[FoundEntity] = Factory(list)
    remarks: list[str] = Factory(list)
    range: str | None = None
    """`A..B`, if the text says that the release A works and B does not. Its commits then come first."""
