"""Finding the lines that a commit *carries*: those that it moves or reformats without changing their meaning.

Git shows such a line as removed and added. Matching the two lets the line keep its true origin, so that a formatter or
a move to another file does not hide the commit that caused a bug.

Lines are compared by their stripped text (see `Side`). A *group* is a run of removed lines and a run of added lines
that differ only in layout. It is usually one line of each, and more where a statement is wrapped or joined. A *stretch*
is a sequence of groups that are consecutive on both sides, such as a function that has moved.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

from gitledger.topics.files.layout import differ_only_in_layout
from gitledger.topics.lines.rewording import find_rewordings
from gitledger.topics.lines.sides import Carry, FileDiff, Side, sides_of

# Both lengths count stripped text.
# Shorter code is often the same in two places by chance. `git blame -M` has the same threshold.
_MIN_MOVED_BYTES = 20
# A few statements that move within their file then run in another order. That is a real change, and may be a bug.
_MIN_REORDERED_BYTES = 100
# A commit mostly rearranges code if this much of its text is matched. Then even its short matches count as moves.
_MIN_SHARE_OF_A_REARRANGEMENT = 0.8
# These keep the work linear in files that repeat themselves.
_CANDIDATES_ON_EACH_SIDE = 4
_MAX_LINES_IN_A_GROUP = 200

_Group = tuple[range, range]
"""A run of removed lines and a run of added lines that differ only in layout."""


def find_carries(files: Sequence[FileDiff]) -> Iterator[Carry]:
    r"""Yield each added line that a commit carries or rewords, with the removed line that it comes from.

    Here lines 3 and 4 are joined. Both sides strip to `total=addpricetax`, so the new line 3 comes from both:

    >>> def carries(*files):
    ...     return [(each.path, each.line, each.old_path, each.old_line) for each in find_carries(files)]
    >>> joined = b"\n-total = add(price,\n-            tax)\n+total = add(price, tax)"
    >>> carries(FileDiff("a.py", "a.py", [(3, 2, 1)], joined))
    [('a.py', 3, 'a.py', 3), ('a.py', 3, 'a.py', 4)]

    Here a function moves from line 7 of one file to the top of a new file, and changes its quotes on the way:

    >>> removed = FileDiff("a.py", "a.py", [(7, 2, 0)], b"\n-def total(cart):\n-    return cart['sum']")
    >>> added = FileDiff("b.py", None, [(0, 0, 2)], b'\n+def total(cart):\n+    return cart["sum"]')
    >>> carries(removed, added)
    [('b.py', 0, 'a.py', 7), ('b.py', 1, 'a.py', 8)]

    A short line that goes from one hunk to another may be the same by chance, so it counts as new:

    >>> carries(FileDiff("a.py", "a.py", [(7, 1, 0), (40, 0, 1)], b"\n-count = 0\n+count = 0"))
    []
    """
    if all(file.old_path is None for file in files):
        return
    old, new = sides_of(files)
    if old.joined and new.joined:
        same = [pair for group in _Matcher(old, new).groups() for pair in _pair_lines(old, new, group)]
        for pairs, is_reworded in (same, False), (find_rewordings(old, new, same), True):
            for new_at, old_at in pairs:
                (file, line), (old_file, old_line) = new.file_and_line(new_at), old.file_and_line(old_at)
                yield Carry(file.path, line, old_file.old_path or "", old_line, is_reworded)
    yield from _carry_hunks_without_text(old, new)


class _Matcher:
    """A greedy matcher: it goes through the added lines once, and takes the longest stretch that starts at each."""

    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new, self._prefixes = old, new, new.prefixes(_MIN_MOVED_BYTES)
        self._old_by_prefix = old.lines_by_key(old.prefixes(_MIN_MOVED_BYTES), self._prefixes)
        self._old_by_text = old.lines_by_key(old.stripped, new.stripped)
        self._say_the_same = cache(differ_only_in_layout)  # A formatter makes the same change in many places.

    def groups(self) -> list[_Group]:
        """Return the groups that count as carried, in the order of their added lines."""
        old, new = self._old, self._new
        sure, doubtful, done = list[_Group](), list[_Group](), 0
        hunk_starts = {new.next_with_text(start) for start in new.starts}
        for new_at in compress(range(len(new.texts)), new.stripped):
            may_match = (
                self._prefixes[new_at] in self._old_by_prefix
                or new.stripped[new_at] in self._old_by_text
                or new_at in hunk_starts
            )
            if (
                new_at >= done
                and may_match
                and (stretch := self._longest_stretch(new_at) or self._single_group(new_at))
            ):
                (sure if self._is_sure(stretch) else doubtful).extend(stretch)
                done = stretch[-1][1].stop
        # If a commit mostly rearranges code, the doubtful stretches count too. Git's diff cuts one long move into short
        # pieces wherever the old and the new code happen to have a line in common.
        both = sorted(sure + doubtful, key=lambda group: group[1].start)
        removed = {new_at for lines, _ in both for new_at in lines}
        added = {new_at for _, lines in both for new_at in lines}
        is_rearrangement = old.share_of_text(removed) >= _MIN_SHARE_OF_A_REARRANGEMENT and (
            new.share_of_text(added) >= _MIN_SHARE_OF_A_REARRANGEMENT or self._spans_files(sure)
        )
        return both if is_rearrangement and len(old.joined) >= _MIN_MOVED_BYTES else sure

    def _is_sure(self, stretch: list[_Group]) -> bool:
        """Tell whether a stretch stays in its hunk, or is too long to be a chance match or a few reordered lines."""
        (old_at, new_at), end = (lines.start for lines in stretch[0]), stretch[-1][1].stop
        if self._old.hunk_of[old_at] == self._new.hunk_of[new_at]:
            return True
        # Indented code is probably inside a function, where the order of statements matters.
        may_be_reordered = self._new.texts[new_at][:1].isspace() and not self._spans_files(stretch[:1])
        return self._new.offsets[end] - self._new.offsets[new_at] >= (
            _MIN_REORDERED_BYTES if may_be_reordered else _MIN_MOVED_BYTES
        )

    def _spans_files(self, groups: list[_Group]) -> bool:
        """Tell whether any of the groups moves from one file to another."""
        return any(self._old.file_at(old.start) is not self._new.file_at(new.start) for old, new in groups)

    def _longest_stretch(self, new_at: int) -> list[_Group]:
        """Return the longest stretch from an added line, trying the removed lines that begin with the same text."""
        candidates = self._nearest(self._old_by_prefix.get(self._prefixes[new_at], []), new_at)
        stretches = (self._stretch(old_at, new_at) for old_at in candidates)
        return max(stretches, key=lambda groups: groups[-1][1].stop if groups else 0, default=[])

    def _single_group(self, new_at: int) -> list[_Group]:
        """Return a stretch of one group, or an empty list, for an added line at which no longer match starts.

        If the line is the first of its hunk, the hunk's first removed line is tried. Then the nearest removed line with
        the same stripped text is tried.
        """
        old, new, hunk = self._old, self._new, self._new.hunk_of[new_at]
        candidates = self._nearest(self._old_by_text.get(new.stripped[new_at], []), new_at)[:1]
        if new.offsets[new_at] == new.offsets[new.starts[hunk]] and old.starts[hunk] < old.starts[hunk + 1]:
            candidates.insert(0, old.next_with_text(old.starts[hunk]))
        return next(([group] for old_at in candidates if (group := self._group(old_at, new_at))), [])

    def _nearest(self, candidates: list[int], new_at: int) -> list[int]:
        """Return the few removed lines among `candidates` that are nearest to an added line, its own hunk first."""
        if len(candidates) < 2:
            return candidates
        hunk = self._new.hunk_of[new_at]
        first, end = self._old.starts[hunk : hunk + 2]
        place = min(first + new_at - self._new.starts[hunk], max(end - 1, first))
        middle = bisect_left(candidates, place)
        near = candidates[max(middle - _CANDIDATES_ON_EACH_SIDE, 0) : middle + _CANDIDATES_ON_EACH_SIDE]
        return sorted(near, key=lambda old_at: (not first <= old_at < end, abs(old_at - place)))

    def _stretch(self, old_at: int, new_at: int) -> list[_Group]:
        """Return the consecutive groups that start at a removed line and an added line."""
        groups = []
        while group := self._group(old_at, new_at):
            groups.append(group)
            old_at, new_at = self._old.next_with_text(group[0].stop), self._new.next_with_text(group[1].stop)
        return groups

    def _group(self, old_at: int, new_at: int) -> _Group | None:
        """Return the smallest group that starts at a removed line and an added line, or None if they do not match.

        Equal stripped text is only a quick first test: `f(a, b)` and `f(ab)` pass it. The tokens are compared next.
        """
        old, new = self._old, self._new
        if not (ends := self._ends_of_equal_text(old_at, new_at)):
            return None
        removed, added = old.with_trailing_brackets(old_at, ends[0]), new.with_trailing_brackets(new_at, ends[1])
        if old.texts[old_at].strip() == new.texts[new_at].strip():
            return removed, added
        before, after = tuple(old.texts[removed.start : removed.stop]), tuple(new.texts[added.start : added.stop])
        return (removed, added) if self._say_the_same(new.file_at(new_at).path, before, after) else None

    def _ends_of_equal_text(self, old_at: int, new_at: int) -> tuple[int, int] | None:
        """Find the shortest runs of old and new lines whose stripped text is equal, and return their ends.

        The runs start at the two given lines. `f(a,` and `b)` match `f(a, b)`.
        """
        old, new, old_end, new_end = self._old.stripped, self._new.stripped, old_at + 1, new_at + 1
        if old_at == len(old) or new_at == len(new):
            return None
        old_text, new_text = old[old_at], new[new_at]
        while old_text != new_text:
            if old_end - old_at + new_end - new_at > _MAX_LINES_IN_A_GROUP:
                return None
            if new_text.startswith(old_text) and old_end < len(old):
                old_text, old_end = old_text + old[old_end], old_end + 1
            elif old_text.startswith(new_text) and new_end < len(new):
                new_text, new_end = new_text + new[new_end], new_end + 1
            else:
                return None
        return old_end, new_end


def _pair_lines(old: Side, new: Side, group: _Group) -> Iterator[tuple[int, int]]:
    """Yield the pairs of an added and a removed line of a group whose stripped texts overlap.

    An added line without text is paired with the same removed line as the line before it, or with the next removed line
    if that has no text either.
    """
    removed, added = group
    shift, old_at = old.offsets[removed.start] - new.offsets[added.start], removed.start
    hunk_start = new.starts[new.hunk_of[added.start]]
    if new.next_with_text(hunk_start) == added.start:
        yield from ((new_at, old_at) for new_at in range(hunk_start, added.start))
    for new_at in added:
        if new.stripped[new_at]:
            first = bisect_right(old.offsets, new.offsets[new_at] + shift, removed.start) - 1
            old_at = bisect_left(old.offsets, new.offsets[new_at + 1] + shift, first) - 1
            yield from ((new_at, each) for each in range(first, old_at + 1) if old.stripped[each])
        else:
            old_at += old_at + 1 in removed and not old.stripped[old_at + 1]
            yield new_at, old_at


def _carry_hunks_without_text(old: Side, new: Side) -> Iterator[Carry]:
    """Yield carries for the hunks that add only blank lines and lone brackets.

    Such lines mean nothing by themselves. They take the origin of the first line that the hunk removes, or if it
    removes none, of the line above it.
    """
    for hunk, (file, first_line) in enumerate(new.file_hunks):
        start, end = new.starts[hunk : hunk + 2]
        if file.old_path and start < end and new.offsets[start] == new.offsets[end]:
            replaces = old.starts[hunk] < old.starts[hunk + 1]
            old_line = max(old.file_hunks[hunk].first_line - (not replaces), 0)
            yield from (Carry(file.path, first_line + n, file.old_path, old_line) for n in range(end - start))
