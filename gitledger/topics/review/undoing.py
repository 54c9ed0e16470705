"""Tells whether a change takes back the edits of an earlier commit.

Edits are compared by *phrases*, which are runs of four tokens. An edit is taken back if the change loses most of the
phrases that the edit gained, and gains most of those that it lost.

For example, this fix keeps a total from going below zero:

>>> def patch(*lines):
...     return ParsedPatch("cart.py", "\\n".join(["\\n@@ -1 +1 @@", *lines]).encode())
>>> head = "def total(price, discount):"
>>> faulty, fixed = "  return price - discount", "  return max(price - discount, 0)"
>>> [fix] = effects_of([patch(" " + head, "-" + faulty, "+" + fixed)])
>>> def is_taken_back_by(change):
...     files = BaseFiles([change], read=lambda path: f"{head}\\n{fixed}".encode())
...     found = Undoer(files, CheckFinder(files)).find_counter_edit(fix, change)
...     return bool(found and found.takes_back)

It gains phrases such as `return max ( price`, and loses phrases such as `return price - discount`. The next change
does the opposite at the same place, so it takes the fix back, although its white space differs:

>>> is_taken_back_by(patch(" " + head, "-" + fixed, "+  return price-discount"))
True

Deleting the whole function also loses the fix's phrases. But the faulty ones do not come back, so nothing is undone:

>>> is_taken_back_by(patch("-" + head, "-" + fixed))
False
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeVar

from gitledger.topics.files.fingerprints import SHORTEST_DISTINCTIVE_LINE
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.lost_checks import CheckFinder
from gitledger.topics.review.patches import Edit, ParsedPatch, Phrase, PhraseDelta

_Counted = TypeVar("_Counted", Phrase, bytes)
Granularity = Literal["code", "lines"]
"""The unit in which edits are compared: tokens of code, or whole lines if no token changes."""
_GRANULARITIES: tuple[Granularity, ...] = ("code", "lines")
# The share of an edit's phrases that must be reversed for the edit to count as taken back.
_LEAST_SHARE_REVERSED = 0.7
_LEAST_TOKENS_TO_CUT_OUT = 4
# Each earlier edit is compared with about this many edits of the change, so that the work is not quadratic.
_MOST_PLACES_TRIED = 12


class Effect(NamedTuple):
    """The net effect of one edit of a commit. Phrases that only move to another edit of that commit are left out."""

    edit: Edit
    granularity: Granularity
    delta: PhraseDelta

    @property
    def weight(self) -> float:
        """How much the edit counts in its commit.

        The square root lets long edits count more without drowning a one-line fix.
        """
        return math.sqrt(sum(side.total() for side in self.delta)) if self.granularity == "code" else 1


class CounterEdit(NamedTuple):
    """An edit of the reviewed change, at the place of an earlier commit's edit."""

    edit: Edit
    takes_back: bool
    """True if it undoes the earlier edit, and false if it writes different code there."""


def effects_of(patches: Sequence[ParsedPatch]) -> list[Effect]:
    """Return the effects of a commit's edits: on tokens of code, or on whole lines if it changes no code."""
    for granularity in _GRANULARITIES:
        edits = [edit for patch in patches for edit in _edits(patch, granularity)]
        total = PhraseDelta.total(_delta(edit, granularity) for edit in edits)
        if any(total):
            effects = (Effect(edit, granularity, _delta(edit, granularity).within(total)) for edit in edits)
            return [each for each in effects if any(each.delta)]
    return []


