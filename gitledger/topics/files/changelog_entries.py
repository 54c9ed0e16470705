"""Parses the entries of a changelog, each with the heading and the version that it is listed under."""

import re
from collections.abc import Collection, Container, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

Section = Literal["security", "breaking", "fix", "feature", "upkeep", "change"]

# A heading belongs to the first section whose pattern matches it.
_SECTIONS: dict[Section, re.Pattern[str]] = {
    "security": re.compile(r"(?i)\bsecurity\b"),
    "breaking": re.compile(r"(?i)(?<!non[- ])\bbreaking\b|\bincompatib|(?<!for )\bremov(?:ed|als?)\b|^major$"),
    "fix": re.compile(r"(?i)\b(?:bug ?)?fix(?:e[ds])?\b|\bbugs?\b"),
    "feature": re.compile(r"(?i)(?<!deprecated )\b(?:add(?:ed|itions?)|feat(?:ures?)?|new)\b|^minor$"),
    "upkeep": re.compile(r"(?i)\b(?:doc(?:s|umentation)?|trivial|contrib|internal|misc|packaging|tests?)\b"),
    "change": re.compile(r"(?i)^changed\b|\b(?:deprecat\w+|enhancements?|improve\w+|performance)\b"),
}
BULLET = re.compile(r"\s{0,3}[-*+o][ \t\xa0]+(?=\S)")
_HEADING = re.compile(r"(?:#+|=+) +(.+)|\*\*([^*]+)\*\*:?|(\w[\w ]{0,60}):")
_UNDERLINE = re.compile(r"([-=~^+*.])\1{2,}")
_VERSION = re.compile(r"(?<![\d.])\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|pre|a|b)[.\d]*)?|(?i:unreleased)")
_HUNK_OR_LINE = re.compile(rb"\n(?:@@ -\S+ \+(\d+)|(\+ {0,3}[-*+o](?:[ \t]|\xc2\xa0))|[ +])")
COMMENT = r"(?s)<!--(?:(?!<!--|-->).)*+-->"
"""A comment in Markdown. Templates for changelog fragments list every possible heading inside such a comment."""
_PARENTHESES = re.compile(r"\([^()]*\)")
_LONGEST_HEADING = 200
_MOST_WORDS_OF_A_LISTED_HEADING = 2
_MOST_LINES_OF_AN_ENTRY = 12
_LONGEST_ENTRY = 2000


class ChangelogEntry(NamedTuple):
    """One item of a changelog's lists."""

    text: str
    heading: str
    version: str | None
    is_new: bool
    """False if the commit only rewords or moves the item, or if the item is nested under another."""


def heading_of(line: str, below: str) -> str | None:
    """Return a heading's text, or None if the line is not one. `below` is the next line, which may underline it."""
    if len(line := line.rstrip()) > _LONGEST_HEADING:
        return None
    if found := _HEADING.fullmatch(line):
        return found[found.lastindex or 0]
    return line if _UNDERLINE.fullmatch(below.rstrip()) and line and not BULLET.match(line) else None


def section_of(heading: str) -> Section | None:
    """Return the kind of section that a heading opens, or None. Words in parentheses count only if no others match.

    >>> section_of("Deprecations and Removals"), section_of("Deprecations (removal in the next major release)")
    ('breaking', 'change')
    """
    readings = (_PARENTHESES.sub("", heading), heading)
    return next((section for each in readings for section, words in _SECTIONS.items() if words.search(each)), None)


def without_comments(text: str) -> str:
    """Remove the byte order mark and the Markdown comments from a text, without changing any line's number."""
    return re.sub(COMMENT, lambda comment: "\n" * comment[0].count("\n"), text.removeprefix("\ufeff"))


def lines_of_added_entries(hunks: bytes) -> list[int]:
    """Return the line number of each list item that a patch adds, counted from 0 in the new file."""
    lines, line = [], 0
    for start, bullet in _HUNK_OR_LINE.findall(hunks):
        if bullet:
            lines.append(line)
        line = int(start) - 1 if start else line + 1
    return lines


def entries_at(text: str, starts: Collection[int], new_lines: Container[str] | None) -> Iterator[ChangelogEntry]:
    """Yield the entries of a changelog that start at the line numbers `starts`, which count from 0.

    An entry is new if its first line is among `new_lines`, the lines that the changelog did not have before. If
    `new_lines` is None, every line counts as new.

    >>> list(entries_at("## 1.2.0\\n### Fixed\\n- Round\\n  down (#8)", {2}, {"- Round"}))
    [ChangelogEntry(text='Round down (#8)', heading='Fixed', version='1.2.0', is_new=True)]
    """
    heading, version, depth = "", None, None
    lines = without_comments(text).split("\n", max(starts) + _MOST_LINES_OF_AN_ENTRY)
    for at, line in enumerate(lines[: max(starts) + 1]):
        if not (bullet := BULLET.match(line)):
            if not line[:1].isspace() and (words := heading_of(line, "".join(lines[at + 1 : at + 2]))):
                heading, depth = words, None
                if found := _VERSION.search(words):
                    version = found[0] if found[0][0].isdigit() else None
        elif _heads_a_list(line[bullet.end() :], bullet.end(), "".join(lines[at + 1 : at + 2])):
            heading, depth = line[bullet.end() :].strip(), None
        else:
            indent = len(line) - len(line.lstrip())
            depth = indent if depth is None else min(depth, indent)
            if at in starts:
                rest = takewhile(_continues_an_entry, lines[at + 1 : at + _MOST_LINES_OF_AN_ENTRY])
                words = " ".join(" ".join([line[bullet.end() :], *rest]).split())[:_LONGEST_ENTRY]
                yield ChangelogEntry(
                    words, heading, version, indent < depth + 2 and (new_lines is None or line in new_lines)
                )


def _heads_a_list(item: str, width: int, below: str) -> bool:
    """Tell whether an item is a heading such as "* Bugfixes", with its own items below it."""
    if item.strip().count(" ") >= _MOST_WORDS_OF_A_LISTED_HEADING or not (inner := BULLET.match(below)):
        return False
    return inner.end() > width and bool(section_of(item))


def _continues_an_entry(line: str) -> bool:
    """Tell whether a line continues the entry above it. Markdown allows a wrapped line to have no indent."""
    return (not line or line[0].isspace() or line[0].islower()) and not BULLET.match(line)
