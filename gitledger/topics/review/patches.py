"""A file's patch as the edits that it makes, each in words that do not depend on layout or comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from gitledger.git.blobs import BlobPair, diff_blobs, find_missing_blobs
from gitledger.git.sealed import SealedGit
from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.languages import language_of
from gitledger.topics.files.layout import compare_layout, ink, split_tokens

Phrase = tuple[bytes, ...]
"""Some tokens in a row. Those that span the edge of an edit tell where it is."""

_PHRASE_LENGTH = 4
_LEAST_INK_OF_A_LANDMARK = 4
_HUNK = re.compile(rb"\n@@ -(\d+).*((?:\n[^@].*|\n(?=\n))*)")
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


@frozen
class Edit:
    """Changed lines in a row, with the lines that stay around them."""

    path: str
    line: int
    """Its first line in the old file, from 1."""
    above: list[bytes]
    removed: list[bytes]
    added: list[bytes]
    below: list[bytes]

    @cached_property
    def removed_tokens(self) -> list[bytes]:
        return _code_tokens(self.path, self.removed)

    @cached_property
    def added_tokens(self) -> list[bytes]:
        return _code_tokens(self.path, self.added)

    @cached_property
    def shift_of_code(self) -> Shift:
        old, new = (_code_tokens(self.path, self.above + own + self.below) for own in (self.removed, self.added))
        return Shift.between(_phrases(old, _PHRASE_LENGTH), _phrases(new, _PHRASE_LENGTH))

    @cached_property
    def shift_of_lines(self) -> Shift:
        """The same of whole lines, for edits to nothing but nesting, imports or comments."""
        old, new = (self.above + own + self.below for own in (self.removed, self.added))
        return Shift.between(_phrases(old, 2), _phrases(new, 2))

    @cached_property
    def landmarks(self) -> set[bytes]:
        """The lines in and around it that say something, by which its place is known again."""
        lines = map(ink, self.above + self.removed + self.added + self.below)
        return {line for line in lines if len(line) >= _LEAST_INK_OF_A_LANDMARK}

    @cached_property
    def surroundings(self) -> set[bytes]:
        return self.landmarks.intersection(map(ink, self.above + self.below))


@frozen
class Patch:
    """How one file changes."""

    path: str
    text: bytes
    """Its hunks with context, in which a newline comes before every line."""

    @cached_property
    def edits(self) -> list[Edit]:
        """The edits, unless all that changes is the layout."""
        text = _NO_NEWLINE_NOTE.sub(b"", self.text)
        if compare_layout(self.path, text) == "layout":
            return []
        return [edit for start, lines in _HUNK.findall(text) for edit in self._split(int(start), lines)]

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


def read_patches(git: SealedGit, files: Sequence[tuple[str, BlobPair]], most_bytes: int) -> dict[int, Patch | None]:
    """Return the patches of the text files by their place in the list. One that is missing or too long is None."""
    missing = find_missing_blobs(git, {blob for _, pair in files for blob in pair if blob})
    texts: dict[BlobPair, bytes | None] = {pair: None for _, pair in files if not missing.isdisjoint(pair)}
    pairs = list(dict.fromkeys(pair for _, pair in files if pair not in texts))
    for pair, diff in diff_blobs(git, pairs, with_text=True, with_context=True):
        texts[pair] = diff.text if len(diff.text) <= most_bytes and (diff.text or not diff.hunks) else None
        most_bytes -= len(texts[pair] or b"")
    found = ((at, path, texts[pair]) for at, (path, pair) in enumerate(files) if pair in texts)
    return {at: None if text is None else Patch(path, text) for at, path, text in found}


def _marked(lines: list[bytes], marks: bytes) -> list[bytes]:
    return [line[1:].rstrip() for line in lines if line[:1] in marks]


def _code_tokens(path: str, lines: list[bytes]) -> list[bytes]:
    logic = [line for _, line in LOGIC.findall(b"\n ".join([b"", *lines]))]
    if language_of(path).comments in ("hash", "python"):
        logic = [line for line in logic if not line.startswith(b"# ")]
    return [token for token in split_tokens(path, logic) if token != b"\n"]


def _phrases(words: list[bytes], length: int) -> Iterator[Phrase]:
    padded = [b""] * (length - 1) + words + [b""] * (length - 1)
    return zip(*(padded[start:] for start in range(length)), strict=False)