class Undoer:
    """Compares one change with any number of earlier edits."""

    def __init__(self, files: BaseFiles, checks: CheckFinder) -> None:
        self._files, self._checks = files, checks
        self._index = cache(lambda patch, granularity: _Index(_edits(patch, granularity), granularity))
        self._total = cache(
            lambda granularity: PhraseDelta.total(_delta(each, granularity) for each in self._all_edits(granularity))
        )

    def is_exact_reversal(self, patches: Sequence[ParsedPatch]) -> bool:
        """Tell whether the change loses every phrase that the patches gained, and gains every phrase that they lost."""
        for granularity in _GRANULARITIES:
            earlier = PhraseDelta.total(
                _delta(edit, granularity) for patch in patches for edit in _edits(patch, granularity)
            )
            if any(earlier) and _reverses(self._total(granularity), earlier, 1):
                return True
        return False

    def find_counter_edit(
        self, earlier: Effect, patch: ParsedPatch, exactly_reversed: ParsedPatch | None = None
    ) -> CounterEdit | None:
        """Return the edit in one of the change's patches that takes back an earlier edit, or else rewrites it.

        `exactly_reversed` is the earlier edit's patch, if the change is known to reverse all of it. Any edit at the
        same place then counts as taking it back, provided that all its words occur in that patch.
        """
        index = self._index(patch, earlier.granularity)
        if restoring := self._restoring(earlier.edit, index, patch):
            return CounterEdit(restoring, takes_back=True)
        if not (matches := index.reversing(earlier.delta)):
            return None
        is_reversed = _reverses(self._total(earlier.granularity), earlier.delta)
        if earlier.granularity == "lines":
            return CounterEdit(matches[0], takes_back=True) if is_reversed else None
        tried = index.likeliest(earlier, matches)
        in_place = [proposed for proposed in tried if self._is_same_place(proposed, earlier.edit, patch)]
        if not in_place and len(tried) >= _MOST_PLACES_TRIED:
            in_place = tried  # Lines repeat so often that no place stands out.
        for proposed in in_place:
            is_exact = exactly_reversed and exactly_reversed.has_all_words_of(proposed)
            if is_exact or self._takes_back(proposed, earlier, patch, is_reversed):
                return CounterEdit(proposed, takes_back=True)
        return next(
            (CounterEdit(proposed, takes_back=False) for proposed in in_place if _new_tokens(proposed, earlier.edit)),
            None,
        )

    def _takes_back(self, proposed: Edit, earlier: Effect, patch: ParsedPatch, is_reversed: bool) -> bool:
        """Tell whether a proposed edit undoes the earlier edit at its place, without the code reappearing elsewhere."""
        if self._puts_back(proposed, earlier.edit, patch):
            return not self._writes_again(earlier)
        adds_little = _new_tokens(proposed, earlier.edit) <= earlier.edit.distance
        is_gone = (is_reversed and adds_little) or self._cuts_out(proposed, earlier)
        return is_gone and not self._writes_again(earlier) and not self._checks.does_the_work_of(earlier.edit, proposed)

    def _puts_back(self, proposed: Edit, earlier: Edit, patch: ParsedPatch) -> bool:
        """Tell whether a proposed edit restores the lines that an earlier edit replaced, whatever else it does.

        It must also remove the earlier edit's new lines, or whatever later commits have turned them into.
        """
        written, dropped = earlier.added_lines - earlier.removed_lines, earlier.removed_lines - earlier.added_lines
        if not (written and dropped and dropped <= proposed.added_lines and dropped.isdisjoint(proposed.removed_lines)):
            return False
        is_gone = bool(proposed.removed_lines) and not earlier.surroundings.isdisjoint(proposed.surroundings)
        return written <= proposed.removed_lines or (
            is_gone and not any(map(self._files.of(patch).line_counts.get, written))
        )

    def _restoring(self, earlier: Edit, index: "_Index", patch: ParsedPatch) -> Edit | None:
        """Return an edit that restores exactly what an earlier edit deleted, if that is too long to be chance."""
        lines = earlier.removed_lines
        if earlier.added_lines or sum(map(len, lines)) < SHORTEST_DISTINCTIVE_LINE:
            return None
        proposed = index.insertions.get(frozenset(lines))
        return proposed if proposed and not all(map(self._files.of(patch).line_counts.get, lines)) else None

    def _is_same_place(self, proposed: Edit, earlier: Edit, patch: ParsedPatch) -> bool:
        """Tell whether two edits share a line of context, or else a changed line that occurs only once in the file."""
        if not earlier.surroundings or not earlier.surroundings.isdisjoint(proposed.landmarks):
            return True
        shared = (line for line in earlier.added_lines if line in proposed.removed_lines)
        return any(self._files.of(patch).line_counts[line] == 1 for line in shared)

    def _writes_again(self, earlier: Effect) -> bool:
        """Tell whether the change writes most of an earlier edit's new lines elsewhere, as in merging duplicates."""
        lines = earlier.edit.added_lines - earlier.edit.removed_lines
        return 2 * sum(line in self._files.written_lines for line in lines) > len(lines)

    def _cuts_out(self, proposed: Edit, earlier: Effect) -> bool:
        """Tell whether an edit drops what an earlier one added, although the lines beside that have changed too."""
        fixed, faulty = earlier.edit.added_tokens, earlier.edit.removed_tokens
        inner = Counter(
            {phrase: n for phrase, n in earlier.delta.gained.items() if all(map(fixed.__contains__, phrase))}
        )
        if fixed.total() < _LEAST_TOKENS_TO_CUT_OUT or not inner or not _contains_most(self._total("code").lost, inner):
            return False
        before, after = proposed.removed_tokens, proposed.added_tokens
        # Compare the proposed edit's new side with its old side, and then with its old side minus the fix. The
        # difference is the number of changed tokens that undoing the fix explains. Only the fix's tokens can
        # contribute.
        explained = sum(
            abs(after[token] - before[token]) - abs(after[token] - max(before[token] - fixed[token], 0) - faulty[token])
            for token in fixed.keys() | faulty.keys()
        )
        return _contains_most(before, fixed) and 2 * explained >= proposed.distance > 0

    def _all_edits(self, granularity: Granularity) -> Iterator[Edit]:
        return (edit for patch in self._files.patches for edit in _edits(patch, granularity))


