"""Finds the fragments that the commits of a range add, and reads each in the format of its tool."""

import posixpath
import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from attrs import frozen

from gitledger.topics.notes.formats import ansible, changesets, scriv, towncrier
from gitledger.topics.notes.formats.common import FragmentFormat, WrittenEntry
from gitledger.topics.notes.project_files import ProjectFiles

# Towncrier and scriv may share a folder, and only towncrier's names tell them apart.
_TOOLS = (towncrier, scriv, changesets, ansible)
_SYMBOLIC_LINK = re.compile(r"(?:\./)?[\w+-]+(?:\.[\w-]+)+")
SETTINGS_FILES = sorted({name for tool in _TOOLS for name in tool.SETTINGS_FILES})


class BlobChange(NamedTuple):
    """What a commit does to a file that may be a fragment or a manifest."""

    hash: str
    path: str
    old_path: str | None
    blob: str | None
    old_blob: str | None
    added_notes: str | None


class Fragment(NamedTuple):
    """A fragment's entries as they were last worded, with the commits that added and deleted it."""

    entries: list[WrittenEntry]
    added_by: str
    deleted_by: str | None


@frozen(eq=False)
class Formats:
    """The readers of all tools under one version of the settings. The first that recognises a file reads it."""

    tools: Sequence[FragmentFormat]


class FragmentReader:
    """Reads each version of a tool's settings and of a fragment once, however many releases ask for it."""

    def __init__(self, files: ProjectFiles, known_settings: Container[str]) -> None:
        self._files, self._known_settings = files, known_settings
        self._formats: dict[tuple[str, ...], Formats] = {}
        self._entries = cache(self._read)

    def formats_at(self, commit: str, folder: str | None) -> Formats:
        """Return the readers under a commit's settings. A package's own settings take precedence over the root's."""

        def read(name: str) -> str:
            paths = (each for each in (posixpath.join(folder or "", name), name) if each in self._known_settings)
            texts = [text for path in dict.fromkeys(paths) if (text := self._files.text(f"{commit}:{path}"))]
            return next((text for text in texts if "towncrier" in text or "scriv" in text), "".join(texts[:1]))

        settings = {name: read(name) for name in SETTINGS_FILES}
        if (key := tuple(settings.values())) not in self._formats:
            self._formats[key] = Formats([each for tool in _TOOLS for each in tool.set_up(settings.__getitem__)])
        return self._formats[key]

    def fragments(self, formats: Formats, edits: Iterable[BlobChange]) -> list[Fragment]:
        """Return the fragments that the edits add, following later rewordings and renames.

        Edits must come oldest first.
        """
        histories: list[list[BlobChange]] = []
        by_path: dict[str, list[BlobChange]] = {}
        for edit in edits:
            if not edit.old_blob:
                histories.append(history := [edit])
            else:
                (history := by_path.pop(edit.old_path or edit.path, [])).append(edit)
            by_path[edit.path] = history
        found = []
        for history in histories:
            last = next(edit for edit in reversed(history) if edit.blob)
            if entries := self._entries(formats, last):
                found.append(Fragment(entries, history[0].hash, None if history[-1].blob else history[-1].hash))
        return found

    def _read(self, formats: Formats, edit: BlobChange) -> list[WrittenEntry] | None:
        folder = f"/{posixpath.dirname(edit.path).lower()}"
        possible = (each for each in formats.tools if any(folder.endswith(f"/{own}") for own in each.folders))
        readings = (each.read(edit.path, self._text(edit)) for each in possible)
        return next((entries for entries in readings if entries is not None), None)

    def _text(self, edit: BlobChange) -> str:
        """Return a file's text from git, or else from the ledger, which stores the lines of most fragments."""
        text = self._files.text(edit.blob or "") or edit.added_notes or ""
        if not _SYMBOLIC_LINK.fullmatch(text):
            return text
        # The fragments for two issues are often one file and a symbolic link to it.
        return self._files.text(f"{edit.hash}:{posixpath.dirname(edit.path)}/{text.removeprefix('./')}") or ""
