"""Splits code into statements, and nests them into blocks by their indentation. No language is parsed."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from attrs import frozen

from gitledger.topics.files.code_lines import LOGIC, is_statement
from gitledger.topics.files.layout import strip_layout

ContextClue = bytes | int | None
"""A clue that tells equal statements apart: the text of a nearby statement, or the width of the indentation.

None is the clue that every statement has.
"""

_MOST_LINES_OF_A_STATEMENT = 16
_NEIGHBOURS = 3
_STRING = re.compile(rb"""(?<!\\) (?: "(?:\\.|[^"\\])*+" | '(?:\\.|[^'\\])*+' )""", re.VERBOSE)
_HOLDS_FUNCTIONS = re.compile(rb"(?:\w+ )*(?:class|module|mod|impl|trait|interface|namespace|object)\b|\w+! ?\{")
_OPENS_A_BLOCK = (b"{", b":", b";", b" do")
_ENDS_IN_AN_OPERATOR = (b"&&", b"||", b" and", b" or", b"\\", b" =")
_STARTS_WITH_AN_OPERATOR = (b"&&", b"||", b"and ", b"or ", b"? ", b": ", b".")
# A lone `{`, a preprocessor directive and a label are indented less than the block that they are in, and do not end it.
_OUTDENTED = re.compile(rb"\{$|#|(?!else|try|finally|except|default)\w+:$")


class Statement(NamedTuple):
    """One line of code, or several that belong together."""

    start: int
    """The index of its first line, from 0."""
    end: int
    """The index after its last line."""
    indent: int
    text: bytes
    """Its lines, joined by spaces."""


def split_statements(lines: Sequence[bytes]) -> list[Statement]:
    """Join the lines that an open bracket or an operator continues, and drop comments, imports and blank lines.

    >>> [each.text for each in split_statements([b"if (a &&", b"    b) {", b"  // Give up.", b"  return;", b"}"])]
    [b'if (a && b) {', b'return;', b'}']
    """
    statements: list[Statement] = []
    depth, is_open = 0, False
    for at, line in enumerate(lines):
        if not LOGIC.match(b"\n " + line):
            continue
        text, last = line.strip(), statements[-1] if statements else None
        if last and (is_open or text.startswith(_STARTS_WITH_AN_OPERATOR)) and _has_room(last, at):
            statements[-1] = Statement(last.start, at + 1, last.indent, b"%s %s" % (last.text, text))
        else:
            statements.append(Statement(at, at + 1, len(line.expandtabs()) - len(line.expandtabs().lstrip()), text))
            depth = 0
        code = _STRING.sub(b"", text)
        depth += code.count(b"(") + code.count(b"[") - code.count(b")") - code.count(b"]")
        is_open = (depth > 0 and not code.endswith(_OPENS_A_BLOCK)) or code.endswith(_ENDS_IN_AN_OPERATOR)
    return statements


def _has_room(statement: Statement, line: int) -> bool:
    return line - statement.start < _MOST_LINES_OF_A_STATEMENT


def context_clues(statements: Sequence[Statement], at: int) -> list[ContextClue]:
    """Return the clues that may tell the statement at index `at` from others with the same text."""
    around = (*statements[max(at - _NEIGHBOURS, 0) : at], *statements[at + 1 : at + 1 + _NEIGHBOURS])
    return [
        None,
        *dict.fromkeys(strip_layout(each.text) for each in around if is_statement(each.text)),
        statements[at].indent,
    ]


@frozen
class Outline:
    """The statements of a whole file. The methods identify a statement by its index in the list."""

    statements: list[Statement]

    def at_line(self, line: int) -> int | None:
        """Return the statement that contains a line, which counts from 1, or None for a line such as a comment."""
        at = bisect_right(self.statements, line - 1, key=lambda each: each.start) - 1
        return at if at >= 0 and line <= self.statements[at].end else None

    def function_at(self, line: int) -> range:
        """Return the lines, from 1, of the function around a line: the outermost block that is no class or module."""
        at = bisect_right(self.statements, line - 1, key=lambda each: each.start) - 1
        around = (at, *self.ancestors(at)) if at >= 0 else ()
        heads = [each for each in around if not _HOLDS_FUNCTIONS.match(self.statements[each].text)]
        if not heads:
            return range(line, line)
        block = self.block(heads[-1])
        return range(self.statements[block[0]].start + 1, self.statements[block[-1]].end + 1)

    def ancestors(self, at: int) -> Iterator[int]:
        """Yield the statements that enclose the given one, the innermost first."""
        while (parent := self.parent(at)) is not None:
            yield (at := parent)

    def block(self, at: int | None) -> range:
        """Return a statement with all that is indented under it. None stands for the whole file."""
        return range(len(self.statements)) if at is None else range(at, self._nesting[1][at])

    def parent(self, at: int) -> int | None:
        """Return the statement that directly encloses the given one."""
        return self._nesting[0][at]

    def context_clues(self, at: int) -> list[ContextClue]:
        return context_clues(self.statements, at)

    def count(self, text: bytes, clue: ContextClue) -> int:
        """Return how many statements have this text, white space aside, and this clue."""
        if (key := strip_layout(text)) not in self._clue_counts:
            self._clue_counts[key] = Counter(
                each for at in self._indexes_by_text.get(key, ()) for each in self.context_clues(at)
            )
        return self._clue_counts[key][clue]

    @cached_property
    def _indexes_by_text(self) -> dict[bytes, list[int]]:
        indexes: dict[bytes, list[int]] = {}
        for at, statement in enumerate(self.statements):
            indexes.setdefault(strip_layout(statement.text), []).append(at)
        return indexes

    @cached_property
    def _clue_counts(self) -> dict[bytes, Counter[ContextClue]]:
        return {}

    @cached_property
    def _nesting(self) -> tuple[list[int | None], list[int]]:
        """Each statement's parent, and where its block ends."""
        parents: list[int | None] = []
        ends, enclosing = [len(self.statements)] * len(self.statements), list[int]()
        for at, statement in enumerate(self.statements):
            is_outdented = _OUTDENTED.match(statement.text)
            while enclosing and not is_outdented and self.statements[enclosing[-1]].indent >= statement.indent:
                ends[enclosing.pop()] = at
            parents.append(enclosing[-1] if enclosing else None)
            if is_outdented:
                ends[at] = at + 1
            else:
                enclosing.append(at)
        return parents, ends
