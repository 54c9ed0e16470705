"""A file's patch as the edits that it makes, each in words that do not depend on layout or comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from gitledger.topics.files.code_lines import LOGIC, is_statement
from gitledger.topics.files.languages import language_of
from gitledger.topics.files.layout import compare_layout, split_tokens, strip_layout

Phrase = tuple[bytes, ...]
"""Some tokens in a row. Those that span the edge of an edit tell where it is."""

_PHRASE_LENGTH = 4
_LEAST_INK_OF_A_LANDMARK = 4
_HUNK = re.compile(rb"\n@@ -(\d+).*((?:\n[^@].*|\n(?=\n))*)")
_DECLARATION = re.compile(rb"\b(?:def|fn|func|function) (\w+)")
_NAME = re.compile(rb"[A-Za-z_]\w*")
_NO_NEWLINE_NOTE = re.compile(rb"\n\\.*")


class Shift(NamedTuple):
    """The phrases that a text has more often after a change, and less often."""

    gained: Counter[Phrase]
    lost: Counter[Phrase]

    @classmethod
    def between(cls, old: Iterable[Phrase], new: Iterable[Phrase]) -> "Shift":
        before, after = Counter(old), Counter(new)
        return cls(after - before, before - after)

    @classmethod
    def total(cls, shifts: Iterable["Shift"]) -> "Shift":
        """Add some up. What only moves from one to another cancels out."""
        gained, lost = Counter[Phrase](), Counter[Phrase]()
        for each in shifts:
            gained.update(each.gained)
            lost.update(each.lost)
        return cls(gained - lost, lost - gained)

    def within(self, whole: "Shift") -> "Shift":
        """Return the part of this shift that does not cancel out in a total that it belongs to."""
        return Shift(self.gained & whole.gained, self.lost & whole.lost)


@frozen(eq=False)
class Edit:
    """Changed lines in a row, with the lines that stay around them."""

    path: str
    line: int
    """Its first line in the old file, from 1."""
    above: list[bytes]
    removed: list[bytes]
    added: list[bytes]
    below: list[bytes]

    @property
    def end(self) -> int:
        """The line after its last in the old file."""
        return self.line + len(self.removed)

    @cached_property
    def removed_tokens(self) -> Counter[bytes]:
        return Counter(code_tokens(self.path, self.removed))

    @cached_property
    def added_tokens(self) -> Counter[bytes]:
        return Counter(code_tokens(self.path, self.added))

    @cached_property
    def brought_tokens(self) -> Counter[bytes]:
        """Those that only its new side has."""
        return self.added_tokens - self.removed_tokens

    @cached_property
    def brought_count(self) -> int:
        return self.brought_tokens.total()

    @cached_property
    def distance(self) -> int:
        """How many tokens only one of its sides has."""
        return (self.removed_tokens - self.added_tokens).total() + self.brought_count

    @cached_property
    def removed_names(self) -> set[bytes]:
        """The words of its old code. They are far cheaper than tokens, and rule out most comparisons."""
        return _names_of_code(self.removed)

    @cached_property
    def added_names(self) -> set[bytes]:
        return _names_of_code(self.added)

    @cached_property
    def removed_lines(self) -> set[bytes]:
        """The ink of the statements that it removes."""
        return set(map(strip_layout, filter(is_statement, self.removed)))

    @cached_property
    def added_lines(self) -> set[bytes]:
        return set(map(strip_layout, filter(is_statement, self.added)))

    @cached_property
    def declared(self) -> set[bytes]:
        """The functions whose first line it removes or edits."""
        return set(_DECLARATION.findall(b"\n".join(self.removed)))

    @cached_property
    def shift_of_code(self) -> Shift:
        old, new = (code_tokens(self.path, self.above + own + self.below) for own in (self.removed, self.added))
        return Shift.between(_phrases(old, _PHRASE_LENGTH), _phrases(new, _PHRASE_LENGTH))

    @cached_property
    def shift_of_lines(self) -> Shift:
        """The same of whole lines, for edits to nothing but nesting, imports or comments."""
        old, new = (self.above + own + self.below for own in (self.removed, self.added))
        return Shift.between(_phrases(old, 2), _phrases(new, 2))

    @cached_property
    def landmarks(self) -> set[bytes]:
        """The lines in and around it that say something, by which its place is known again."""
        lines = map(strip_layout, self.above + self.removed + self.added + self.below)
        return {line for line in lines if len(line) >= _LEAST_INK_OF_A_LANDMARK}

    @cached_property
    def surroundings(self) -> set[bytes]:
        return self.landmarks.intersection(map(strip_layout, self.above + self.below))


@frozen(eq=False)
class ParsedPatch:
    """How one file changes."""

    path: str
    text: bytes
    """Its hunks with context, in which a newline comes before every line."""

    @cached_property
    def edits(self) -> list[Edit]:
        """All its edits, from the top."""
        text = _NO_NEWLINE_NOTE.sub(b"", self.text)
        return [edit for start, lines in _HUNK.findall(text) for edit in self._split(int(start), lines)]

    @cached_property
    def edits_beyond_layout(self) -> list[Edit]:
        """The edits, unless all that changes is the layout."""
        old = strip_layout(b"".join(line for edit in self.edits for line in edit.removed))
        new = strip_layout(b"".join(line for edit in self.edits for line in edit.added))
        is_layout = old == new and compare_layout(self.path, _NO_NEWLINE_NOTE.sub(b"", self.text)) == "layout"
        return [] if is_layout else self.edits

    @cached_property
    def dropped_functions(self) -> set[bytes]:
        """Those that it deletes or renames."""
        return {name for edit in self.edits_beyond_layout for name in edit.declared} - self.redeclared

    @cached_property
    def redeclared(self) -> set[bytes]:
        """The functions that stay, and get another signature."""
        return {name for edit in self.edits_beyond_layout for name in edit.declared & edit.added_names if edit.distance}

    @cached_property
    def changes_line_ends(self) -> bool:
        """Whether an edit changes nothing else, which no comparison of edits sees."""
        return any(edit.removed == edit.added for edit in self.edits)

    def has_all_words_of(self, other: Edit) -> bool:
        old, new = self._names
        return all(name in old or name in new for names in (other.removed_names, other.added_names) for name in names)

    def may_take_back(self, earlier: Edit) -> bool:
        """Tell cheaply whether it has, on the right sides, at least half of the words that an earlier edit changed."""
        (old, new), added, removed = self._names, earlier.added_names, earlier.removed_names
        sides = [(added - removed, old), (removed - added, new)] if added != removed else [(added, old)]
        return all(2 * len(names & own) >= len(names) for names, own in sides)

    @cached_property
    def _names(self) -> tuple[set[bytes], set[bytes]]:
        """The words of its old and of its new side, context included."""
        around = [line for edit in self.edits for line in edit.above + edit.below]
        old, new = (
            [*around, *(line for edit in self.edits for line in edit.removed)],
            [*around, *(line for edit in self.edits for line in edit.added)],
        )
        return _names_of_code(old), _names_of_code(new)

    def _split(self, line: int, hunk: bytes) -> Iterator[Edit]:
        runs = [(stays, list(run)) for stays, run in groupby(hunk.split(b"\n")[1:], lambda each: each[:1] in b" ")]
        for at, (stays, run) in enumerate(runs):
            removed = _marked(run, b" " if stays else b"-")
            if not stays:
                # The edits before it are made, and those after it are not yet, so that the shifts add up.
                above = _marked([each for _, other in runs[max(at - 3, 0) : at] for each in other[-6:]], b" +")
                below = _marked([each for _, other in runs[at + 1 : at + 4] for each in other[:6]], b" -")
                yield Edit(self.path, max(line, 1), above[-3:], removed, _marked(run, b"+"), below[:3])
            line += len(removed)


def names_in(text: bytes) -> list[bytes]:
    """Return the words of some code, without looking at its strings and comments any differently."""
    return _NAME.findall(text)


def _names_of_code(lines: list[bytes]) -> set[bytes]:
    return set(names_in(b" ".join(_logic(lines))))


def _logic(lines: list[bytes]) -> list[bytes]:
    return [line for _, line in LOGIC.findall(b"\n ".join([b"", *lines]))]


def _marked(lines: list[bytes], marks: bytes) -> list[bytes]:
    return [line[1:].rstrip() for line in lines if line[:1] in marks]


def code_tokens(path: str, lines: list[bytes]) -> list[bytes]:
    """Return the tokens of some lines, without those of imports and of lines that are comments."""
    logic = _logic(lines)
    if language_of(path).comments in ("hash", "python"):
        logic = [line for line in logic if not line.startswith(b"# ")]
    return [token for token in split_tokens(path, logic) if token != b"\n"]


def _phrases(words: list[bytes], length: int) -> Iterator[Phrase]:
    padded = [b""] * (length - 1) + words + [b""] * (length - 1)
    return zip(*(padded[start:] for start in range(length)), strict=False)
