"""Aligned tables. On a terminal they are fitted to its width, and anywhere else no text is cut."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import chain, islice, zip_longest
from numbers import Number
from typing import Any, TextIO

from rich.cells import cell_len, set_cell_size

from gitledger.records import Result
from gitledger.render.values import printable, to_text

_GAP = "  "
_MEASURED_ROWS = 1000
_NARROWEST_COLUMN = 16
_WIDEST_PADDING = 100
_MOST_ROWS_TO_WRAP = 60
_MOST_LINES_IN_A_CELL = 8
_HASH = re.compile(r"\b([0-9a-f]{10})[0-9a-f]{30}(?:[0-9a-f]{24})?\b")


def write_table(result: Result, out: TextIO, width: int | None) -> None:
    """Write aligned columns, measured on the first rows. With no width, nothing is cut."""
    rows = iter(result.rows)
    first = list(islice(rows, _MEASURED_ROWS))
    names = [printable(name) for name in result.columns]
    is_brief = width is not None and _total(_measure(names, first, is_brief=False)) > width
    widths = _measure(names, first, is_brief)
    texts = ([_text(value, is_brief) for value in row] for row in chain(first, rows))
    fitted = fit_columns(widths, width)
    if width and _total(fitted) > width:
        _write_records(names, texts, out, width)
        return

    is_number = [any(_is_number(row[column]) for row in first) for column in range(len(names))]
    most_lines = _MOST_LINES_IN_A_CELL if len(first) <= _MOST_ROWS_TO_WRAP else 1
    for cells in chain([names, ["-" * size for size in fitted]], texts):
        lines = [_fit(*pair, most_lines) if width else [pair[0]] for pair in zip(cells, fitted, strict=True)]
        for parts in zip_longest(*lines, fillvalue=""):
            out.write(_GAP.join(map(_pad, parts, fitted, is_number)).rstrip() + "\n")


def _write_records(names: list[str], rows: Iterable[list[str]], out: TextIO, width: int) -> None:
    """Write each column on a line of its own, for rows too wide to stand side by side."""
    margin = min(max(map(cell_len, names)), width // 2)
    for number, row in enumerate(rows, 1):
        out.write(f"-- row {number} ".ljust(width, "-") + "\n")
        for name, text in zip(names, row, strict=True):
            lines = _fit(text, max(width - margin - len(_GAP), 2), _MOST_LINES_IN_A_CELL)
            for label, line in zip_longest([name], lines, fillvalue=""):
                out.write((set_cell_size(label, margin) + _GAP + line).rstrip() + "\n")


def _text(value: Any, is_brief: bool) -> str:
    """Return a cell's text. With `is_brief`, hashes are abbreviated and times end at the minute."""
    match value:
        case None:
            return "NULL"
        case datetime():
            return value.strftime("%Y-%m-%d %H:%M") if is_brief else value.isoformat(" ")
        case timedelta() | float():
            return str(value)
    text = printable(to_text(value))
    return _HASH.sub(r"\1", text) if is_brief else text


def _measure(names: list[str], rows: Sequence[Sequence[Any]], is_brief: bool) -> list[int]:
    return [
        max([cell_len(name), *(cell_len(_text(row[column], is_brief)) for row in rows)])
        for column, name in enumerate(names)
    ]


def fit_columns(widths: list[int], available: int | None) -> list[int]:
    """Narrow the widest columns until the table fits, or they would be too narrow to read.

    If `available` is None, as in a pipe, widths are only capped at `_WIDEST_PADDING`.
    """
    cap = available or _WIDEST_PADDING
    while available and cap > _NARROWEST_COLUMN and _total([min(width, cap) for width in widths]) > available:
        cap -= 1
    return [min(width, cap) for width in widths]


def _fit(text: str, width: int, most_lines: int) -> list[str]:
    """Wrap a cell's text to a width. What does not fit into `most_lines` is cut off with an ellipsis."""
    if cell_len(text) <= width:
        return [text]
    lines = [text]
    if most_lines > 1:
        characters = width if cell_len(text) == len(text) else width // 2
        lines = textwrap.wrap(text, characters, max_lines=most_lines, placeholder="…")
    return [line if cell_len(line) <= width else set_cell_size(line, width - 1) + "…" for line in lines]


def _pad(text: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_the_right else text + padding


def _total(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _is_number(value: Any) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)
