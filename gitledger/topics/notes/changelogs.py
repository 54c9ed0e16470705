"""What a commit says of itself in a changelog, a changeset or a news fragment."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, get_args

from gitledger.topics.files.changelog_entries import BULLET, heading_of, section_of
from gitledger.topics.files.changelog_names import is_fragment
from gitledger.topics.notes.records import NoteSection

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
        return [OwnEntry(_first_sentence(lines), section_of(kinds))] if lines else []
    starts = [place for place, line in enumerate(lines) if BULLET.match(line)]
    if not 0 < len(starts) <= _MOST_ENTRIES:
        return []
    first, *rest = lines[starts[0] :]
    text = _first_sentence([first, *takewhile(lambda line: line[:1].isspace() and not BULLET.match(line), rest)])
    around = whole.splitlines()
    return [OwnEntry(text, _section_above(around[: around.index(first)] if first in around else lines[: starts[0]]))]


def _read_changeset(lines: Sequence[str]) -> list[OwnEntry]:
    bumps = [found.groups() for line in lines if (found := _BUMP.match(line))]
    summary = [line for line in lines if line.strip() not in ("", "---") and not _BUMP.match(line)]
    text = _first_sentence(summary[:1])
    return [OwnEntry(text, _SECTIONS_OF_BUMPS.get(bump), package) for package, bump in bumps if text]


def _section_above(lines: Sequence[str]) -> NoteSection | None:
    """Return what the last heading among some lines stands for."""
    headings = (heading_of(line, below) for line, below in reversed(list(pairwise([*lines, ""]))))
    return section_of(next(filter(None, headings), ""))


def _first_sentence(lines: Iterable[str]) -> str:
    text = " ".join(" ".join(lines).split())
    text = _REFERENCE.sub("", text[bullet.end() :] if (bullet := BULLET.match(text)) else text)
    return re.split(r"(?<=[^.\s]{2}\.) (?=[A-Z])", re.sub(r":\w+:(?=`)", "", text.replace("``", "`")))[0]
