"""Rows as the page gets them: a list for each column, which spares the names and packs well."""

from collections.abc import Iterable, Sequence
from typing import Any

Table = dict[str, list[Any]]

LONGEST_TEXT = 20_000


def table_of(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    """Turn rows into columns."""
    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    return {name: _bounded(column) for name, column in zip(columns, values, strict=True)}


def _bounded(value: Any) -> Any:
    """Cut the texts that would swell the page, and say so in them."""
    if isinstance(value, list | tuple):
        return [each if type(each) is int else _bounded(each) for each in value]
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"{value[:LONGEST_TEXT]}… [cut: the whole has {len(value):,} characters]"
    return value
