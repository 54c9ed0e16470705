"""Telling whether a change takes back the edits of an earlier commit.

An edit is taken back if the change loses the phrases that it brought, and brings back those that it removed. That
holds at its edges too, so deleting a whole function, or rewriting it, undoes none of the fixes in it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeVar

from gitledger.topics.files.fingerprints import SHORTEST_DISTINCTIVE_LINE
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.lost_checks import CheckFinder
from gitledger.topics.review.patches import Edit, ParsedPatch, Phrase, Shift

_Counted = TypeVar("_Counted", Phrase, bytes)
Grain = Literal["code", "lines"]
"""What edits are compared by: the tokens of their code, or if that does not change, their whole lines."""
_GRAINS: tuple[Grain, ...] = ("code", "lines")
_MOST = 0.7
_LEAST_TOKENS_TO_CUT_OUT = 4
_MOST_PLACES_TRIED = 12


class Effect(NamedTuple):
    """What one edit adds to its commit. Whatever it only moves to another edit is left out."""

    edit: Edit
    grain: Grain
    shift: Shift

    @property
    def weight(self) -> float:
        """Its part in its commit. A long edit counts for more, but one changed condition can be the fix."""
        return math.sqrt(sum(side.total() for side in self.shift)) if self.grain == "code" else 1


class CounterEdit(NamedTuple):
    """An edit of the change in the place of an earlier one."""

    edit: Edit
    takes_back: bool
    """Otherwise it writes something else there."""


def effects_of(patches: Sequence[ParsedPatch]) -> list[Effect]:
    """Return the edits that a commit's effect lies in: those of code, or if there are none, all."""
    for grain in _GRAINS:
        edits = [edit for patch in patches for edit in _edits(patch, grain)]
        total = Shift.total(_shift(edit, grain) for edit in edits)
        if any(total):
            effects = (Effect(edit, grain, _shift(edit, grain).within(total)) for edit in edits)
            return [each for each in effects if any(each.shift)]
    return []


class Undoer:
    """A change, ready to be held against earlier edits."""

    def __init__(self, files: BaseFiles, checks: CheckFinder) -> None:
        self._files, self._checks = files, checks
        self._index = cache(lambda patch, grain: _Index(_edits(patch, grain), grain))
        self._total = cache(lambda grain: Shift.total(_shift(each, grain) for each in self._all_edits(grain)))

    def is_exact_reversal(self, patches: Sequence[ParsedPatch]) -> bool:
        """Tell whether the change loses all that some patches gained, and gains all that they lost, by either grain."""
        for grain in _GRAINS:
            earlier = Shift.total(_shift(edit, grain) for patch in patches for edit in _edits(patch, grain))
            if any(earlier) and _reverses(self._total(grain), earlier, 1):
                return True
        return False

    def answer(
        self, earlier: Effect, patch: ParsedPatch, exactly_reversed: ParsedPatch | None = None
    ) -> CounterEdit | None:
        """Return the edit in one of the change's patches that takes back an earlier one, or else rewrites it.

        If the earlier one's whole patch is known to be reversed, any edit in its place will do that has only its words.
        """
        index = self._index(patch, earlier.grain)
        if restoring := self._restoring(earlier.edit, index, patch):
            return CounterEdit(restoring, takes_back=True)
        if not (holders := index.losing(earlier.shift)):
            return None
        is_reversed = _reverses(self._total(earlier.grain), earlier.shift)
        if earlier.grain == "lines":
            return CounterEdit(holders[0], takes_back=True) if is_reversed else None
        tried = index.likeliest(earlier, holders)
        in_place = [own for own in tried if self._is_same_place(own, earlier.edit, patch)]
        if not in_place and len(tried) >= _MOST_PLACES_TRIED:
            in_place = tried  # Lines repeat so often that no place stands out.
        for own in in_place:
            is_exact = exactly_reversed and exactly_reversed.has_all_words_of(own)
            if is_exact or self._takes_back(own, earlier, patch, is_reversed):
                return CounterEdit(own, takes_back=True)
        return next((CounterEdit(own, takes_back=False) for own in in_place if _new_tokens(own, earlier.edit)), None)

    def _takes_back(self, own: Edit, earlier: Effect, patch: ParsedPatch, is_reversed: bool) -> bool:
        """Tell whether an edit undoes an earlier one in its place, and the change has no new home for that code."""
        if self._puts_back(own, earlier.edit, patch):
            return not self._writes_again(earlier)
        is_plain = _new_tokens(own, earlier.edit) <= earlier.edit.distance
        is_gone = (is_reversed and is_plain) or self._cuts_out(own, earlier)
        return is_gone and not self._writes_again(earlier) and not self._checks.does_the_work_of(earlier.edit, own)

    def _puts_back(self, own: Edit, earlier: Edit, patch: ParsedPatch) -> bool:
        """Tell whether an edit writes the lines again that an earlier one replaced, whatever else it does.

        It removes those that took their place, or if they have been edited since, what they have become.
        """
        written, dropped = earlier.added_lines - earlier.removed_lines, earlier.removed_lines - earlier.added_lines
        if not (written and dropped and dropped <= own.added_lines and dropped.isdisjoint(own.removed_lines)):
            return False
        is_gone = bool(own.removed_lines) and not earlier.surroundings.isdisjoint(own.surroundings)
        return written <= own.removed_lines or (
            is_gone and not any(map(self._files.of(patch).line_counts.get, written))
        )

    def _restoring(self, earlier: Edit, index: "_Index", patch: ParsedPatch) -> Edit | None:
        """Return an edit that only adds what an earlier one only deleted, if that is too long to be chance."""
        lines = earlier.removed_lines
        if earlier.added_lines or sum(map(len, lines)) < SHORTEST_DISTINCTIVE_LINE:
            return None
        own = index.insertions.get(frozenset(lines))
        return own if own and not all(map(self._files.of(patch).line_counts.get, lines)) else None

    def _is_same_place(self, own: Edit, earlier: Edit, patch: ParsedPatch) -> bool:
        """Tell whether two edits have a neighbour in common, or else a line that the file has only once."""
        if not earlier.surroundings or not earlier.surroundings.isdisjoint(own.landmarks):
            return True
        shared = (line for line in earlier.added_lines if line in own.removed_lines)
        return any(self._files.of(patch).line_counts[line] == 1 for line in shared)

    def _writes_again(self, earlier: Effect) -> bool:
        """Tell whether the change writes most lines of an earlier edit somewhere, as when two copies become one."""
        lines = earlier.edit.added_lines - earlier.edit.removed_lines
        return 2 * sum(line in self._files.written_lines for line in lines) > len(lines)

    def _cuts_out(self, own: Edit, earlier: Effect) -> bool:
        """Tell whether an edit drops what an earlier one added, although the lines beside that have changed too."""
        fixed, faulty = earlier.edit.added_tokens, earlier.edit.removed_tokens
        inner = Counter(
            {phrase: n for phrase, n in earlier.shift.gained.items() if all(map(fixed.__contains__, phrase))}
        )
        if fixed.total() < _LEAST_TOKENS_TO_CUT_OUT or not inner or not _holds(self._total("code").lost, inner):
            return False
        before, after = own.removed_tokens, own.added_tokens
        # How much nearer the edit's result is to its start once the fix is taken out of that. Only these tokens differ.
        nearer = sum(
            abs(after[token] - before[token]) - abs(after[token] - max(before[token] - fixed[token], 0) - faulty[token])
            for token in fixed.keys() | faulty.keys()
        )
        return _holds(before, fixed) and 2 * nearer >= own.distance > 0

    def _all_edits(self, grain: Grain) -> Iterator[Edit]:
        return (edit for patch in self._files.patches for edit in _edits(patch, grain))