class _Index:
    """Indexes a patch's edits by phrase and by landmark, so that an earlier edit need not be compared with them all."""

    def __init__(self, edits: Iterable[Edit], granularity: Granularity) -> None:
        self._by_lost_phrase, self._by_gained_phrase = (
            defaultdict[Phrase, list[Edit]](list),
            defaultdict[Phrase, list[Edit]](list),
        )
        self._by_landmark = defaultdict[bytes, list[Edit]](list)
        self.insertions = dict[frozenset[bytes], Edit]()
        for edit in edits:
            if not edit.removed_lines:
                self.insertions.setdefault(frozenset(edit.added_lines), edit)
            gained, lost = _delta(edit, granularity)
            for matches, keys in ((self._by_lost_phrase, lost), (self._by_gained_phrase, gained)):
                for key in keys:
                    matches[key].append(edit)
            for landmark in edit.landmarks:
                self._by_landmark[landmark].append(edit)

    def reversing(self, delta: PhraseDelta) -> list[Edit]:
        """Return a few edits that reverse some phrase of a delta, starting with the rarest phrase."""
        sides = ((self._by_lost_phrase, delta.gained), (self._by_gained_phrase, delta.lost))
        return _first_few(matches[phrase] for matches, phrases in sides for phrase in phrases if phrase in matches)

    def likeliest(self, earlier: Effect, matches: list[Edit]) -> list[Edit]:
        """Return the edits to try: first those that share context with the earlier edit, and then the other matches."""
        near = _first_few(
            self._by_landmark[line] for line in sorted(earlier.edit.surroundings) if line in self._by_landmark
        )
        overlapping = (
            proposed for proposed in near if any(phrase in proposed.token_delta.lost for phrase in earlier.delta.gained)
        )
        return list(dict.fromkeys([*overlapping, *matches]))


def _first_few(lists: Iterable[list[Edit]]) -> list[Edit]:
    found: dict[Edit, None] = {}
    for edits in sorted(lists, key=len):
        found |= dict.fromkeys(edits[:_MOST_PLACES_TRIED])
        if len(found) >= _MOST_PLACES_TRIED:
            break
    return list(found)


def _edits(patch: ParsedPatch, granularity: Granularity) -> list[Edit]:
    return patch.edits_beyond_layout if granularity == "code" else patch.edits


def _delta(edit: Edit, granularity: Granularity) -> PhraseDelta:
    return edit.token_delta if granularity == "code" else edit.line_delta


def _new_tokens(proposed: Edit, earlier: Edit) -> int:
    """Count the tokens that a proposed edit adds, apart from those that the earlier edit had removed."""
    gained = proposed.gained_tokens
    return proposed.gained_count - sum(min(count, gained[token]) for token, count in earlier.removed_tokens.items())


def _reverses(change: PhraseDelta, earlier: PhraseDelta, share: float = _LEAST_SHARE_REVERSED) -> bool:
    return _contains_most(change.lost, earlier.gained, share) and _contains_most(change.gained, earlier.lost, share)


def _contains_most(whole: Counter[_Counted], part: Counter[_Counted], share: float = _LEAST_SHARE_REVERSED) -> bool:
    """Tell whether `whole` contains at least the given share of `part`."""
    return sum(min(count, whole[key]) for key, count in part.items()) >= share * part.total()
