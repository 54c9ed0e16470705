"""Changesets. The front matter of `.changeset/a.md` has a bump for each package, and the summary follows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitledger.topics.files.changelog_entries import section_of, without_comments
from gitledger.topics.files.changelog_names import CHANGESETS_FOLDER
from gitledger.topics.notes.formats.common import ReadSettings, WrittenEntry, entry_of
from gitledger.topics.notes.records import NoteSection

SETTINGS_FILES = ()
_BUMP = r"""["']?([^\s"':]+)["']?[ \t]*:[ \t]*["']?(major|minor|patch|none)["']?[ \t]*(?:\#.*)?$"""
_FRONT_MATTER = re.compile(rf"(?im)\s*+(?:---[ \t]*$(?s:.*?)^[ \t]*---|(?:{_BUMP}\s*+)*+)")
_BUMPS = re.compile(rf"(?im)^[ \t]*{_BUMP}")
_SECTIONS: dict[str, NoteSection | None] = {"major": "breaking", "minor": "feature", "patch": None, "none": "upkeep"}
# These lines tell the tool whom and what to credit.
_CREDIT = re.compile(
    r"(?im)^[ \t]*(?:(?:pr|pull(?: request)?):[ \t]*#?(\d+)|commit:[ \t]*(\w+)|(?:author|user): *\S+)\s*?$"
)
_OPENING_HEADING = re.compile(r"\s*#+ +(.+)")


class Changesets(NamedTuple):
    """Reads changesets. The tool has no setting for its folder or its types."""

    folders: tuple[str, ...] = (CHANGESETS_FOLDER, f"{CHANGESETS_FOLDER}/pre")

    def read(self, path: str, text: str) -> list[WrittenEntry] | None:
        """Return the summary once for each package."""
        text = without_comments(text)
        if not path.lower().endswith(".md") or not (front := _FRONT_MATTER.match(text)):
            return None
        summary = text[front.end() :]
        targets = tuple(f"#{number}" if number else commit for number, commit in _CREDIT.findall(summary))
        summary = _CREDIT.sub("", summary)
        if heading := _OPENING_HEADING.match(summary):  # A heading such as "New Features" does not describe the change.
            is_stock = section_of(heading[1]) and len(heading[1].split()) <= 2
            summary = summary[heading.end() :] if is_stock else f"{heading[1]}\n{summary[heading.end() :]}"
        entry = entry_of(summary, None, path)._replace(targets=tuple(filter(None, targets)))
        return [
            entry._replace(package=package, section=entry.section or _SECTIONS[bump.lower()])
            for package, bump in _BUMPS.findall(front[0])
        ]


def set_up(_read: ReadSettings) -> Iterator[Changesets]:
    """Yield the reader, which needs no settings."""
    yield Changesets()
