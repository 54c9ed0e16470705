"""Parses a file's patch into edits, and describes each by its tokens, so that layout and comments do not matter."""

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
"""An n-gram: a few consecutive tokens or lines. Those that reach into an edit's context tie the edit to its place."""

_PHRASE_LENGTH = 4
# In bytes without white space. Shorter lines, such as `}`, occur everywhere.
_SHORTEST_LANDMARK = 4
_HUNK = re.compile(rb"\n@@ -(\d+).*((?:\n[^@].*|\n(?=\n))*)")
_DECLARATION = re.compile(rb"\b(?:def|fn|func|function) (\w+)")
_NAME = re.compile(rb"[A-Za-z_]\w*")
_NO_NEWLINE_NOTE = re.compile(rb"\n\\.*")


class PhraseDelta(NamedTuple):
    """The phrases that a text gains and loses through a change, with their counts."""

    gained: Counter[Phrase]
    lost: Counter[Phrase]

    @classmethod
    def between(cls, old: Iterable[Phrase], new: Iterable[Phrase]) -> "PhraseDelta":
        before, after = Counter(old), Counter(new)
        return cls(after - before, before - after)

    @classmethod
    def total(cls, deltas: Iterable["PhraseDelta"]) -> "PhraseDelta":
        """Add up several deltas. A phrase that one loses and another gains has only moved, and cancels out."""
        gained, lost = Counter[Phrase](), Counter[Phrase]()
        for each in deltas:
            gained.update(each.gained)
            lost.update(each.lost)
        return cls(gained - lost, lost - gained)

    def within(self, whole: "PhraseDelta") -> "PhraseDelta":
        """Return the part of this delta that has not cancelled out in `whole`, a total that includes it."""
        return PhraseDelta(self.gained & whole.gained, self.lost & whole.lost)


@frozen(eq=False)
class Edit:
    """A run of consecutive changed lines, with up to three lines of context above and below."""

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
    def gained_tokens(self) -> Counter[bytes]:
        """The tokens that the added lines have more often than the removed lines."""
        return self.added_tokens - self.removed_tokens

    @cached_property
    def gained_count(self) -> int:
        return self.gained_tokens.total()

    @cached_property
    def distance(self) -> int:
        """The size of the edit: how many tokens it adds or removes, not counting those on both sides."""
        return (self.removed_tokens - self.added_tokens).total() + self.gained_count

    @cached_property
    def removed_names(self) -> set[bytes]:
        """The words in the removed code. They are far cheaper to find than tokens, and rule out most comparisons."""
        return _names_of_code(self.removed)

    @cached_property
    def added_names(self) -> set[bytes]:
        return _names_of_code(self.added)

    @cached_property
    def removed_lines(self) -> set[bytes]:
        """The removed lines that are statements, with white space stripped."""
        return set(map(strip_layout, filter(is_statement, self.removed)))

    @cached_property
    def added_lines(self) -> set[bytes]:
        return set(map(strip_layout, filter(is_statement, self.added)))

    @cached_property
    def declared(self) -> set[bytes]:
        """The functions whose first line it removes or edits."""
        return set(_DECLARATION.findall(b"\n".join(self.removed)))

    @cached_property
    def token_delta(self) -> PhraseDelta:
        """The phrases of tokens that the edit gains and loses."""
        old, new = (code_tokens(self.path, self.above + own + self.below) for own in (self.removed, self.added))
        return PhraseDelta.between(_phrases(old, _PHRASE_LENGTH), _phrases(new, _PHRASE_LENGTH))

    @cached_property
    def line_delta(self) -> PhraseDelta:
        """The pairs of lines that the edit gains and loses. These also show edits to nesting, imports or comments."""
        old, new = (self.above + own + self.below for own in (self.removed, self.added))
        return PhraseDelta.between(_phrases(old, 2), _phrases(new, 2))

    @cached_property
    def landmarks(self) -> set[bytes]:
        """The lines in and around the edit that are long enough to recognise its place by, without white space."""
        lines = map(strip_layout, self.above + self.removed + self.added + self.below)
        return {line for line in lines if len(line) >= _SHORTEST_LANDMARK}

    @cached_property
    def surroundings(self) -> set[bytes]:
        """The landmarks among the context lines."""
        return self.landmarks.intersection(map(strip_layout, self.above + self.below))


@frozen(eq=False)
class ParsedPatch:
    """How one file changes."""

    path: str
    text: bytes
    """The hunks with their context. Every line is preceded by a newline, the first one too."""

    @cached_property
    def edits(self) -> list[Edit]:
        """All its edits, from the top."""
        text = _NO_NEWLINE_NOTE.sub(b"", self.text)
        return [edit for start, lines in _HUNK.findall(text) for edit in self._split(int(start), lines)]

    @cached_property
    def edits_beyond_layout(self) -> list[Edit]:
        """All edits, or none if the patch only changes white space and line breaks."""
        old = strip_layout(b"".join(line for edit in self.edits for line in edit.removed))
        new = strip_layout(b"".join(line for edit in self.edits for line in edit.added))
        is_layout = old == new and compare_layout(self.path, _NO_NEWLINE_NOTE.sub(b"", self.text)) == "layout"
        return [] if is_layout else self.edits

    @cached_property
    def dropped_functions(self) -> set[bytes]:
        """The names of the functions that the patch deletes or renames."""
        return {name for edit in self.edits_beyond_layout for name in edit.declared} - self.redeclared

    @cached_property
    def redeclared(self) -> set[bytes]:
        """The names of the functions whose signature the patch changes."""
        return {name for edit in self.edits_beyond_layout for name in edit.declared & edit.added_names if edit.distance}

    @cached_property
    def changes_line_ends(self) -> bool:
        """Whether some edit changes only line endings or trailing white space, which comparing edits cannot see."""
        return any(edit.removed == edit.added for edit in self.edits)

    def has_all_words_of(self, other: Edit) -> bool:
        old, new = self._names
        return all(name in old or name in new for names in (other.removed_names, other.added_names) for name in names)

    def may_take_back(self, earlier: Edit) -> bool:
        """Tell cheaply whether this patch could take back an earlier edit.

        Its old side must have at least half of the words that the edit added, and its new side half of those it
        removed.
        """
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
                # The context above includes the earlier edits, and that below excludes the later ones. So each edit
                # starts from the text that the previous one left, and their deltas add up to that of the patch.
                above = _marked([each for _, other in runs[max(at - 3, 0) : at] for each in other[-6:]], b" +")
                below = _marked([each for _, other in runs[at + 1 : at + 4] for each in other[:6]], b" -")
                yield Edit(self.path, max(line, 1), above[-3:], removed, _marked(run, b"+"), below[:3])
            line += len(removed)


def identifiers_in(text: bytes) -> list[bytes]:
    """Return the identifiers in some code, including the words in its strings and comments."""
    return _NAME.findall(text)


def _names_of_code(lines: list[bytes]) -> set[bytes]:
    return set(identifiers_in(b" ".join(_logic(lines))))


def _logic(lines: list[bytes]) -> list[bytes]:
    return [line for _, line in LOGIC.findall(b"\n ".join([b"", *lines]))]


def _marked(lines: list[bytes], marks: bytes) -> list[bytes]:
    """Return the lines of a hunk that start with one of the given diff marks, without the mark."""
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
