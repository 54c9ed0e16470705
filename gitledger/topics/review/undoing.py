"""Telling whether a change takes back the edits of an earlier commit. Nothing here reads git or the ledger.

An edit is taken back if the change loses the phrases that it brought, and brings back those that it removed. That
holds at its edges too, so deleting a whole function, or rewriting it, undoes none of the fixes in it.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from attrs import frozen

from gitledger.topics.review.patches import Edit, Patch, Phrase, Shift

_Counted = TypeVar("_Counted", Phrase, bytes)
_MOST = 0.7
_LEAST_TOKENS_TO_CUT_OUT = 4


@frozen
class Undoer:
    """A change, ready to be held against earlier edits."""

    patches: Sequence[Patch]

    def places(self, earlier: Edit, patch: Patch) -> Iterator[Edit]:
        """Yield the edits in one of its patches that take back an earlier one."""
        if not changes_code(earlier):
            if _reverses(self._shift_of_lines, earlier.shift_of_lines):
                yield from (own for own in patch.edits if own.shift_of_lines.lost & earlier.shift_of_lines.gained)
            return
        is_reversed = _reverses(self._shift_of_code, earlier.shift_of_code)
        for own in patch.edits:
            if earlier.surroundings and earlier.surroundings.isdisjoint(own.landmarks):
                continue
            overlap = own.shift_of_code.lost & earlier.shift_of_code.gained
            if overlap and (is_reversed or self._cuts_out(own, earlier)):
                yield own

    def _cuts_out(self, own: Edit, earlier: Edit) -> bool:
        """Tell whether an edit drops what an earlier one added, although the lines beside that have changed too."""
        before, after = Counter(own.removed_tokens), Counter(own.added_tokens)
        fixed, faulty = Counter(earlier.added_tokens), Counter(earlier.removed_tokens)
        inner = Counter({phrase: n for phrase, n in earlier.shift_of_code.gained.items() if set(phrase) <= set(fixed)})
        if fixed.total() < _LEAST_TOKENS_TO_CUT_OUT or not inner or not _holds(self._shift_of_code.lost, inner):
            return False
        without_it = before - fixed + faulty
        return _holds(before, fixed) and 2 * _distance(after, without_it) <= _distance(after, before) > 0

    @cached_property
    def _shift_of_code(self) -> Shift:
        return Shift.total(edit.shift_of_code for patch in self.patches for edit in patch.edits)

    @cached_property
    def _shift_of_lines(self) -> Shift:
        return Shift.total(edit.shift_of_lines for patch in self.patches for edit in patch.edits)


def changes_code(edit: Edit) -> bool:
    """Tell whether an edit changes more than nesting, imports and comments."""
    return any(edit.shift_of_code)


def telling_edits(patches: Sequence[Patch]) -> list[tuple[Patch, Edit]]:
    """Return the edits that a commit's effect lies in: those of code, or if there are none, all."""
    edits = [(patch, edit) for patch in patches for edit in patch.edits if any(edit.shift_of_lines)]
    return [(patch, edit) for patch, edit in edits if changes_code(edit)] or edits


def weight(edit: Edit) -> float:
    """Return an edit's part in its commit. A long one counts for more, but one changed condition can be the fix."""
    return math.sqrt(sum(side.total() for side in edit.shift_of_code) or 1)


def _reverses(change: Shift, earlier: Shift) -> bool:
    return _holds(change.lost, earlier.gained) and _holds(change.gained, earlier.lost)


def _holds(whole: Counter[_Counted], part: Counter[_Counted]) -> bool:
    return sum(min(count, whole[key]) for key, count in part.items()) >= _MOST * part.total()


def _distance(one: Counter[bytes], other: Counter[bytes]) -> int:
    return (one - other).total() + (other - one).total()
