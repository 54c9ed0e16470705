"""The sections and checkboxes of reStructuredText, AsciiDoc and plain text.

Such documents are long and change often. For speed, headings are found by searching instead of reading line by line,
and sections that cannot matter to an entity are left out.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from gitledger.topics.entities.parsing.links import relation_named
from gitledger.topics.entities.parsing.markdown import read_markdown
from gitledger.topics.entities.parsing.outline import RESOLUTION_HEADINGS, Section, plain_name

_USUAL_UNDERLINES = "=-"
_ANY_UNDERLINE = re.compile(r"\n([~^#*])\1\1")
_NEAR_THE_TOP = 2000
_TOP_SECTIONS = 3
_REST_OF_UNDERLINE = re.compile(r"([=~^#*-])\1*[ \t]*\n")
_PREFIXED_HEADING = re.compile(r"\n(={1,6}(?: +|(?=\w.*=\n))|#{1,6} +)(\S.*)")
_NOT_TEXT = re.compile(r"^(?:\.\. .*|//.*|[=~^*#-]{3,})$", re.MULTILINE)
_ASCIIDOC_BLOCK = re.compile(r"\n(-{4,}|\.{4,}|/{4,})\n(?s:.*?)(?:\n\1(?=\n)|\Z)")
_HAS_BOX = re.compile(r"\[(?<=[-*+.)] \[)[^\d\]]\]\*? ")  # Starting with a rare character makes the search fast.
_STARRED_ITEM = re.compile(r"^\*+ (\[\*\])?", re.MULTILINE)

Heading = tuple[int, int, int, str]
"""A heading's start offset, the offset of the text below it, its level and its words."""


def read_plain_markup(text: str, *, is_asciidoc: bool) -> list[Section]:
    """Return the sections of a text whose lines end in a plain newline."""
    text = f"\n{text}\n"
    text = _ASCIIDOC_BLOCK.sub("\n", text) if is_asciidoc else text
    headings = _prefixed_headings(text) if is_asciidoc or text.startswith("\n# ") else _underlined_headings(text)
    ends = [heading[0] for heading in headings] + [len(text)]
    has_boxes = bool(_HAS_BOX.search(text))
    sections, kept_level = [_section(0, "", text[: ends[0]], has_boxes)], None
    for (_, start, level, words), end in zip(headings, ends[1:], strict=True):
        if kept_level is None or level <= kept_level:
            # An empty section marks the end of the kept one, so that later subsections are not taken for its own.
            sections += [Section(level)] * (kept_level is not None and not _is_relevant(words))
            kept_level = level if _is_relevant(words) else None
        if kept_level or has_boxes or len(sections) <= _TOP_SECTIONS:
            sections.append(_section(level, words, text[start:end], has_boxes))
    return sections


def _section(level: int, heading: str, prose: str, has_boxes: bool) -> Section:
    section = Section(level, heading, heading + prose, prose)
    if has_boxes and _HAS_BOX.search(prose):
        listed = _STARRED_ITEM.sub(lambda item: "* [x]" if item[1] else "* ", prose)
        section.criteria = [box for each in read_markdown(listed) for box in each.criteria]
    return section


@lru_cache(maxsize=8192)
def _is_relevant(heading: str) -> bool:
    """Tell whether the section under a heading matters: it holds a status, a resolution or links."""
    name = plain_name(heading)
    return "status" in name or name in RESOLUTION_HEADINGS or bool(relation_named(name))


def _prefixed_headings(text: str) -> list[Heading]:
    return [
        (each.start(), each.end(), len(each[1].strip()), each[2].strip("= "))
        for each in _PREFIXED_HEADING.finditer(text)
    ]


def _underlined_headings(text: str) -> list[Heading]:
    """Return the headings. One that opens the text is the title, and the others get a level per underline style."""
    marks = {*_USUAL_UNDERLINES, *_ANY_UNDERLINE.findall(text, 0, _NEAR_THE_TOP)}
    found = sorted(heading for mark in marks for heading in _underlined_with(mark, text))
    has_title = bool(found) and found[0][0] < _NEAR_THE_TOP and not _NOT_TEXT.sub("", text[: found[0][0]]).strip()
    levels: dict[str, int] = {}
    return [
        (start, end, 1 if has_title and not number else levels.setdefault(mark, len(levels) + 2), words)
        for number, (start, end, mark, words) in enumerate(found)
    ]


def _underlined_with(mark: str, text: str) -> Iterator[tuple[int, int, str, str]]:
    opening, position = "\n" + mark * 3, 0
    while (position := text.find(opening, position + 1)) > 0:
        start = text.rfind("\n", 0, position)
        words = text[start:position].strip()
        if words[:1].isalnum() and (underline := _REST_OF_UNDERLINE.match(text, position + 1)):
            has_overline = text.endswith(mark * 3, 0, start) and text.rfind("\n", 0, start) == start - len(underline[0])
            yield start - len(underline[0]) * has_overline, underline.end() - 1, mark, words
