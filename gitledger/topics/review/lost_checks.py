"""Finding the checks that a fix added, and that a change removes or loosens.

Say that a fix added the first two of these lines, among a hundred others:

    if size > MAX_SIZE:
        raise TooLarge(size)
    return read(size)

A change that deletes them loses a condition and an error, and one that writes `MAX_SIZE * 2` loosens the condition.
Nothing is lost if the change has the same check elsewhere, puts other code about `size` in its place, or deletes
`return read(size)` too, since then there is nothing left to guard.

>>> text = b"def load(size):\\n    if size > MAX_SIZE:\\n        raise TooLarge(size)\\n    return read(size)"
>>> def patch(marks):  # One diff mark for each line of the text.
...     lines = (b"%c%s" % each for each in zip(marks, text.splitlines()))
...     return ParsedPatch("load.py", b"\\n".join([b"\\n@@ -1 +1 @@", *lines]))
>>> def losses(fix, change):
...     finder = CheckFinder(BaseFiles([change], read=lambda path: text))
...     return [(each.placed.check.kind, each.fate) for each in finder.losses([(fix, change)])]
>>> losses(fix=patch(b" ++ "), change=patch(b" -- "))
[('condition', 'removed'), ('error', 'removed')]
>>> losses(fix=patch(b" ++ "), change=patch(b"----"))
[]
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
from gitledger.topics.review.patches import Edit, ParsedPatch, identifiers_in
from gitledger.topics.review.replacements import Replacement, distinctive_names
from gitledger.topics.review.statements import ContextClue

Fate = Literal["removed", "loosened"]
_AtRisk = tuple[PlacedCheck, Edit, int]
"""A check, the edit that changes it, and the index of its statement in the file's outline."""
_CONSTANT_OR_MESSAGE = re.compile(rb'[A-Z][A-Z\d]*_[A-Z\d_]+|".{8,}"')


class Loss(NamedTuple):
    """A check of a fix that the change removes or loosens."""

    placed: PlacedCheck
    fate: Fate
    path: str
    earlier: Edit
    """The edit of the fix that added it."""
    exit: CodeCheck | None
    """The error or early exit that the check is, or leads to."""
    is_clear_cut: bool
    """Whether clearly nothing makes up for the check: there is no new code in its place, or in its function."""


class _Added(NamedTuple):
    """A check that a fix added."""

    placed: PlacedCheck
    edit: Edit
    replaced: set[CodeCheck]
    """The checks that the same edit of the fix removed."""

    def is_turned_back_by(self, replacement: Replacement) -> bool:
        """Tell whether an edit brings back the check, or the single line, that stood there before the fix."""
        if len(self.edit.added_lines) == 1 and not self.edit.removed_lines.isdisjoint(replacement.edit.added_lines):
            return True
        back = (each for each in self.replaced if each in replacement.new_checks or each in replacement.checks.values)
        return any(not each.is_exit for each in back)


