"""The opening paragraphs of a document, which say what it is about."""

import re

from gitledger.topics.entities.parsing.front_matter import split_front_matter

LONGEST_SUMMARY = 700
_NO_PROSE = re.compile(
    r"""^\{%(?!\s*ref\b)[^%]*%\}[ \t]*$ | <!--(?s:.*?)--> | ^[ ]*```(?s:.*?)^[ ]*```.*  # Tags, comments and code.
    | ^\#+[ ].* | ^\S.*\n(?:={3,}|-{3,}|~{3,})[ ]*$ | ^(?:={3,}|-{3,})[ ]*$            # Headings and rules.
    | ^[ ]*[-*+][ ]\[.\].*(?:\n[ ]+\S.*)* | ^[ ]*\|.*                                  # Criteria and tables.
    | ^[-*> ]*+(?:\*\*)?[A-Z][\w-]*+(?:[ ]\w+)?(?:\*\*)?:(?:\*\*)?(?:[ ].{0,80})?$(?:\n[ ]+\S.*)*  # Fields.""",
    re.VERBOSE | re.MULTILINE,
)
_LATER_SECTIONS = re.compile(r"^#+ +(?:resolution|final summary|implementation (?:notes|plan))", re.I | re.MULTILINE)


def summarise(document: str) -> str | None:
    """Return the first paragraphs that are neither fields, headings nor criteria. An ellipsis marks a cut."""
    _, body = split_front_matter(document.lstrip("\ufeff").replace("\r\n", "\n").lstrip())
    prose = re.sub(r"\n\s*\n", "\n\n", _NO_PROSE.sub("", _LATER_SECTIONS.split(body)[0])).strip()
    if len(prose) <= LONGEST_SUMMARY:
        return prose or None
    start = prose[:LONGEST_SUMMARY]
    return f"{start.rpartition(chr(10) * 2)[0] or start.rpartition(' ')[0]} …"
