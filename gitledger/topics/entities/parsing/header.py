"""The fields that people write near the top of a document: `Key: value` lines, a table or a Status section."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, takewhile
from textwrap import indent

from gitledger.topics.entities.parsing.fields import is_planning_status
from gitledger.topics.entities.parsing.markdown import without_comments
from gitledger.topics.entities.parsing.outline import Section

_MAX_LINES = 60
_MAX_LINE_LENGTH = 2000
_MAX_CHARACTERS = 8000
_LONGEST_INDENTED_KEY = 12

_FIELD = re.compile(
    r"(?:[^\w\[(]|_){0,12}?(?P<key>[^\W\d_][\w /#-]{0,29}?)"
    r"[\s*_`]*[:：](?!//|:)(?:[*_`]+(?=\s|$)|\*\*)?\s*(?P<value>.*)"
)
_BEFORE_NEXT_FIELD = re.compile(r"(?:\s[|·•]\s|<br ?/?>)\s*(?=[*_]*\w[\w -]{0,29}[*_]*:)|\s(?=\*\*\w[\w -]{0,29}:\*\*)")
_STATUS_FIELD = re.compile(r"(?:Status|status|STATUS)\W{0,4}:\W*\w")
_END_OF_FIELDS = re.compile(r"\n\n(?![^\w\n]{0,12}\w[\w /#-]{0,29}[*_`]*:|\|)")
_TABLE_RULE = re.compile(r"[\s|:=+-]+")
_COLUMN_NAME = re.compile(
    r"(?:\w+ )?(?:authors?|by|created|date|deciders?|epic|id|notes?|owners?|priority|title|type|updated|version)",
    re.IGNORECASE,
)
_GENERIC_COLUMNS = {"", "attribute", "field", "item", "key", "metadata", "property"}
_STRUCK_OUT = re.compile(r"~~.*?~~[\s→>,-]*|<(s|del|strike)>.*?</\1>[\s→>,-]*")
_END_OF_STATUS = re.compile(r"<br ?/?>|<!--|\s\||[,;] [A-Z][\w ]{0,20}:")
_BOX = re.compile(r"\[[ xX]\] ")
_ITEM_WITH_A_BOX = re.compile(r"\s*(?:[-*+]|\d+[.)]) +\[.\]\W")
_TICKED = re.compile(r"\[[xX]\] ([^[]*)")
_SUPERSEDED = re.compile(r"\W*super[sc]eded by\b", re.IGNORECASE)
_OTHER_FIELD = re.compile(r"\W*(?:authors?|date|deciders?|last \w+|owner)[*_]*:", re.IGNORECASE)
# A bold "Status" before a dash or on a line of its own, or a cell of an HTML table.
_STATUS_WITHOUT_COLON = re.compile(
    r"(?im)^\W{0,4}(?:\*\*|__)status(?:\*\*|__)(?: +[—–-] +|\n+)|^.{0,40}>status:?(?:\s*</?\w+>)+\s*(?=[^<\s])"
)
_BARE_TABLE = re.compile(r"(?m)^[^|\n]+\|.*\n *:?-+:? *\|[-:| ]*$(?:\n.*\|.*)+")
_LINK = re.compile(r"!?\[([^]]*)\](?:\([^)]*\))?")
_MARKUP = re.compile(r"</?\w[^>]*>|[*`]|(?<!\w)_+|_+(?!\w)")

Fields = dict[str, str]


def read_header(sections: list[Section], *, is_status_anywhere: bool = False) -> Fields:
    """Return the fields before the first subheading, and the status. Keys keep their case.

    With `is_status_anywhere`, a status further down is accepted too, and a Status section overrides the header.
    """
    fields = fields_at_top(sections)
    top = next((number for number, section in enumerate(sections) if section.level > 1), len(sections))
    candidates = sections if is_status_anywhere or not _has_status(fields) else []
    stated = (_status_of(section) for section in candidates if "status" in section.name)
    if status := next(filter(None, stated), None):
        return {key: value for key, value in fields.items() if key.lower() != "status"} | {"status": status}
    if not _has_status(fields):  # The header may have a heading of its own, such as "Metadata".
        later = (_fields(section.prose) for section in (sections if is_status_anywhere else sections[top : top + 1]))
        fields = next(filter(_has_status, later), {}) | fields
    return {key: _clean_status(value) if key.lower() == "status" else value for key, value in fields.items()}


def fields_at_top(sections: list[Section]) -> Fields:
    """Return the fields before the first subheading, with their values as written."""
    lead = takewhile(lambda section: section.level < 2, sections[:2])
    return {key: value for section in reversed(list(lead)) for key, value in _fields(section.prose).items()}


@lru_cache(maxsize=1024)
def _clean_status(text: str) -> str:
    """Return a status without its markup, struck-out text, and any other fields on the same line."""
    if _BOX.search(text):
        text = "".join(_TICKED.findall(text[:_MAX_LINE_LENGTH])[-1:]).rstrip("-* ")
    text = _END_OF_STATUS.split(_STRUCK_OUT.sub("", text[:_MAX_LINE_LENGTH]))[0]
    return " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text)).strip().lstrip("-+> ").rstrip("\\").split())


def _has_status(fields: Fields) -> bool:
    return any(key.lower() == "status" for key in fields)


def _status_of(section: Section) -> str | None:
    """Return the status in a heading such as "Status: Draft", or in the text below the heading "Status"."""
    field = _FIELD.match(section.heading) if section.level > 1 else None
    if field and field["key"].lower() == "status" and field["value"]:
        return _clean_status(field["value"])
    if section.name not in ("status", "current status"):
        return None
    if section.criteria:
        return next((_clean_status(box.text) for box in reversed(section.criteria) if box.is_checked), None)
    lines = [line for line in _top_lines(section.prose) if line[:1] != "|"]
    if succession := next(filter(_SUPERSEDED.match, lines), None):  # Tools add it below the old status.
        return _clean_status(succession)
    for key, value in _fields(section.prose, is_log=True).items():
        if key.lower() in ("status", "current status", "current", "state"):
            return _clean_status(value)
    return next(filter(None, (_clean_status(line) for line in lines if not _OTHER_FIELD.match(line))), None)


def _top_lines(prose: str) -> list[str]:
    return [line[:_MAX_LINE_LENGTH] for line in prose.lstrip("\n").split("\n", _MAX_LINES)[:_MAX_LINES]]


def _fields(prose: str, *, is_log: bool = False) -> Fields:
    """Return the first value of each key, up to the end of the block that has the status.

    With `is_log`, a table with several rows is a history of statuses, and its last row counts.
    """
    top = prose[:_MAX_CHARACTERS].lstrip("\n")
    status = _STATUS_FIELD.search(top)
    end = status and _END_OF_FIELDS.search(top, status.end())
    return _fields_in(top[: end.start()] if end else top, is_log)


@lru_cache(maxsize=2048)  # The header rarely changes from one version of a document to the next.
def _fields_in(prose: str, is_log: bool) -> Fields:
    prose = _STATUS_WITHOUT_COLON.sub("Status: ", prose)
    if "|" in prose:
        prose = _BARE_TABLE.sub(lambda table: indent(table[0], "|"), prose)
    fields: Fields = {}
    for is_table, group in groupby(_top_lines(prose), lambda line: line.lstrip()[:1] == "|"):
        lines = list(group)
        for key, value in _table_fields(lines, is_log) if is_table else _line_fields(lines):
            if value := without_comments(value).strip():
                fields.setdefault(key, value)
    return fields


def _line_fields(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the `Key: value` fields in some lines. An indented line continues the value above it."""
    fields: list[list[str]] = []
    is_in_field = False
    for line in _without_details_of_boxes([line.replace("\xa0", " ") for line in lines]):
        is_indented = line.startswith((" ", "\t")) and not lines[0].startswith(" ")
        matches = [_FIELD.match(piece) for piece in _BEFORE_NEXT_FIELD.split(line.strip())] if ":" in line else []
        found = [[match["key"].strip(), match["value"]] for match in matches if match]
        if not line.strip():
            is_in_field = False
        # In an indented line, a long "key" is more likely the value's own text that happens to have a colon.
        elif found and not (
            is_in_field and is_indented and line.lstrip()[0] not in "-*+" and len(found[0][0]) > _LONGEST_INDENTED_KEY
        ):
            fields += found
            is_in_field = True
        elif is_in_field and (not fields[-1][1] or _continues_value(fields[-1][0], fields[-1][1], line, is_indented)):
            fields[-1][1] += " " + line.strip()
        else:
            is_in_field = False
    return ((key, value) for key, value in fields)


