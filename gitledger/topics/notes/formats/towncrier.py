"""Towncrier's fragments. The name of `newsfragments/12.bugfix.rst` has its issue and its type."""

import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gitledger.topics.files.changelog_entries import without_comments
from gitledger.topics.files.changelog_names import TOWNCRIERS_FOLDERS, is_surely_a_fragment
from gitledger.topics.notes.formats.common import (
    ReadSettings,
    WrittenEntry,
    as_folder,
    entry_of,
    only_deprecates,
    parse,
    section_under,
)
from gitledger.topics.notes.records import NoteSection
from gitledger.topics.releases.trees import list_at, table_at

SETTINGS_FILES = ("towncrier.toml", "pyproject.toml")
_DEFAULT_TYPES: dict[str, NoteSection | None] = {
    "feature": "feature",
    "bugfix": "fix",
    "doc": "change",
    "removal": "breaking",
    "misc": "upkeep",
}


class Towncrier(NamedTuple):
    """Reads a project's fragments. If `types` is None, any word that we know as a heading counts as a type."""

    folders: tuple[str, ...] = TOWNCRIERS_FOLDERS
    types: Mapping[str, NoteSection | None] | None = None

    def read(self, path: str, text: str) -> list[WrittenEntry] | None:
        """Return a fragment's only entry.

        Its type is the last dot-separated part of the file name that is a known type.
        """
        issue, *parts = posixpath.basename(path).lower().split(".")
        types = self.types or _known_types(path, parts)
        if not issue or not (kind := next((part for part in reversed(parts) if part in types), None)):
            return None
        own_issue = [f"#{issue.lstrip('0')}"] if issue.isdecimal() else []
        entry = entry_of(without_comments(text), types[kind], path)
        if kind == "removal" and only_deprecates(entry.title):  # Towncrier uses this type for deprecations too.
            entry = entry_of(without_comments(text), "change", path)
        return [entry._replace(targets=tuple(own_issue))]


def set_up(read: ReadSettings) -> Iterator[Towncrier]:
    """Yield a reader for the project's settings, if it has any, and then one for towncrier's usual setup."""
    for name in SETTINGS_FILES:
        tree = parse(name, text, tomllib.loads) if "towncrier" in (text := read(name)) else None
        if "towncrier" in table_at(tree, "tool"):
            settings = table_at(tree, "tool", "towncrier")
            yield Towncrier(_folders(settings), _types(settings) or _DEFAULT_TYPES)
            break
    yield Towncrier()


def _folders(settings: dict[str, Any]) -> tuple[str, ...]:
    if not (directory := as_folder(settings.get("directory", ""))):
        return ("newsfragments",)
    sections = (each.get("path", "") for each in list_at(settings, "section") if isinstance(each, dict))
    return tuple({as_folder(f"{directory}/{section}") for section in ("", *sections)})


def _types(settings: dict[str, Any]) -> dict[str, NoteSection | None]:
    """Return the section of each configured type, going by its heading before its name.

    They may be a list or a table.
    """
    tables = (each for each in list_at(settings, "type") if isinstance(each, dict))
    listed = {str(each.get("directory") or each.get("name")): each for each in tables}
    tabled = {kind: table_at(settings, "fragment", kind) for kind in table_at(settings, "fragment")}
    return {
        kind.lower(): "upkeep"
        if details.get("showcontent") is False
        else section_under(str(details.get("name", "")), kind) or "change"
        for kind, details in (listed | tabled).items()
    }


def _known_types(path: str, parts: list[str]) -> Mapping[str, NoteSection | None]:
    if not is_surely_a_fragment(path):
        return {}
    return (
        {part: section for part in parts if (section := section_under(part))} | _DEFAULT_TYPES | {"trivial": "upkeep"}
    )
