"""Finding the checks that a fix added, and that a change removes or loosens.

Say that a fix added the first two of these lines, among a hundred others:

    if size > MAX_SIZE:
        raise TooLarge(size)
    return read(size)

A change that deletes them loses a condition and an error, and one that writes `MAX_SIZE * 2` loosens the condition.
Nothing is lost if the change has the same check elsewhere, puts other code about `size` in its place, or deletes
`return read(size)` too, since then there is nothing left to guard.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from gitledger.topics.files.languages import language_of
from gitledger.topics.files.layout import strip_layout
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.check_edits import CheckEdit, PlacedCheck
from gitledger.topics.review.checks import COMPARISONS, CodeCheck, Tokens
from gitledger.topics.review.guards import Guard
from gitledger.topics.review.loosening import is_limit, loosens, subject_of
from gitledger.topics.review.patches import Edit, ParsedPatch, names_in
from gitledger.topics.review.replacements import Replacement, telling_names
from gitledger.topics.review.statements import Mark

Fate = Literal["removed", "loosened"]
_AtRisk = tuple[PlacedCheck, Edit, int]
"""A check, the edit that changes it, and its statement in the outline of the file."""
_CONSTANT_OR_MESSAGE = re.compile(rb'[A-Z][A-Z\d]*_[A-Z\d_]+|".{8,}"')


class Loss(NamedTuple):
    """A check of a fix that the change removes or loosens."""

    placed: PlacedCheck
    fate: Fate
    path: str
    earlier: Edit
    """The edit of the fix that added it."""
    exit: CodeCheck | None
    """The error or early exit that it is, or leads to."""
    is_plain: bool
    """Whether it is plain that nothing makes up for it: there is no new code in its place, or in its function."""


class _Added(NamedTuple):
    """A check that a fix added."""

    placed: PlacedCheck
    edit: Edit
    replaced: set[CodeCheck]
    """What stood there before the fix."""

    def is_turned_back_by(self, replacement: Replacement) -> bool:
        """Tell whether an edit brings back the check, or the single line, that stood there before the fix."""
        if len(self.edit.added_lines) == 1 and not self.edit.removed_lines.isdisjoint(replacement.edit.added_lines):
            return True
        back = (each for each in self.replaced if each in replacement.new_checks or each in replacement.checks.values)
        return any(not each.is_exit for each in back)


class CheckFinder:
    """A change, ready to be asked which checks of a fix it loses."""

    def __init__(self, files: BaseFiles) -> None:
        self._files = files
        # Many fixes may be held against the same edits.
        self._replacement = cache(Replacement)
        self._at_risk = cache(self._checks_at_risk)
        self._names_at_risk = cache(lambda patch: set(map(_longest_name, self._at_risk(patch))))
        self._places_at_risk = cache(self._find_places_at_risk)

    def losses(self, fix: Sequence[tuple[ParsedPatch, ParsedPatch]]) -> Iterator[Loss]:
        """Yield what the change loses of a fix. Each of the fix's patches comes with a patch of the change."""
        suspects = ((own, each) for earlier, own in fix for each in self._added_and_at_risk(earlier, own).values())
        if losses := [loss for own, added in suspects for loss in self._first_loss(added, own)]:
            only_moved = self._only_moved([edit for patch in dict(fix) for edit in patch.edits])
            yield from (each for each in losses if each.placed.check not in only_moved)

    def does_the_work_of(self, earlier: Edit, own: Edit) -> bool:
        """Tell whether an edit keeps the conditions that an earlier one added, or hands its work to a function."""
        replacement, added = self._replacement(own), [each.placed.check for each in self._added_by(earlier)]
        calls = (call for name in telling_names(earlier.brought_tokens) for call in replacement.new_calls.get(name, ()))
        if any(call not in earlier.removed_tokens for call in calls):
            return True
        conditions = [each for each in added if each.kind == "condition"]
        return bool(conditions) and all(
            _unqualified(each) in self._written or each in replacement.kept for each in conditions
        )

    def is_amid_new_code(self, edit: Edit, patch: ParsedPatch) -> bool:
        """Tell whether other edits to the same function write new names, as when it is reworked."""
        others = (each for each in self._files.of(patch).edits_around(edit) if each is not edit)
        return any(self._replacement(each).has_new_names for each in others)

    def _compared(self, edit: Edit) -> CheckEdit:
        return self._replacement(edit).checks

    def _added_and_at_risk(self, earlier: ParsedPatch, own: ParsedPatch) -> dict[CodeCheck, list[_Added]]:
        found = defaultdict[CodeCheck, list[_Added]](list)
        if at_risk := self._at_risk(own):
            names = self._names_at_risk(own)
            likely = (edit for edit in earlier.edits_beyond_layout if not names.isdisjoint(edit.added_names))
            for each in (each for edit in likely for each in self._added_by(edit)):
                if each.placed.check in at_risk:
                    found[each.placed.check].append(each)
        return found

    def _added_by(self, edit: Edit) -> Iterator[_Added]:
        """Yield the checks that a fix's edit adds, tightens or mends. A limit that it raises is none of them."""
        changed = self._compared(edit)
        replaced = {each.check for each in changed.lost}
        limits = {subject_of(each): each for each in replaced if is_limit(each)}
        for each in changed.gained:
            old_limit = limits.get(subject_of(each.check))
            if not (old_limit and loosens(old_limit, each.check, refuses=None)):
                yield _Added(each, edit, replaced)
        yield from (_Added(each, edit, set()) for each in changed.mended)

    def _only_moved(self, edits: Sequence[Edit]) -> set[CodeCheck]:
        """Return the checks that a fix removes as often as it adds them."""
        growth = Counter(each.check for edit in edits for each in self._compared(edit).gained)
        growth.subtract(each.check for edit in edits for each in self._compared(edit).lost)
        return {check for check, count in growth.items() if count <= 0}

    def _checks_at_risk(self, patch: ParsedPatch) -> dict[CodeCheck, list[tuple[PlacedCheck, Edit]]]:
        """Return the checks of the statements that a patch removes or edits, and does not just move."""
        found = defaultdict[CodeCheck, list[tuple[PlacedCheck, Edit]]](list)
        for edit in patch.edits_beyond_layout if _may_be_code(patch) else ():
            changed = self._compared(edit)
            for each in changed.lost + changed.kept:
                if strip_layout(each.statement) not in self._files.written_lines:
                    found[each.check].append((each, edit))
        return dict(found)

    def _first_loss(self, added: list[_Added], own: ParsedPatch) -> Iterator[Loss]:
        """Yield the first place at which a check is the fix's, and is lost.

        It is the fix's if the file has no more such checks than the fix added, or no more with one of its marks.
        """
        check, file = added[0].placed.check, self._files.of(own)
        by_mark = defaultdict[Mark, list[_Added]](list)
        for each in added:
            for mark in each.placed.marks:
                if check.kind != "early exit" or isinstance(mark, bytes):  # A `return` is nobody's without a neighbour.
                    by_mark[mark].append(each)
        for mark, origins in by_mark.items():
            for placed, edit, at in self._places_at_risk(own, check).get(mark, ())[: len(origins)]:
                is_the_fixs = file.outline.count(file.outline.statements[at].text, mark) <= len(origins)
                if is_the_fixs and (loss := self._loss(placed, edit, Guard.around(check, file, at), origins[0])):
                    yield loss
                    return

    def _find_places_at_risk(self, own: ParsedPatch, check: CodeCheck) -> dict[Mark, list[_AtRisk]]:
        """Return where a patch puts a check at risk, by each mark of the place. Comments do not count."""
        found, outline = defaultdict[Mark, list[_AtRisk]](list), self._files.of(own).outline
        for placed, edit in self._at_risk(own)[check]:
            if (at := outline.at_line(placed.line)) is not None:
                for mark in outline.marks(at):
                    found[mark].append((placed, edit, at))
        return found

    def _loss(self, placed: PlacedCheck, edit: Edit, guard: Guard, origin: _Added) -> Loss | None:
        """Say what becomes of a check. None means that it is still there, is not needed, or may be met otherwise."""
        check, replacement, own = placed.check, self._replacement(edit), guard.file.patch

        def loss(fate: Fate, *, is_plain: bool) -> Loss:
            return Loss(
                placed, fate, own.path, origin.edit, guard.exit, is_plain and not self.is_amid_new_code(edit, own)
            )

        rivals = replacement.comparisons.get(subject_of(check) or (), ())
        if any(loosens(check, new, refuses=guard.refuses) for new in rivals):
            return loss("loosened", is_plain=True)
        if not placed.is_unmatched:
            # One more condition on an early exit is how most of them are refined.
            is_refined = guard.exit and guard.exit.kind == "early exit" and replacement.new_checks
            return loss("loosened", is_plain=not is_refined) if guard.refuses_less_after(replacement) else None
        if self._is_moved(check, guard) or not guard.is_needed_after(edit):
            return None
        if origin.is_turned_back_by(replacement):
            return loss("removed", is_plain=True)
        return None if self._is_rewritten(edit, guard) else loss("removed", is_plain=not replacement.has_new_names)

    def _is_moved(self, check: CodeCheck, guard: Guard) -> bool:
        """Tell whether a check is written elsewhere, or names a constant, or a function that is written out anew."""
        is_a_constant = is_limit(check) and b"(" not in guard.opening
        is_inlined = bool(self._written) and not guard.file.patch.dropped_functions.isdisjoint(check.tokens)
        return is_a_constant or is_inlined or _unqualified(check) in self._written

    def _is_rewritten(self, edit: Edit, guard: Guard) -> bool:
        """Tell whether a check has new code in its place, a new check of its names nearby, or its like elsewhere."""
        names, replacement = telling_names(guard.opening), self._replacement(edit)
        around = map(self._replacement, guard.file.edits_around(edit))
        return (
            replacement.replaces_each_check
            or replacement.has_more_calls
            or not names.isdisjoint(replacement.checked_names)
            or any(len(names & each.checked_names) >= min(len(names), 2) > 0 for each in around)
            or not self._rare_tokens_written.isdisjoint(guard.tokens)
        )

    @cached_property
    def _written(self) -> set[Tokens]:
        """The checks that the change writes anywhere, unqualified."""
        edits = (edit for patch in self._files.patches if _may_be_code(patch) for edit in patch.edits_beyond_layout)
        compared = [self._compared(edit) for edit in edits if edit.added]
        values = {check for each in compared for check in each.values if len(check.tokens) > 1}
        return set(map(_unqualified, values | {placed.check for each in compared for placed in each.gained}))

    @cached_property
    def _rare_tokens_written(self) -> set[bytes]:
        """The messages of the checks that the change writes, and the constants that they compare with."""
        telling = (each for each in self._written if not COMPARISONS.isdisjoint(each) or each[-1].startswith(b'"'))
        return {token for tokens in telling for token in tokens if _CONSTANT_OR_MESSAGE.fullmatch(token)}


def _may_be_code(patch: ParsedPatch) -> bool:
    return language_of(patch.path).kind in ("code", "other")  # A script need not have an ending.


def _longest_name(check: CodeCheck) -> bytes:
    return max(names_in(b" ".join(check.tokens)), key=len, default=b"")


def _unqualified(check: CodeCheck) -> Tokens:
    """Return a check's tokens with `size` for `self.size`. Code that moves may reach a thing in another way."""
    start = 2 if check.tokens[1:2] == (b".",) else 3 if check.tokens[1:3] == (b"-", b">") else 0
    return check.tokens[start:] or check.tokens
