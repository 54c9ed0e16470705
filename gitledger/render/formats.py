"""Writing a result in a text format, row by row."""

import re
import shutil
from collections.abc import Sequence
from typing import Any, TextIO

from gitledger.records import Result
from gitledger.render.table import write_table
from gitledger.render.values import printable, to_json, to_plain, to_text

_FORMULA_START = re.compile(r"[\t\r]|\s*+[-=+@]")


def write_result(result: Result, format_name: str, out: TextIO, *, verbatim: bool = False) -> int:
    """Write a result as `table`, `text`, `csv`, `json` or `jsonl`, and return how many CSV cells were guarded.

    A cell that a spreadsheet would run as a formula is guarded with a leading `'`, unless `verbatim` is set.
    """
    if format_name == "csv":
        return _write_csv(result, out, verbatim)
    if format_name in ("table", "text"):
        write_table(result, out, shutil.get_terminal_size().columns if out.isatty() else None)
    else:
        _write_json(result, out, as_array=format_name == "json")
    return 0


def _write_json(result: Result, out: TextIO, as_array: bool) -> None:
    keys = _distinct(result.columns)
    objects = (to_json(dict(zip(keys, row, strict=True))) for row in result.rows)
    if as_array:
        first = next(objects, "")  # A query that fails at once leaves no bracket behind.
        out.write(f"[{first}")
        out.writelines(f",\n {text}" for text in objects)
        out.write("]\n")
    else:
        out.writelines(f"{text}\n" for text in objects)


def _distinct(names: Sequence[str]) -> list[str]:
    """Make column names unique for use as JSON keys: `a, a` becomes `a, a_1`."""
    keys: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in range(1, len(names) + 1))
        keys.append(next(key for key in numbered if key not in (*keys, *names)) if name in keys else name)
    return keys


def _write_csv(result: Result, out: TextIO, verbatim: bool) -> int:
    """Write CSV, and return how many cells were guarded.

    Python's `csv` module is not used, because it would write NULL and the empty string alike.
    """
    guarded, is_terminal = 0, out.isatty()

    def cell(value: Any) -> str:
        nonlocal guarded
        if type(value) is int:
            return str(value)
        if type(value) is not str:
            if to_plain(value) is None:
                return ""
            value = to_text(value)
        elif not verbatim and _FORMULA_START.match(value):
            guarded += 1
            value = f"'{value}"
        text: str = printable(value) if is_terminal else value
        needs_quotes = not text or "," in text or '"' in text or "\n" in text or "\r" in text
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    out.write(",".join(map(cell, result.columns)) + "\n")
    above: Sequence[Any] = [None] * len(result.columns)
    cells = [""] * len(result.columns)
    for row in result.rows:
        # Text that needed no change in the row above needs none here, and rows often repeat a hash or a path.
        cells = [
            text if value == last == text else cell(value) for value, last, text in zip(row, above, cells, strict=True)
        ]
        out.write(",".join(cells) + "\n")
        above = row
    return guarded