class CheckFinder:
    """Finds the checks that one change loses, for any number of earlier fixes."""

    def __init__(self, files: BaseFiles) -> None:
        self._files = files
        # These are cached because many fixes may be compared with the same edits.
        self._replacement = cache(Replacement)
        self._at_risk = cache(self._checks_at_risk)
        self._names_at_risk = cache(lambda patch: set(map(_longest_name, self._at_risk(patch))))
        self._places_at_risk = cache(self._find_places_at_risk)

    def losses(self, fix: Sequence[tuple[ParsedPatch, ParsedPatch]]) -> Iterator[Loss]:
        """Yield the fix's checks that the change loses.

        `fix` pairs each patch of the fix with a patch of the change.
        """
        endangered = (
            (proposed, each)
            for earlier, proposed in fix
            for each in self._added_and_at_risk(earlier, proposed).values()
        )
        if losses := [loss for proposed, added in endangered for loss in self._first_loss(added, proposed)]:
            only_moved = self._only_moved([edit for patch in dict(fix) for edit in patch.edits])
            yield from (each for each in losses if each.placed.check not in only_moved)

    def does_the_work_of(self, earlier: Edit, proposed: Edit) -> bool:
        """Tell whether a proposed edit keeps the conditions that an earlier one added, or calls a new function."""
        replacement, added = self._replacement(proposed), [each.placed.check for each in self._added_by(earlier)]
        calls = (
            call for name in distinctive_names(earlier.gained_tokens) for call in replacement.new_calls.get(name, ())
        )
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

    def _added_and_at_risk(self, earlier: ParsedPatch, proposed: ParsedPatch) -> dict[CodeCheck, list[_Added]]:
        """Return the checks that a fix's patch added, and whose statements the proposed patch removes or edits."""
        found = defaultdict[CodeCheck, list[_Added]](list)
        if at_risk := self._at_risk(proposed):
            names = self._names_at_risk(proposed)
            likely = (edit for edit in earlier.edits_beyond_layout if not names.isdisjoint(edit.added_names))
            for each in (each for edit in likely for each in self._added_by(edit)):
                if each.placed.check in at_risk:
                    found[each.placed.check].append(each)
        return found

    def _added_by(self, edit: Edit) -> Iterator[_Added]:
        """Yield the checks that a fix's edit adds, tightens or gives a new body. Raising a limit does not count."""
        changed = self._compared(edit)
        replaced = {each.check for each in changed.lost}
        limits = {subject_of(each): each for each in replaced if is_limit(each)}
        for each in changed.gained:
            old_limit = limits.get(subject_of(each.check))
            if not (old_limit and loosens(old_limit, each.check, refuses=None)):
                yield _Added(each, edit, replaced)
        yield from (_Added(each, edit, set()) for each in changed.with_new_body)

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

    def _first_loss(self, added: list[_Added], proposed: ParsedPatch) -> Iterator[Loss]:
        """Yield the first occurrence of a check that came from the fix and is lost, if there is one.

        A file may have the same statement many times. An occurrence is attributed to the fix if they share a context
        clue, and the file has no more such statements with that clue than the fix added.
        """
        check, file = added[0].placed.check, self._files.of(proposed)
        by_clue = defaultdict[ContextClue, list[_Added]](list)
        for each in added:
            for clue in each.placed.context_clues:
                # A `return` is so common that only a neighbouring statement can identify it.
                if check.kind != "early exit" or isinstance(clue, bytes):
                    by_clue[clue].append(each)
        for clue, origins in by_clue.items():
            for placed, edit, at in self._places_at_risk(proposed, check).get(clue, ())[: len(origins)]:
                is_from_the_fix = file.outline.count(file.outline.statements[at].text, clue) <= len(origins)
                if is_from_the_fix and (loss := self._loss(placed, edit, Guard.around(check, file, at), origins[0])):
                    yield loss
                    return

    def _find_places_at_risk(self, proposed: ParsedPatch, check: CodeCheck) -> dict[ContextClue, list[_AtRisk]]:
        """Return the places where a patch removes or edits a check, indexed by their context clues.

        Comments are skipped.
        """
        found, outline = defaultdict[ContextClue, list[_AtRisk]](list), self._files.of(proposed).outline
        for placed, edit in self._at_risk(proposed)[check]:
            if (at := outline.at_line(placed.line)) is not None:
                for clue in outline.context_clues(at):
                    found[clue].append((placed, edit, at))
        return found

    def _loss(self, placed: PlacedCheck, edit: Edit, guard: Guard, origin: _Added) -> Loss | None:
        """Return the loss of a check, or None if it is still there, is no longer needed, or may have been replaced."""
        check, replacement, proposed = placed.check, self._replacement(edit), guard.file.patch

        def loss(fate: Fate, *, is_clear_cut: bool) -> Loss:
            return Loss(
                placed,
                fate,
                proposed.path,
                origin.edit,
                guard.exit,
                is_clear_cut and not self.is_amid_new_code(edit, proposed),
            )

        new_comparisons = replacement.comparisons.get(subject_of(check) or (), ())
        if any(loosens(check, new, refuses=guard.refuses) for new in new_comparisons):
            return loss("loosened", is_clear_cut=True)
        if not placed.is_unmatched:
            # Adding a condition to an early exit is usually a refinement, not a weakening.
            is_refined = guard.exit and guard.exit.kind == "early exit" and replacement.new_checks
            return loss("loosened", is_clear_cut=not is_refined) if guard.refuses_less_after(replacement) else None
        if self._is_moved(check, guard) or not guard.is_needed_after(edit):
            return None
        if origin.is_turned_back_by(replacement):
            return loss("removed", is_clear_cut=True)
        return None if self._is_rewritten(edit, guard) else loss("removed", is_clear_cut=not replacement.has_new_names)

    def _is_moved(self, check: CodeCheck, guard: Guard) -> bool:
        """Tell whether a check has probably just moved.

        That is so if the change writes it elsewhere, if it defines a constant, or if it calls a function that is
        inlined.
        """
        is_a_constant = is_limit(check) and b"(" not in guard.opening
        is_inlined = bool(self._written) and not guard.file.patch.dropped_functions.isdisjoint(check.tokens)
        return is_a_constant or is_inlined or _unqualified(check) in self._written

    def _is_rewritten(self, edit: Edit, guard: Guard) -> bool:
        """Tell whether other code seems to replace a check.

        That may be new code in its place, a new check of the same names nearby, or a check anywhere with the same
        constant or message.
        """
        names, replacement = distinctive_names(guard.opening), self._replacement(edit)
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
        """The tokens of each check that the change writes anywhere, without a qualifier such as `self.`."""
        edits = (edit for patch in self._files.patches if _may_be_code(patch) for edit in patch.edits_beyond_layout)
        compared = [self._compared(edit) for edit in edits if edit.added]
        values = {check for each in compared for check in each.values if len(check.tokens) > 1}
        return set(map(_unqualified, values | {placed.check for each in compared for placed in each.gained}))

    @cached_property
    def _rare_tokens_written(self) -> set[bytes]:
        """The messages of the checks that the change writes, and the constants that they compare with."""
        distinctive = (each for each in self._written if not COMPARISONS.isdisjoint(each) or each[-1].startswith(b'"'))
        return {token for tokens in distinctive for token in tokens if _CONSTANT_OR_MESSAGE.fullmatch(token)}


def _may_be_code(patch: ParsedPatch) -> bool:
    return language_of(patch.path).kind in ("code", "other")  # A script may have no file extension.


def _longest_name(check: CodeCheck) -> bytes:
    return max(identifiers_in(b" ".join(check.tokens)), key=len, default=b"")


def _unqualified(check: CodeCheck) -> Tokens:
    """Return a check's tokens with `size` for `self.size`, since moved code may reach the same value another way."""
    start = 2 if check.tokens[1:2] == (b".",) else 3 if check.tokens[1:3] == (b"-", b">") else 0
    return check.tokens[start:] or check.tokens
