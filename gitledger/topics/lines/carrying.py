"""Finding the lines that a commit only carries: those that it moves, in a file or to another, or lays out anew.

The commit's removed lines form one row, and its added lines another. A *group* is some lines of each that say the
same: one and one, or more where a statement is wrapped or joined. Groups that follow each other form a *stretch*.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, repeat
from typing import NamedTuple

from gitledger.topics.files.layout import ink, say_the_same
from gitledger.topics.lines.scripts import Hunk, new_starts

# Shorter code is the same in two places by chance. `git blame -M` draws the same line.
_LEAST_MOVED_INK = 20
_KEPT_BY_A_REARRANGEMENT = 0.6
_KEY_LENGTH = 12
# These keep the work linear in files that repeat themselves.
_MOST_TRIES = 4
_MOST_LINES_IN_A_GROUP = 200

_REMOVED, _ADDED = re.compile(rb"\n-(.*)"), re.compile(rb"\n\+(.*)")


class FileDiff(NamedTuple):
    """How a commit changes one file."""

    path: str
    old_path: str | None
    hunks: list[Hunk]
    text: bytes
    """The hunks without context, in which a newline comes before every line."""


class Carry(NamedTuple):
    """An added line, and a line of the parent that it says again. Lines count from 0."""

    path: str
    line: int
    old_path: str
    old_line: int


class _Place(NamedTuple):
    """A hunk, with the number of its first line on one side."""

    file: FileDiff
    first_line: int


class _Side:
    """All lines that a commit removes, or all that it adds, in a row."""

    def __init__(self, texts: list[bytes], places: list[_Place], counts: list[int]) -> None:
        self.texts, self.places = texts, places
        self.inks = ink(b"\n".join(texts)).split(b"\n")
        self.offsets = [0, *accumulate(map(len, self.inks))]
        self.stream = b"".join(self.inks)
        self.starts = [0, *accumulate(counts)]
        """Where in the row each hunk starts."""
        self.hunks = list(chain.from_iterable(map(repeat, range(len(counts)), counts)))
        """The hunk of each line."""

    def keys(self) -> list[bytes]:
        """Return the ink that starts at each line, which is the same however the lines are wrapped."""
        return [self.stream[offset : offset + _KEY_LENGTH] for offset in self.offsets[:-1]]

    def file_and_line(self, at: int) -> tuple[FileDiff, int]:
        hunk = self.hunks[at]
        return self.places[hunk].file, self.places[hunk].first_line + at - self.starts[hunk]

    def next_inked(self, at: int) -> int:
        """Return the first line from here on that has ink, or the end of the row."""
        return bisect_right(self.offsets, self.offsets[at], at) - 1

    def with_closers(self, first: int, end: int) -> range:
        """Return some lines with the blank ones and the lone brackets that follow them in their hunk."""
        return range(first, min(self.next_inked(end), self.starts[self.hunks[end - 1] + 1]))


_Group = tuple[range, range]
"""Removed lines, and added lines that say the same."""


def find_carries(files: Sequence[FileDiff]) -> Iterator[Carry]:
    """Yield the carries of one commit. A line that joins several has one for each."""
    if all(file.old_path is None for file in files):
        return
    old, new = _sides(files)
    if old.texts and new.texts:
        for group in _Matcher(old, new).groups():
            for at, source in _pair_lines(old, new, group):
                (file, line), (old_file, old_line) = new.file_and_line(at), old.file_and_line(source)
                yield Carry(file.path, line, old_file.old_path or "", old_line)
    yield from _carry_hunks_without_ink(old, new)


def _sides(files: Sequence[FileDiff]) -> tuple[_Side, _Side]:
    old_places = [_Place(file, start) for file in files for start, _, _ in file.hunks]
    new_places = [_Place(file, start) for file in files for start in new_starts(file.hunks)]
    text, hunks = b"".join(file.text for file in files), [hunk for file in files for hunk in file.hunks]
    return (
        _Side(_REMOVED.findall(text), old_places, [removed for _, removed, _ in hunks]),
        _Side(_ADDED.findall(text), new_places, [added for _, _, added in hunks]),
    )


class _Matcher:
    """Goes through the added lines once, and takes the longest stretch that starts at each."""

    def __init__(self, old: _Side, new: _Side) -> None:
        self._old, self._new = old, new
        old_keys, self._keys = old.keys(), new.keys()
        shared = {*old.inks, *old_keys}.intersection(chain(new.inks, self._keys))
        self._starts = defaultdict[bytes, list[int]](list)
        for at, (line_ink, key) in enumerate(zip(old.inks, old_keys, strict=True)):
            if line_ink:
                if line_ink in shared:
                    self._starts[line_ink].append(at)
                if key in shared and key != line_ink:
                    self._starts[key].append(at)

    def groups(self) -> list[_Group]:
        """Return the groups in the order of their added lines."""
        old, new, starts = self._old, self._new, self._starts
        groups, doubtful, done = list[_Group](), list[_Group](), 0
        hunk_starts = {new.next_inked(start) for start in new.starts}
        for at in compress(range(len(new.texts)), new.inks):
            if at >= done and (self._keys[at] in starts or new.inks[at] in starts or at in hunk_starts):
                best = max((self._stretch(source, at) for source in self._sources(at)), key=self._reach, default=[])
                if self._reach(best) - new.offsets[at] >= _LEAST_MOVED_INK:
                    groups += best
                    done = best[-1][1].stop
                elif best and old.hunks[best[0][0].start] == new.hunks[at]:
                    groups.append(best[0])
                    done = best[0][1].stop
                else:
                    doubtful += best[:1]
        # Git's diff cuts a move into short pieces where the code around it looks alike.
        if doubtful and self._is_rearrangement(groups + doubtful):
            return sorted(groups + doubtful, key=lambda group: group[1].start)
        return groups

    def _reach(self, stretch: list[_Group]) -> int:
        """Return how much added ink there is up to the end of a stretch."""
        return self._new.offsets[stretch[-1][1].stop] if stretch else 0

    def _is_rearrangement(self, groups: list[_Group]) -> bool:
        """Tell whether most of what the commit removes is said again."""
        kept = sum(len(self._old.inks[at]) for at in {at for removed, _ in groups for at in removed})
        return kept >= max(_LEAST_MOVED_INK, _KEPT_BY_A_REARRANGEMENT * len(self._old.stream))

    def _sources(self, at: int) -> Iterable[int]:
        """Return the removed lines at which a stretch may start, those nearest to the added line's place first."""
        hunk = self._new.hunks[at]
        first, end = self._old.starts[hunk : hunk + 2]
        place = min(first + at - self._new.starts[hunk], max(end - 1, first))
        found = [self._old.next_inked(first)] if first < end else []
        for key in (self._new.inks[at], self._keys[at]):
            middle = bisect_left(starts := self._starts.get(key, []), place)
            found += starts[max(middle - _MOST_TRIES, 0) : middle + _MOST_TRIES]
        return sorted(set(found), key=lambda source: (not first <= source < end, abs(source - place), source))

    def _stretch(self, source: int, at: int) -> list[_Group]:
        """Return the groups that follow each other from two lines on."""
        groups = []
        while group := self._group(source, at):
            groups.append(group)
            source, at = self._old.next_inked(group[0].stop), self._new.next_inked(group[1].stop)
        return groups

    def _group(self, source: int, at: int) -> _Group | None:
        """Return the fewest lines from two on that say the same, if any do."""
        old, new = self._old, self._new
        if not (ends := self._same_ink(source, at)):
            return None
        removed, added = old.with_closers(source, ends[0]), new.with_closers(at, ends[1])
        if old.texts[source].strip() == new.texts[at].strip():
            return removed, added
        before, after = old.texts[removed.start : removed.stop], new.texts[added.start : added.stop]
        return (removed, added) if say_the_same(new.file_and_line(at)[0].path, before, after) else None

    def _same_ink(self, source: int, at: int) -> tuple[int, int] | None:
        """Return where the fewest lines from two on end that have the same ink."""
        old, new, old_end, new_end = self._old, self._new, source, at
        old_ink = new_ink = b""
        while new_end - at + old_end - source < _MOST_LINES_IN_A_GROUP:
            if len(old_ink) < len(new_ink) and old_end < len(old.texts):
                old_ink, old_end = old_ink + old.inks[old_end], old_end + 1
            elif len(old_ink) >= len(new_ink) and new_end < len(new.texts):
                new_ink, new_end = new_ink + new.inks[new_end], new_end + 1
            else:
                break
            if old_ink == new_ink:
                return old_end, new_end
            if not (old_ink.startswith(new_ink) or new_ink.startswith(old_ink)):
                break
        return None


