"""Finding the lines that a commit only carries: those that it moves, in a file or to another, or lays out anew.

The commit's removed lines form one row, and its added lines another. A *group* is some lines of each that say the
same: one and one, or more where a statement is wrapped or joined. Groups that follow each other form a *stretch*.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

from gitledger.topics.files.layout import say_the_same
from gitledger.topics.lines.rewording import find_rewordings
from gitledger.topics.lines.sides import Carry, FileDiff, Side, sides_of

# Shorter code is the same in two places by chance. `git blame -M` draws the same line.
_LEAST_MOVED_INK = 20
# A few statements that go elsewhere in their file run at another time, which is a change and may be a bug.
_LEAST_BLOCK_INK = 100
_MOST = 0.8
# These keep the work linear in files that repeat themselves.
_MOST_TRIES = 4
_MOST_LINES_IN_A_GROUP = 200

_Group = tuple[range, range]
"""Removed lines, and added lines that say the same."""


def find_carries(files: Sequence[FileDiff]) -> Iterator[Carry]:
    """Yield the carries of one commit, and the lines that it rewords. A line that joins several has one for each."""
    if all(file.old_path is None for file in files):
        return
    old, new = sides_of(files)
    if old.stream and new.stream:
        same = [pair for group in _Matcher(old, new).groups() for pair in _pair_lines(old, new, group)]
        for pairs, is_reworded in (same, False), (find_rewordings(old, new, same), True):
            for at, source in pairs:
                (file, line), (old_file, old_line) = new.file_and_line(at), old.file_and_line(source)
                yield Carry(file.path, line, old_file.old_path or "", old_line, is_reworded)
    yield from _carry_hunks_without_ink(old, new)


class _Matcher:
    """Goes through the added lines once, and takes the longest stretch that starts at each."""

    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new, self._keys = old, new, new.keys(_LEAST_MOVED_INK)
        self._by_key = old.index(old.keys(_LEAST_MOVED_INK), self._keys)
        self._by_ink = old.index(old.inks, new.inks)
        self._say_the_same = cache(say_the_same)  # A change of style respells the same line in many places.

    def groups(self) -> list[_Group]:
        """Return the groups in the order of their added lines."""
        old, new = self._old, self._new
        sure, doubtful, done = list[_Group](), list[_Group](), 0
        hunk_starts = {new.next_inked(start) for start in new.starts}
        for at in compress(range(len(new.texts)), new.inks):
            may_match = self._keys[at] in self._by_key or new.inks[at] in self._by_ink or at in hunk_starts
            if at >= done and may_match and (stretch := self._longest_stretch(at) or self._short_stretch(at)):
                (sure if self._is_sure(stretch) else doubtful).extend(stretch)
                done = stretch[-1][1].stop
        # If a commit does little but rearrange, all pieces count. Git's diff cuts a move up where code looks alike.
        both = sorted(sure + doubtful, key=lambda group: group[1].start)
        removed = {at for lines, _ in both for at in lines}
        added = {at for _, lines in both for at in lines}
        is_move = old.share_of_ink(removed) >= _MOST and (new.share_of_ink(added) >= _MOST or self._spans_files(sure))
        return both if is_move and len(old.stream) >= _LEAST_MOVED_INK else sure

    def _is_sure(self, stretch: list[_Group]) -> bool:
        """Tell whether a stretch stays in place, or moves and is no matter of chance or of a new order of steps."""
        (source, at), end = (lines.start for lines in stretch[0]), stretch[-1][1].stop
        if self._old.hunks[source] == self._new.hunks[at]:
            return True
        may_be_steps = self._new.texts[at][:1].isspace() and not self._spans_files(stretch[:1])
        return self._new.offsets[end] - self._new.offsets[at] >= (
            _LEAST_BLOCK_INK if may_be_steps else _LEAST_MOVED_INK
        )

    def _spans_files(self, groups: list[_Group]) -> bool:
        return any(self._old.file_at(old.start) is not self._new.file_at(new.start) for old, new in groups)

    def _longest_stretch(self, at: int) -> list[_Group]:
        sources = self._nearest(self._by_key.get(self._keys[at], []), at)
        stretches = (self._stretch(source, at) for source in sources)
        return max(stretches, key=lambda groups: groups[-1][1].stop if groups else 0, default=[])

    def _short_stretch(self, at: int) -> list[_Group]:
        """Return one group, from the start of the same hunk or from the nearest line with the same ink."""
        old, new, hunk = self._old, self._new, self._new.hunks[at]
        sources = self._nearest(self._by_ink.get(new.inks[at], []), at)[:1]
        if new.offsets[at] == new.offsets[new.starts[hunk]] and old.starts[hunk] < old.starts[hunk + 1]:
            sources.insert(0, old.next_inked(old.starts[hunk]))
        return next(([group] for source in sources if (group := self._group(source, at))), [])

    def _nearest(self, sources: list[int], at: int) -> list[int]:
        """Return a few of some removed lines, those nearest to an added line's place first."""
        if len(sources) < 2:
            return sources
        hunk = self._new.hunks[at]
        first, end = self._old.starts[hunk : hunk + 2]
        place = min(first + at - self._new.starts[hunk], max(end - 1, first))
        middle = bisect_left(sources, place)
        near = sources[max(middle - _MOST_TRIES, 0) : middle + _MOST_TRIES]
        return sorted(near, key=lambda source: (not first <= source < end, abs(source - place)))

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
        before, after = tuple(old.texts[removed.start : removed.stop]), tuple(new.texts[added.start : added.stop])
        return (removed, added) if self._say_the_same(new.file_at(at).path, before, after) else None

    def _same_ink(self, source: int, at: int) -> tuple[int, int] | None:
        """Return where the fewest lines from two on end that have the same ink."""
        old, new, old_end, new_end = self._old.inks, self._new.inks, source + 1, at + 1
        if source == len(old) or at == len(new):
            return None
        old_ink, new_ink = old[source], new[at]
        while old_ink != new_ink:
            if old_end - source + new_end - at > _MOST_LINES_IN_A_GROUP:
                return None
            if new_ink.startswith(old_ink) and old_end < len(old):
                old_ink, old_end = old_ink + old[old_end], old_end + 1
            elif old_ink.startswith(new_ink) and new_end < len(new):
                new_ink, new_end = new_ink + new[new_end], new_end + 1
            else:
                return None
        return old_end, new_end


def _pair_lines(old: Side, new: Side, group: _Group) -> Iterator[tuple[int, int]]:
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


def _carry_hunks_without_ink(old: Side, new: Side) -> Iterator[Carry]:
    """Blank lines and lone brackets say nothing by themselves, so they go with the line in their place."""
    for hunk, (file, first_line) in enumerate(new.places):
        start, end = new.starts[hunk : hunk + 2]
        if file.old_path and start < end and new.offsets[start] == new.offsets[end]:
            replaces = old.starts[hunk] < old.starts[hunk + 1]
            old_line = max(old.places[hunk].first_line - (not replaces), 0)
            yield from (Carry(file.path, first_line + at, file.old_path, old_line) for at in range(end - start))
