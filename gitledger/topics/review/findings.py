"""Judges what a change does to one earlier commit, and whether that is enough to report."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from attrs import frozen

from gitledger.git.text import decode_text
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.candidates import EarlierFile
from gitledger.topics.review.lost_checks import CheckFinder, Loss
from gitledger.topics.review.patches import Edit, ParsedPatch
from gitledger.topics.review.records import LostCheck
from gitledger.topics.review.undoing import CounterEdit, Effect, Undoer, effects_of

# A commit is reported if this share of its edits, by weight, is taken back. A commit that is only probably a fix needs
# the larger share.
_ESSENTIAL_SHARE = 0.3
_ESSENTIAL_SHARE_OF_A_PROBABLE_FIX = 0.7
_LONGEST_CODE = 200


class Place(NamedTuple):
    """A file of the change, and a line in the base's version of it. The line is None if the whole file is reverted."""

    path: str
    line: int | None


class Extent(NamedTuple):
    """How much of a commit is undone, and where. These are fields of `Undone`."""

    path: str
    line: int | None
    is_whole: bool
    share: float
    checks: list[LostCheck]


@frozen
class Finding:
    """What a change does to an earlier commit, judging by the files that the two have in common."""

    effects: list[Effect]
    taken_back: dict[Edit, Place]
    """The commit's edits that are taken back, and where the change does that."""
    rewritten: set[Edit]
    """The commit's edits that the change replaces with different code."""
    put_back: list[Place]
    """The files that the change restores to exactly the content that they had before the commit."""
    losses: list[Loss]
    is_amid_new_code: bool
    """Whether a function in which an edit is taken back also gets new code."""
    essential_share: float

    def __bool__(self) -> bool:
        return bool(self.taken_back or self.put_back or self.losses)

    def extent(self, other_patches: Sequence[ParsedPatch], file_count: int) -> Extent | None:
        """Work out how much of the whole commit is undone, given the patches of its other files.

        Return None if less than the essential share is taken back and no check is lost.
        """
        weights = self._weights(effects_of(other_patches))
        total, back = sum(weights.values()), {edit: weights[edit] for edit in self.taken_back if edit in weights}
        is_whole = len(self.put_back) == file_count or 0 < len(back) == len(weights)
        # With no edits to weigh, as in binary files, each file counts the same.
        share = sum(back.values()) / total if total else len(self.put_back) / file_count
        losses = sorted(self.losses, key=lambda each: (each.path, each.placed.line, each.placed.check))
        if is_whole or (share >= self.essential_share and not self._is_reworked(weights)):
            place = self.taken_back[max(back, key=back.__getitem__)] if back else self.put_back[0]
        elif losses:
            place = Place(losses[0].path, losses[0].placed.line)
        else:
            return None
        checks = list({(each.path, each.placed.line): _as_record(each) for each in losses}.values())
        if is_whole:
            return Extent(*place, is_whole=True, share=1.0, checks=checks)
        other_losses = (each for each in losses if each.earlier not in back)
        share += sum(_share_of_its_edit(each) * weights.get(each.earlier, 0) for each in other_losses) / (total or 1)
        return Extent(*place, is_whole=False, share=min(max(round(share, 2), 0.01), 0.99), checks=checks)

    def _is_reworked(self, weights: Mapping[Edit, float]) -> bool:
        """Tell whether the edits are taken back as part of a rewrite.

        That is so if their function also gets new code, or if more of the commit is rewritten than taken back.
        """
        rewritten, back = (sum(weights.get(edit, 0) for edit in own) for own in (self.rewritten, self.taken_back))
        return self.is_amid_new_code or rewritten > back

    def _weights(self, others: list[Effect]) -> dict[Edit, float]:
        """Weigh the edits of the whole commit. If any changes code, only those count."""
        effects = self.effects + others
        return {each.edit: each.weight for each in [each for each in effects if each.granularity == "code"] or effects}