def _pair_lines(old: _Side, new: _Side, group: _Group) -> Iterator[tuple[int, int]]:
    """Yield each added line of a group with each removed line that it has ink of. One without follows the last."""
    removed, added = group
    shift, source = old.offsets[removed.start] - new.offsets[added.start], removed.start
    hunk_start = new.starts[new.hunks[added.start]]
    if new.next_inked(hunk_start) == added.start:
        yield from ((at, source) for at in range(hunk_start, added.start))
    for at in added:
        if new.inks[at]:
            first = bisect_right(old.offsets, new.offsets[at] + shift, removed.start) - 1
            source = bisect_left(old.offsets, new.offsets[at + 1] + shift, first) - 1
            yield from ((at, each) for each in range(first, source + 1) if old.inks[each])
        else:
            source += source + 1 in removed and not old.inks[source + 1]
            yield at, source


def _carry_hunks_without_ink(old: _Side, new: _Side) -> Iterator[Carry]:
    """Blank lines and lone brackets say nothing by themselves, so they go with the line in their place."""
    for hunk, (file, first_line) in enumerate(new.places):
        start, end = new.starts[hunk : hunk + 2]
        if file.old_path and start < end and new.offsets[start] == new.offsets[end]:
            replaces = old.starts[hunk] < old.starts[hunk + 1]
            old_line = max(old.places[hunk].first_line - (not replaces), 0)
            yield from (Carry(file.path, first_line + at, file.old_path, old_line) for at in range(end - start))
