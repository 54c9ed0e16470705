"""What a review finds. Each list is in its order of importance."""

from datetime import datetime

from attrs import field, frozen

SURE = 0.8
"""A commit with at least this confidence is called a fix. Below it, it is called a probable fix."""


@frozen
class LostCheck:
    """A check that a fix added, and that the change removes or loosens."""

    kind: str
    """`condition`, `bound`, `lock`, `escape`, `error` or `early exit`."""
    change: str
    """`removed` or `loosened`."""
    path: str
    line: int
    """The line number in the base's version of the file."""
    code: str
    """The statement that contains the check."""


@frozen
class Undone:
    """A fix that the change takes back, or a revert whose change it brings back."""

    hash: str
    subject: str
    category: str
    path: str
    """The file in which most of it is undone."""
    line: int | None
    """The line number in the base's version of that file, or None if the whole file is reverted."""
    is_whole: bool
    """False if some of its edits stay."""
    date: datetime
    person: str | None
    body: str
    confidence: float
    """How sure it is that the commit is a fix or a revert."""
    is_security: bool
    issues: list[str]
    tests: list[str]
    """The tests that came with it, by their paths in the base."""
    advisories: list[str]
    share: float
    """About how much of it is undone, from 0.01 to 1."""
    checks: list[LostCheck]


@frozen
class Companion:
    """A file that the change should probably touch too."""

    path: str
    confidence: float
    reason: str


@frozen
class TestToRun:
    """A test file that is relevant to the change."""

    path: str
    reason: str


@frozen
class ChangedFile:
    """A file of the change, with its history through renames."""

    path: str
    change: str
    commit_count: int
    fix_count: int
    recent_fix_count: int
    """The fixes of the year before the base."""
    is_fragile: bool


@frozen
class FixedFunction:
    """A function that the change touches, and that needed fixes before."""

    path: str
    name: str
    fixes: list[dict[str, str]]
    """The `hash` and `subject` of each, newest first."""


@frozen
class Reviewer:
    """Someone who knows the code and is still active."""

    person: str
    reason: str
    last_date: datetime


@frozen
class TiedEntity:
    """A task that the change builds, or a decision behind the code that it touches."""

    entity_key: str | None
    """None for an entity that is not yet in HEAD's history."""
    entity_id: str
    entity_type: str
    title: str | None
    status: str | None
    relation: str
    """`builds` or `behind`."""
    reason: str
    open_criteria: list[str]


@frozen
class Review:
    """What history says about a change."""

    scope: str
    """What was reviewed, in words."""
    base: str | None
    """The commit that the change starts from. None before the first commit."""
    undone: list[Undone]
    companions: list[Companion]
    tests: list[TestToRun]
    files: list[ChangedFile]
    functions: list[FixedFunction]
    reviewers: list[Reviewer]
    entities: list[TiedEntity]
    remarks: list[str]
    """A sentence for each part of the history or the change that could not be read."""
    is_complete: bool = field(init=False)
    """Whether there are no remarks."""

    @is_complete.default
    def _has_no_remarks(self) -> bool:
        return not self.remarks
