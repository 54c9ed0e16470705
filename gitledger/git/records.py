"""What git says about a repository and its commits."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Literal, NamedTuple, Self

from attrs import Factory, frozen

ChangeKind = Literal["added", "modified", "deleted", "renamed", "type_changed"]
SUBMODULE_MODE = "160000"
MOST_TEXT_OF_A_PATCH = 8 << 20
MOST_TEXT_OF_A_COMMIT = 32 << 20
"""Both limits are in bytes. A whole commit is held in memory, and is copied several times on its way to the ledger."""

Description = tuple[object, ...]
Describer = Callable[[str, bytes], Description | None]
"""Summarises a file's hunks, given its path and their text. It runs as git prints, so the text need not be kept."""


class Detail(IntEnum):
    """How much of a commit is read. Each level includes the one before, and costs more."""

    HEADER = 1
    FILES = 2
    PATCHES = 3
    TEXT = 4


@frozen
class RepositoryState:
    """The mutable state that decides what history git shows. It is read once for each update."""

    refs: Mapping[str, str] = Factory(dict)
    replacements: Mapping[str, str] = Factory(dict)
    shallow: frozenset[str] = frozenset()
    mailmap: bytes = b""
    ignore_files: Mapping[str, str | None] = Factory(dict)
    """The text of each file that `blame.ignoreRevsFile` names, or None if it is not there."""
    trunk: str | None = None
    """The full name of the ref whose commit is given as HEAD in `refs`, or None if that is the checked-out commit."""


class ListedCommit(NamedTuple):
    """A commit as `git rev-list` lists it."""

    hash: str
    parents: tuple[str, ...]
    commit_time: int


@frozen
class Patch:
    """The changed lines of one file. A binary file has no counts."""

    additions: int | None
    deletions: int | None
    hunk_headers: str
    """The `@@` lines, each after a newline. DuckDB takes them apart far faster than Python would."""
    description: Description | None = None
    text: bytes | None = None
    """The hunks, with a newline before every line. None if not asked for, if the file is binary, or if too long."""

    @property
    def hunk_count(self) -> int:
        return self.hunk_headers.count("\n")


@frozen
class TreeDifference:
    """A file that differs between two trees. A side on which it is absent has no blob."""

    change: ChangeKind
    old_path: str
    path: str
    old_mode: str
    mode: str
    old_blob: str | None
    blob: str | None

    @property
    def is_submodule(self) -> bool:
        return SUBMODULE_MODE in (self.old_mode, self.mode)


@frozen
class FileChange:
    """A file in a non-merge commit. There is no patch if none was asked for, or a blob is missing."""

    entry: TreeDifference
    patch: Patch | None


@frozen
class MergeChange:
    """A file in which a merge differs from every parent."""

    path: str
    mode: str
    blob: str | None
    parent_blobs: list[str | None]
    own_patch: Patch | None = None


@frozen
class Problem:
    """A part of a commit that could not be read, with the missing objects, if any, that it needs."""

    path: str | None
    kind: str
    detail: str
    missing_objects: tuple[str, ...] = ()

    @classmethod
    def of_missing_blobs(cls, path: str, blobs: list[str]) -> Self:
        return cls(path, "missing_object", f"the repository lacks blob {blobs[-1]}", tuple(blobs))


@frozen
class Header:
    """A commit without its changes. Times are seconds since the epoch, and people are as `decode_person` gives them."""

    hash: str
    tree: str
    parents: list[str]
    author_time: int | None
    utc_offset_minutes: int | None
    author: str
    author_email: str
    commit_time: int | None
    committer: str
    committer_email: str
    subject: str
    wrapped_subject: str | None  # The subject with its original line breaks, if it has several lines.
    body: str
    trailers: list[tuple[str, str]]


@frozen
class Commit:
    """A commit with its changes, which are None if git was not asked or cannot tell them."""

    header: Header
    changes: list[FileChange] | None
    merge_changes: list[MergeChange]
    problems: list[Problem]

    @property
    def is_merge(self) -> bool:
        return len(self.header.parents) > 1

    @property
    def text_size(self) -> int:
        """The bytes of text that its patches hold."""
        return sum(len(change.patch.text or b"") for change in self.changes or () if change.patch)

    @property
    def entries(self) -> list[TreeDifference]:
        return [change.entry for change in self.changes or ()]
