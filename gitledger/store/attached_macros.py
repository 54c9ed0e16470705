"""Making a public macro answer from a ledger that is attached, as in `from shop.commits_between('v1', 'v2')`.

DuckDB looks up a view's tables in the view's own database, but a macro's tables and macros in the current database. So
a public macro is stored with all the macros that it calls inlined. At run time, each of its tables gets the prefix that
the caller put before the macro's name, here `shop.`. The SQL is in `sql/store/attached_macros.sql`.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from gitledger import sqlfiles

_TOKEN = re.compile(r"'(?:[^']|'')*'|--.*|\w+(?:\.\w+)*|\s+|.")
_DEFINITION = re.compile(r" *create (?:or replace )?macro ([\w.]+)\((.*?)\) as (?:table )?(.*)", re.DOTALL)
_OWN_TABLE = re.compile(r"'?(?:raw|derived|staging)\.\w+'?")
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Macro(NamedTuple):
    """A macro's definition, in tokens with no comments."""

    parameters: list[str]
    body: list[str]


def read_macros(script: str) -> dict[str, Macro]:
    """Return the macros that some SQL defines."""
    tokens = [" " if each.isspace() else each for each in _TOKEN.findall(script) if not each.startswith("--")]
    definitions = (_DEFINITION.fullmatch("".join(statement)) for statement in _split(iter(tokens), ";"))
    return {found[1]: Macro(re.findall(r"\w+", found[2]), _TOKEN.findall(found[3])) for found in definitions if found}


def define_for_attaching(
    name: str, macros: Mapping[str, Macro], views: Collection[str], columns: Mapping[str, str]
) -> str:
    """Return the statement that defines a public table macro, given all macros and views, and its own columns."""
    ledger = sqlfiles.query("store/attached_macros.ledger").format(name=name)
    body, tables = _with_tables_renamed(inline_macros(macros[name].body, macros), views)
    table = sqlfiles.query("store/attached_macros.table")
    return sqlfiles.query("store/attached_macros.define").format(
        name=name,
        parameters=", ".join(macros[name].parameters),
        tables="".join(table.format(alias=alias, ledger=ledger, table=each) for each, alias in tables.items()),
        body=body,
        columns=", ".join(f'null::{kind} as "{column}"' for column, kind in columns.items()),
    )


def inline_macros(tokens: list[str], macros: Mapping[str, Macro]) -> list[str]:
    """Replace each call of a macro by its body.

    >>> macros = read_macros("create macro rules.twice(n) as n + n; create macro f(a) as rules.twice(max(a, 1));")
    >>> "".join(inline_macros(macros["f"].body, macros))
    '((max(a, 1)) + (max(a, 1)))'
    """
    written, unread = [], iter(tokens)
    for token in unread:
        if token not in macros:
            written.append(token)
            continue
        next(unread)  # The opening bracket.
        arguments = dict(zip(macros[token].parameters, list(_split(unread, ",")), strict=False))
        body = (["(", *arguments[each], ")"] if each in arguments else [each] for each in macros[token].body)
        written += ["(", *inline_macros(list(chain.from_iterable(body)), macros), ")"]
    return written


def _split(tokens: Iterator[str], separator: str) -> Iterator[list[str]]:
    """Split tokens at each separator that is outside brackets. Stop at the first unmatched closing bracket."""
    part, depth = list[str](), 0
    for token in tokens:
        if (depth := depth + _NESTING.get(token, 0)) < 0:
            break
        if token == separator and not depth:
            yield part
            part = []
        else:
            part.append(token)
    yield part


def _with_tables_renamed(tokens: list[str], views: Collection[str]) -> tuple[str, dict[str, str]]:
    """Replace each table and view by an alias, such as `own_raw_commits`. Return the SQL, and each table's alias."""
    written, aliases = [], dict[str, str]()
    for before, token, after in zip(["", "", *tokens], tokens, [*tokens[2:], "", ""], strict=False):
        if _OWN_TABLE.fullmatch(token) or (token in views and before in ("from", "join")):
            table = token.strip("'")
            alias = aliases.setdefault(table, f"own_{table.replace('.', '_')}")
            keeps_its_name = token == table and after != "as"
            token = token.replace(table, alias) + f" as {table.rpartition('.')[2]}" * keeps_its_name
        written.append(token)
    return "".join(written), aliases
