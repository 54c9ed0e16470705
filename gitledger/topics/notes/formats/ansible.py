"""Ansible's fragments. Each is a file of YAML, with a list of entries under keys such as `bugfixes`."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitledger.topics.files.changelog_names import ANSIBLES_FOLDER
from gitledger.topics.notes.formats.common import ReadSettings, WrittenEntry, as_folder, entry_of, parse, section_under
from gitledger.topics.notes.records import NoteSection
from gitledger.topics.releases.trees import list_at, load_yaml, table_at, value_at

SETTINGS_FILES = ("changelogs/config.yaml", "changelogs/config.yml")
_STANDARD_KEYS: dict[str, NoteSection] = {
    "security_fixes": "security",
    **dict.fromkeys(("breaking_changes", "removed_features"), "breaking"),
    **dict.fromkeys(("major_changes", "minor_changes"), "feature"),  # A "major change" is large, but not breaking.
    "bugfixes": "fix",
    **dict.fromkeys(("deprecated_features", "known_issues"), "change"),
    "trivial": "upkeep",
}


class Ansible(NamedTuple):
    """A project's folder of fragments, and the section for each of its keys."""

    folders: tuple[str, ...]
    sections: Mapping[str, NoteSection]

    def read(self, path: str, text: str) -> list[WrittenEntry] | None:
        """Return an entry for each text in a list. This skips the release summary and the records of new plugins."""
        if not path.lower().endswith((".yml", ".yaml")) or posixpath.basename(path).startswith("."):
            return None
        tree = table_at(parse(path, text, load_yaml))
        return [
            entry_of(item, self.sections.get(key.lower()) or section_under(key.replace("_", " ")), path)
            for key in tree
            for item in list_at(tree, key)
            if isinstance(item, str)
        ]


def set_up(read: ReadSettings) -> Iterator[Ansible]:
    """Yield the reader, with the folder and the sections from the project's settings."""
    settings = next((parse(name, text, load_yaml) for name in SETTINGS_FILES if (text := read(name))), None)
    folder = value_at(settings, "notesdir")
    pairs = (each for each in list_at(settings, "sections") if isinstance(each, list) and len(each) == 2)
    configured = {
        str(key).lower(): section_under(str(name), str(key).replace("_", " ")) or "change" for key, name in pairs
    }
    trivial: dict[str, NoteSection] = {str(value_at(settings, "trivial_section_name")).lower(): "upkeep"}
    yield Ansible(
        (as_folder(f"changelogs/{folder}") if folder else ANSIBLES_FOLDER,), configured | _STANDARD_KEYS | trivial
    )
