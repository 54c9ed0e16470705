"""What every format of entries has in common: its interface, and the entry that it gives."""

import logging
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from gitledger.topics.files.changelog_entries import Section, section_of
from gitledger.topics.messages.entry_names import names_in, with_plain_names
from gitledger.topics.messages.subjects import declares_breaking
from gitledger.topics.notes.formats.markup import headline_of
from gitledger.topics.notes.records import NoteSection

_log = logging.getLogger(__name__)
_BREAKING = re.compile(
    r"(?:(?:^|[.\n(\[*] ?)BREAKING\b|(?<!(?i:not a ))(?<!(?i:non)[- ])(?<!(?i:no ))\bBREAKING(?=[- ]CHANGE))"
    r"(?!(?i:[- ]changes?)?\W+(?i:none|no|n/a)\W*$)",
    re.MULTILINE,
)
_DEPRECATES = re.compile(r"(?i)^deprecate[sd]?\b|\b(?:is|are|been|now) deprecated\b")
_REMOVES = re.compile(r"(?i)(?<!be )\b(?:remove[sd]?|drop(?:s|ped)?)\b")

ReadSettings = Callable[[str], str]
"""Returns the text of a file of the project, which is empty if there is none."""


class OwnEntry(NamedTuple):
    """A line of the notes as the project wrote it."""

    title: str
    """Empty if it has no words."""
    section: NoteSection | None
    """None if it leaves that open."""
    path: str
    targets: tuple[str, ...] = ()
    """The numbers and hashes that it names as its change's."""
    package: str | None = None
    """The package that it is for. Only a changeset says so, and one without a section then asks for a patch."""


class FragmentFormat(Protocol):
    """A tool with which each change adds a file of its own, as one project has set that tool up."""

    @property
    def folders(self) -> tuple[str, ...]:
        """How the paths of the folders that have its fragments end, in lower case."""

    def read(self, path: str, text: str) -> list[OwnEntry] | None:
        """Return the entries of a file in one of those folders. None means that it is no fragment of this tool."""


@lru_cache(maxsize=1 << 12)  # A release has its pre-releases' entries again.
def entry_of(text: str, section: NoteSection | None, path: str) -> OwnEntry:
    """Return the entry that a text in Markdown or reStructuredText makes. It may itself say that it is breaking."""
    title = headline_of(text)
    if section != "security" and (_BREAKING.search(text) or declares_breaking(title.lower(), text, is_by_a_bot=False)):
        section = "breaking"
    return OwnEntry(title, section, path, tuple(names_in(with_plain_names(text))))


def only_deprecates(title: str) -> bool:
    """Tell whether a title says that something is deprecated, and not yet removed."""
    return bool(_DEPRECATES.search(title)) and not _REMOVES.search(title)


@lru_cache(maxsize=1 << 12)
def section_under(*headings: str) -> NoteSection | None:
    """Return our section for the first of a project's headings that is known. What a project prints is no upkeep."""
    section: Section | None = next(filter(None, map(section_of, headings)), None)
    return "change" if section == "upkeep" else section


def parse(path: str, text: str, parser: Callable[[str], Any]) -> Any:
    """Return what a parser makes of a file. If that is broken, say so and return None."""
    try:
        return parser(text)
    except (ValueError, RecursionError) as error:
        _log.warning("%s is passed over, since it cannot be read: %s", path, error)
        return None


def as_folder(setting: object) -> str:
    """Return a setting's folder as paths are compared with it.

    >>> as_folder("./CHANGES/"), as_folder("docs\\\\next")
    ('changes', 'docs/next')
    """
    return "/".join(part for part in re.split(r"[/\\]", str(setting).lower()) if part not in ("", ".", ".."))