class Judge:
    """Compares one change with any number of earlier commits."""

    def __init__(self, files: BaseFiles) -> None:
        self._patches = {patch.path: patch for patch in files.patches}
        self._checks = CheckFinder(files)
        self._undoer = Undoer(files, self._checks)

    def finding(self, files: Mapping[EarlierFile, ParsedPatch | None]) -> Finding:
        """Judge some files of one earlier commit. The patch of a file that could not be read is None."""
        read, commit = {patch.path: (file, patch) for file, patch in files.items() if patch}, next(iter(files))
        pairs = [(patch, proposed) for file, patch in read.values() for proposed in self._patches_against(file)]
        put_back = [Place(file.changed_paths[0], None) for file in files if file.is_put_back]
        lost = self._checks.losses(pairs) if commit.is_fix else ()
        losses = [each for each in lost if _is_worth_a_warning(each, commit)]
        may_be_undone = any(proposed.may_take_back(edit) for patch, proposed in pairs for edit in patch.edits)
        effects = effects_of([patch for _, patch in read.values()]) if may_be_undone or put_back or losses else []
        taken_back, rewritten, own_edits = dict[Edit, Place](), set[Edit](), dict[Edit, ParsedPatch]()
        for edit, file, counter_edit in self._counter_edits(effects, read):
            if counter_edit and counter_edit.takes_back:
                own = counter_edit.edit
                taken_back[edit], own_edits[own] = Place(own.path, own.line), self._patches[own.path]
            elif file.is_put_back:
                taken_back[edit] = Place(file.changed_paths[0], None)
            elif counter_edit:
                rewritten.add(edit)
        is_amid_new_code = not commit.is_security and any(starmap(self._checks.is_amid_new_code, own_edits.items()))
        essential = _ESSENTIAL_SHARE if commit.is_sure or commit.is_security else _ESSENTIAL_SHARE_OF_A_PROBABLE_FIX
        return Finding(effects, taken_back, rewritten, put_back, losses, is_amid_new_code, essential)

    def _counter_edits(
        self, effects: Sequence[Effect], read: Mapping[str, tuple[EarlierFile, ParsedPatch]]
    ) -> Iterator[tuple[Edit, EarlierFile, CounterEdit | None]]:
        """Yield each edit of a commit with its file, and with what the change does in its place."""
        is_exact = bool(effects) and self._undoer.is_exact_reversal([patch for _, patch in read.values()])
        declared = {name for effect in effects for name in effect.edit.declared}
        for effect in effects:
            file, patch = read[effect.edit.path]
            counter_edits = (
                self._undoer.find_counter_edit(effect, proposed, patch if is_exact else None)
                for proposed in self._patches_against(file)
            )
            counter_edit = max(filter(None, counter_edits), key=lambda each: each.takes_back, default=None)
            # If the change alters a function's signature, lines that use the function have to be rewritten, which
            # undoes nothing. The exception is a signature that the earlier commit had changed itself.
            if counter_edit and (effect.edit.added_names & self._patches[counter_edit.edit.path].redeclared) - declared:
                counter_edit = counter_edit._replace(takes_back=False)
            yield effect.edit, file, counter_edit

    def _patches_against(self, file: EarlierFile) -> Iterator[ParsedPatch]:
        return (self._patches[proposed] for proposed in file.changed_paths if proposed in self._patches)


def _is_worth_a_warning(loss: Loss, fix: EarlierFile) -> bool:
    """Tell whether to report a lost check.

    The less certain it is that the check prevents a bug, the more certain it must be that nothing replaces it.
    """
    is_serious = loss.placed.check.kind in ("lock", "escape") or (loss.exit and loss.exit.kind == "error")
    if fix.is_security or (is_serious and fix.is_sure):
        return True
    return loss.is_clear_cut and (fix.is_sure or bool(is_serious))


def _share_of_its_edit(loss: Loss) -> float:
    return min(len(loss.placed.check.tokens) / max(loss.earlier.added_tokens.total(), 1), 1)


def _as_record(loss: Loss) -> LostCheck:
    code = decode_text(loss.placed.statement)[:_LONGEST_CODE]
    return LostCheck(loss.placed.check.kind, loss.fate, loss.path, loss.placed.line, code)
