"""The entries of a changelog, each with the heading and the version that it stands under."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

Section = Literal["security", "breaking", "fix", "feature", "upkeep", "change"]

# The first whose words a heading has counts.
_SECTIONS: dict[Section, re.Pattern[str]] = {
    "security": re.compile(r"(?i)\bsecurity\b"),
    "breaking": re.compile(r"(?i)(?<!non-)\bbreaking\b|\bincompatib|\bremov(?:ed|als?)\b|^major\b"),
    "fix": re.compile(r"(?i)\b(?:bug ?)?fix(?:e[ds])?\b|\bbugs?\b"),
    "feature": re.compile(r"(?i)\b(?:add(?:ed|itions)|feat(?:ures?)?|new)\b|^minor$"),
    "upkeep": re.compile(r"(?i)\b(?:doc(?:s|umentation)?|trivial|contrib|internal|misc|packaging|tests?)\b"),
    "change": re.compile(r"(?i)^changed\b|\b(?:deprecat\w+|improve\w+|performance)\b"),
}
BULLET = re.compile(r"\s{0,3}[-*+o][ \t\xa0]+(?=\S)")
_HEADING = re.compile(r"(?:#+|=+) +(.+)|\*\*([^*]+)\*\*:?|(\w[\w ]{0,60}):")
_UNDERLINE = re.compile(r"([-=~^+*])\1{2,}")
_VERSION = re.compile(r"(?<![\d.])\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|pre|a|b)[.\d]*)?|(?i:unreleased)")
_HUNK_OR_LINE = re.compile(rb"\n(?:@@ -\S+ \+(\d+)|(\+ {0,3}[-*+o](?:[ \t]|\xc2\xa0))|[ +])")
_LONGEST_HEADING = 200
_MOST_LINES_OF_AN_ENTRY = 12
_LONGEST_ENTRY = 2000


class Entry(NamedTuple):
    """One item of a changelog's lists."""

    text: str
    heading: str
    version: str | None


def heading_of(line: str, below: str) -> str | None:
    """Return a line's words if it is a heading, by its own marks or by the line below it."""
    if len(line := line.rstrip()) > _LONGEST_HEADING:
        return None
    if found := _HEADING.fullmatch(line):
        return found[found.lastindex or 0]
    return line if _UNDERLINE.fullmatch(below.rstrip()) and line and not BULLET.match(line) else None


def section_of(heading: str) -> Section | None:
    """Return what a heading stands for, if it is a known one."""
    return next((section for section, words in _SECTIONS.items() if words.search(heading)), None)


def lines_of_added_entries(hunks: bytes) -> list[int]:
    """Return the line of each item that a patch adds, counted from 0 in the new file."""
    lines, line = [], 0
    for start, bullet in _HUNK_OR_LINE.findall(hunks):
        if bullet:
            lines.append(line)
        line = int(start) - 1 if start else line + 1
    return lines


def entries_at(text: str, starts: Collection[int]) -> Iterator[Entry]:
    """Yield the entries that start at some lines of a changelog.

    >>> list(entries_at("## 1.2.0\\n### Fixed\\n- Round\\n  down (#8)", {2}))
    [Entry(text='Round down (#8)', heading='Fixed', version='1.2.0')]
    """
    heading, version = "", None
    lines = text.removeprefix("\ufeff").split("\n", max(starts) + _MOST_LINES_OF_AN_ENTRY)
    for at, line in enumerate(lines[: max(starts) + 1]):
        if bullet := BULLET.match(line):
            if at in starts:
                rest = takewhile(_continues_an_entry, lines[at + 1 : at + _MOST_LINES_OF_AN_ENTRY])
                yield Entry(
                    " ".join(" ".join([line[bullet.end() :], *rest]).split())[:_LONGEST_ENTRY], heading, version
                )
        elif not line[:1].isspace() and (words := heading_of(line, "".join(lines[at + 1 : at + 2]))):
            heading = words
            if found := _VERSION.search(words):
                version = found[0] if found[0][0].isdigit() else None


def _continues_an_entry(line: str) -> bool:
    return (not line or line[0].isspace()) and not BULLET.match(line)