class _Index:
    """A patch's edits by their phrases and landmarks, so that no earlier edit is held against all of them."""

    def __init__(self, edits: Iterable[Edit], grain: Grain) -> None:
        self._losers, self._gainers = defaultdict[Phrase, list[Edit]](list), defaultdict[Phrase, list[Edit]](list)
        self._near = defaultdict[bytes, list[Edit]](list)
        self.insertions = dict[frozenset[bytes], Edit]()
        for edit in edits:
            if not edit.removed_lines:
                self.insertions.setdefault(frozenset(edit.added_lines), edit)
            gained, lost = _shift(edit, grain)
            for holders, keys in ((self._losers, lost), (self._gainers, gained)):
                for key in keys:
                    holders[key].append(edit)
            for landmark in edit.landmarks:
                self._near[landmark].append(edit)

    def losing(self, shift: Shift) -> list[Edit]:
        """Return a few edits that take back a phrase of a shift, starting with the rarest phrase."""
        sides = ((self._losers, shift.gained), (self._gainers, shift.lost))
        return _first_few(holders[phrase] for holders, phrases in sides for phrase in phrases if phrase in holders)

    def likeliest(self, earlier: Effect, holders: list[Edit]) -> list[Edit]:
        """Put those edits before the holders of a phrase that also stand among an earlier edit's surroundings."""
        near = _first_few(self._near[line] for line in sorted(earlier.edit.surroundings) if line in self._near)
        overlapping = (own for own in near if any(phrase in own.shift_of_code.lost for phrase in earlier.shift.gained))
        return list(dict.fromkeys([*overlapping, *holders]))


def _first_few(lists: Iterable[list[Edit]]) -> list[Edit]:
    found: dict[Edit, None] = {}
    for edits in sorted(lists, key=len):
        found |= dict.fromkeys(edits[:_MOST_PLACES_TRIED])
        if len(found) >= _MOST_PLACES_TRIED:
            break
    return list(found)


def _edits(patch: ParsedPatch, grain: Grain) -> list[Edit]:
    return patch.edits_beyond_layout if grain == "code" else patch.edits


def _shift(edit: Edit, grain: Grain) -> Shift:
    return edit.shift_of_code if grain == "code" else edit.shift_of_lines


def _new_tokens(own: Edit, earlier: Edit) -> int:
    """Return how many tokens an edit brings in that are not those which an earlier one took out."""
    brought = own.brought_tokens
    return own.brought_count - sum(min(count, brought[token]) for token, count in earlier.removed_tokens.items())


def _reverses(change: Shift, earlier: Shift, share: float = _MOST) -> bool:
    return _holds(change.lost, earlier.gained, share) and _holds(change.gained, earlier.lost, share)


def _holds(whole: Counter[_Counted], part: Counter[_Counted], share: float = _MOST) -> bool:
    return sum(min(count, whole[key]) for key, count in part.items()) >= share * part.total()
