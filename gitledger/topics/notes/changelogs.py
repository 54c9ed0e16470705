"""What a commit says of itself in a changelog, a changeset or a news fragment."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple, get_args

from gitledger.topics.files.changelog_names import is_fragment
from gitledger.topics.notes.records import NoteSection

# The first whose words a heading has counts.
_HEADINGS: dict[NoteSection, re.Pattern[str]] = {
    "security": re.compile(r"(?i)\bsecurity\b"),
    "breaking": re.compile(r"(?i)(?<!non-)\bbreaking\b|\bincompatib|\bremov(?:ed|als?)\b|^major\b"),
    "fix": re.compile(r"(?i)\b(?:bug ?)?fix(?:e[ds])?\b|\bbugs?\b"),
    "feature": re.compile(r"(?i)\b(?:add(?:ed|itions)|feat(?:ures?)?|new)\b|^minor$"),
    "upkeep": re.compile(r"(?i)\b(?:doc(?:s|umentation)?|trivial|contrib|internal|misc|packaging|tests?)\b"),
    "change": re.compile(r"(?i)^changed\b|\b(?:deprecat\w+|improve\w+|performance)\b"),
}
_BULLET = re.compile(r"\s{0,3}[-*+o] +(?=\S)")
_HEADING = re.compile(r"(?:#+|=+) +(.+)|\*\*([^*]+)\*\*:?|(\w[\w ]{0,30}):")
_UNDERLINE = re.compile(r"([-=~^])\1{2,}")
_BUMP = re.compile(r"""(?m)^\s*["']?([^\s"':]+)["']?: *["']?(major|minor|patch)\b""")
_SECTIONS_OF_BUMPS: dict[str, NoteSection] = {"major": "breaking", "minor": "feature"}
_REFERENCE = re.compile(r"\s*(?:\(?:(?:issue|pr|gh\w*|user):`[^`]*`\)?,?|\((?:\[?#\d|`#\d)[^ ]*(?: <[^>]*>`_+)?\))")
_MOST_ENTRIES = 3
"""A commit that adds more is writing the notes of a release, and not its own."""


class OwnEntry(NamedTuple):
    """A commit's own line in the notes, and the heading that it chose, if that is a known one."""

    text: str
    section: NoteSection | None
    package: str | None = None
    """The package that it is for. Only a changeset says so."""


def gravest(entries: Iterable[OwnEntry]) -> OwnEntry | None:
    """Return the entry whose heading comes first in the notes."""
    return min(entries, key=lambda entry: get_args(NoteSection).index(entry.section or "change"), default=None)


def read_entries(path: str, added: str, whole: str = "") -> list[OwnEntry]:
    """Read the lines that a commit adds to a file. `whole` is all of the file afterwards, if that is known."""
    lines = added.lstrip("\ufeff").splitlines()
    if posixpath.basename(posixpath.dirname(path)) == ".changeset":
        return _read_changeset(lines)
    if is_fragment(path):
        kinds = " ".join(posixpath.basename(path).split(".")[1:-1])
        return [OwnEntry(_first_sentence(lines), _section_of(kinds))] if lines else []
    starts = [place for place, line in enumerate(lines) if _BULLET.match(line)]
    if not 0 < len(starts) <= _MOST_ENTRIES:
        return []
    first, *rest = lines[starts[0] :]
    text = _first_sentence([first, *takewhile(lambda line: line[:1].isspace() and not _BULLET.match(line), rest)])
    around = whole.splitlines()
    return [OwnEntry(text, _section_above(around[: around.index(first)] if first in around else lines[: starts[0]]))]


def _read_changeset(lines: Sequence[str]) -> list[OwnEntry]:
    bumps = [found.groups() for line in lines if (found := _BUMP.match(line))]
    summary = [line for line in lines if line.strip() not in ("", "---") and not _BUMP.match(line)]
    text = _first_sentence(summary[:1])
    return [OwnEntry(text, _SECTIONS_OF_BUMPS.get(bump), package) for package, bump in bumps if text]


def _section_above(lines: Sequence[str]) -> NoteSection | None:
    """Return what the last heading among some lines stands for."""
    below = ""
    for line in map(str.rstrip, reversed(lines)):
        if found := _HEADING.fullmatch(line):
            return _section_of(found[found.lastindex or 0])
        if line and _UNDERLINE.fullmatch(below):
            return _section_of(line)
        below = line
    return None


def _section_of(heading: str) -> NoteSection | None:
    return next((section for section, words in _HEADINGS.items() if words.search(heading)), None)


def _first_sentence(lines: Iterable[str]) -> str:
    text = " ".join(" ".join(lines).split())
    text = _REFERENCE.sub("", text[bullet.end() :] if (bullet := _BULLET.match(text)) else text)
    return re.split(r"(?<=[^.\s]{2}\.) (?=[A-Z])", re.sub(r":\w+:(?=`)", "", text.replace("``", "`")))[0]
