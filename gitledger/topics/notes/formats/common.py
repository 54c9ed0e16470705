"""The interface of a fragment format, and the helpers that all formats use.

A fragment is a small file with the release note for one change, which a tool later collects into the changelog.
"""

import logging
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from gitledger.topics.files.changelog_entries import Section, section_of
from gitledger.topics.messages.entry_names import normalise_references, references_in
from gitledger.topics.messages.subjects import declares_breaking
from gitledger.topics.notes.formats.markup import headline_of
from gitledger.topics.notes.records import NoteSection

_log = logging.getLogger(__name__)
# The word BREAKING where it opens a sentence or a tag, or in BREAKING CHANGE, unless it is negated. `declares_breaking`
# covers the conventions of commit messages.
_BREAKING = re.compile(
    r"(?:(?:^|[.\n(\[*] ?)BREAKING\b|(?<!(?i:not a ))(?<!(?i:non)[- ])(?<!(?i:no ))\bBREAKING(?=[- ]CHANGE))"
    r"(?!(?i:[- ]changes?)?\W+(?i:none|no|n/a)\W*$)",
    re.MULTILINE,
)
_DEPRECATES = re.compile(r"(?i)^deprecate[sd]?\b|\b(?:is|are|been|now) deprecated\b")
_REMOVES = re.compile(r"(?i)(?<!be )\b(?:remove[sd]?|drop(?:s|ped)?)\b")

ReadSettings = Callable[[str], str]
"""Returns the text of a file of the project, which is empty if there is none."""


class WrittenEntry(NamedTuple):
    """A line of release notes that the project wrote itself, in a fragment or a changelog."""

    title: str
    """Empty if the entry has no text."""
    section: NoteSection | None
    """None if the entry does not say."""
    path: str
    targets: tuple[str, ...] = ()
    """The pull requests, issues and hashes that the entry refers to."""
    package: str | None = None
    """The package that the entry is for. Only changesets name one, and their section is None for a patch bump."""


class FragmentFormat(Protocol):
    """Reads the fragments of one tool, as one project has configured it."""

    @property
    def folders(self) -> tuple[str, ...]:
        """The folders that hold the fragments, in lower case. Each is matched against the end of a folder's path."""

    def read(self, path: str, text: str) -> list[WrittenEntry] | None:
        """Return the entries of a file in one of those folders. None means that it is no fragment of this tool."""


@lru_cache(maxsize=1 << 12)  # A release repeats the entries of its pre-releases.
def entry_of(text: str, section: NoteSection | None, path: str) -> WrittenEntry:
    """Return the entry for a text in Markdown or reStructuredText.

    A text that says it is breaking gets that section.
    """
    title = headline_of(text)
    if section != "security" and (_BREAKING.search(text) or declares_breaking(title.lower(), text, is_by_a_bot=False)):
        section = "breaking"
    return WrittenEntry(title, section, path, tuple(references_in(normalise_references(text))))


def only_deprecates(title: str) -> bool:
    """Tell whether a title says that something is deprecated, and not yet removed."""
    return bool(_DEPRECATES.search(title)) and not _REMOVES.search(title)


@lru_cache(maxsize=1 << 12)
def section_under(*headings: str) -> NoteSection | None:
    """Return our section for the first heading that we know.

    Upkeep becomes `change`, since the project publishes it.
    """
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
    """Normalise a folder from a settings file, so that it can be compared with paths.

    >>> as_folder("./CHANGES/"), as_folder("docs\\\\next")
    ('changes', 'docs/next')
    """
    return "/".join(part for part in re.split(r"[/\\]", str(setting).lower()) if part not in ("", ".", ".."))