def _without_details_of_boxes(lines: list[str]) -> Iterator[str]:
    """Leave out the lines indented below a checkbox. A field there describes that checkbox, and not the document."""
    box_indent = None
    for line in lines:
        own_indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        if line.strip() and box_indent is not None and own_indent > box_indent:
            continue
        if line.strip():
            box_indent = own_indent if _ITEM_WITH_A_BOX.match(line) else None
        yield line


def _table_fields(lines: list[str], is_log: bool) -> Iterator[tuple[str, str]]:
    """Yield the fields of a table that has one row per field, or one column per field."""
    filled = (line.strip() for line in lines if not _TABLE_RULE.fullmatch(line))
    cells = (line.removeprefix("|").removesuffix("|").split("|") for line in filled)
    rows = [[cell.strip() for cell in row] for row in cells]
    if not rows:
        return
    names = [_cell_name(cell) for cell in rows[0]]
    if _has_one_column_per_field(names, rows):
        if len(rows) == 2 or (is_log and len(rows) > 2):  # Any other long table lists something else.
            yield from zip(names, rows[-1], strict=False)
        return
    for row in rows[names[0].lower() in _GENERIC_COLUMNS :]:
        if len(row) > 1 and (name := _cell_name(row[0])):
            yield name, row[1]


def _has_one_column_per_field(names: list[str], rows: list[list[str]]) -> bool:
    """Tell whether a table has one column per field, as opposed to one row per field.

    A first row `| Status | X |` is ambiguous. It is taken for column headings if X names a field, such as Date, or if X
    is not a status and the cell below "Status" is.
    """
    if "status" in (name.lower() for name in names[1:]):
        return True
    if len(names) != 2:
        return names[0].lower() not in _GENERIC_COLUMNS
    is_below = len(rows) > 1 and is_planning_status(rows[1][0], loosely=True) and not is_planning_status(names[1])
    return names[0].lower() == "status" and bool(is_below or _COLUMN_NAME.fullmatch(names[1]))


def _continues_value(key: str, value: str, line: str, is_indented: bool) -> bool:
    """Tell whether a line continues a field's value. A status is one line, or a list of boxes to choose from."""
    return bool(_BOX.search(value) and _BOX.search(line)) if key.lower() == "status" else is_indented


def _cell_name(cell: str) -> str:
    return cell.strip("*_`: \xa0")
