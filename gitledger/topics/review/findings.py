"""What a change does to one earlier commit, and whether that is enough to speak of."""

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

_ESSENTIAL_SHARE = 0.3
_ESSENTIAL_SHARE_OF_A_PROBABLE_FIX = 0.7
_LONGEST_CODE = 200


class Place(NamedTuple):
    """A file of the change, and a line in the base's version of it. There is none if the whole file goes back."""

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
    """What a change does to those files of a commit that it may bear on."""

    effects: list[Effect]
    taken_back: dict[Edit, Place]
    rewritten: set[Edit]
    put_back: list[Place]
    """The files that get the very content again that they had before the commit."""
    losses: list[Loss]
    is_amid_new_code: bool
    """Whether a function in which an edit is taken back also gets new code."""
    essential_share: float

    def __bool__(self) -> bool:
        return bool(self.taken_back or self.put_back or self.losses)

    def extent(self, other_patches: Sequence[ParsedPatch], file_count: int) -> Extent | None:
        """Weigh this against the whole commit. None means that no check is lost, and no essential part."""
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
        apart = (each for each in losses if each.earlier not in back)
        share += sum(_part_of_its_edit(each) * weights.get(each.earlier, 0) for each in apart) / (total or 1)
        return Extent(*place, is_whole=False, share=min(max(round(share, 2), 0.01), 0.99), checks=checks)

    def _is_reworked(self, weights: Mapping[Edit, float]) -> bool:
        """Tell whether the part that goes back belongs to a rewrite: there is new code beside it, or for most else."""
        rewritten, back = (sum(weights.get(edit, 0) for edit in own) for own in (self.rewritten, self.taken_back))
        return self.is_amid_new_code or rewritten > back

    def _weights(self, others: list[Effect]) -> dict[Edit, float]:
        """Weigh the edits of the whole commit. If any changes code, only those count."""
        effects = self.effects + others
        return {each.edit: each.weight for each in [each for each in effects if each.grain == "code"] or effects}


class Judge:
    """A change, ready to be held against earlier commits."""

    def __init__(self, files: BaseFiles) -> None:
        self._patches = {patch.path: patch for patch in files.patches}
        self._checks = CheckFinder(files)
        self._undoer = Undoer(files, self._checks)

    def finding(self, parts: Mapping[EarlierFile, ParsedPatch | None]) -> Finding:
        """Judge some files of one commit. One that could not be read has no patch."""
        read, commit = {patch.path: (part, patch) for part, patch in parts.items() if patch}, next(iter(parts))
        pairs = [(patch, home) for part, patch in read.values() for home in self._homes(part)]
        put_back = [Place(part.homes[0], None) for part in parts if part.is_put_back]
        lost = self._checks.losses(pairs) if commit.is_fix else ()
        losses = [each for each in lost if _is_worth_a_warning(each, commit)]
        may_be_undone = any(home.may_take_back(edit) for patch, home in pairs for edit in patch.edits)
        effects = effects_of([patch for _, patch in read.values()]) if may_be_undone or put_back or losses else []
        taken_back, rewritten, own_edits = dict[Edit, Place](), set[Edit](), dict[Edit, ParsedPatch]()
        for edit, part, answer in self._answers(effects, read):
            if answer and answer.takes_back:
                own = answer.edit
                taken_back[edit], own_edits[own] = Place(own.path, own.line), self._patches[own.path]
            elif part.is_put_back:
                taken_back[edit] = Place(part.homes[0], None)
            elif answer:
                rewritten.add(edit)
        is_amid_new_code = not commit.is_security and any(starmap(self._checks.is_amid_new_code, own_edits.items()))
        essential = _ESSENTIAL_SHARE if commit.is_sure or commit.is_security else _ESSENTIAL_SHARE_OF_A_PROBABLE_FIX
        return Finding(effects, taken_back, rewritten, put_back, losses, is_amid_new_code, essential)

    def _answers(
        self, effects: Sequence[Effect], read: Mapping[str, tuple[EarlierFile, ParsedPatch]]
    ) -> Iterator[tuple[Edit, EarlierFile, CounterEdit | None]]:
        """Yield each edit of a commit with its file, and with what the change does in its place."""
        is_exact = bool(effects) and self._undoer.is_exact_reversal([patch for _, patch in read.values()])
        declared = {name for effect in effects for name in effect.edit.declared}
        for effect in effects:
            part, patch = read[effect.edit.path]
            answers = (self._undoer.answer(effect, home, patch if is_exact else None) for home in self._homes(part))
            answer = max(filter(None, answers), key=lambda each: each.takes_back, default=None)
            # Lines about a function are rewritten with its signature, unless the commit itself had changed that.
            if answer and (effect.edit.added_names & self._patches[answer.edit.path].redeclared) - declared:
                answer = answer._replace(takes_back=False)
            yield effect.edit, part, answer

    def _homes(self, part: EarlierFile) -> Iterator[ParsedPatch]:
        return (self._patches[home] for home in part.homes if home in self._patches)


def _is_worth_a_warning(loss: Loss, fix: EarlierFile) -> bool:
    """The less it is clear that a check guards against a bug, the clearer it must be that nothing replaces it."""
    is_grave = loss.placed.check.kind in ("lock", "escape") or (loss.exit and loss.exit.kind == "error")
    if fix.is_security or (is_grave and fix.is_sure):
        return True
    return loss.is_plain and (fix.is_sure or bool(is_grave))


def _part_of_its_edit(loss: Loss) -> float:
    return min(len(loss.placed.check.tokens) / max(loss.earlier.added_tokens.total(), 1), 1)


def _as_record(loss: Loss) -> LostCheck:
    code = decode_text(loss.placed.statement)[:_LONGEST_CODE]
    return LostCheck(loss.placed.check.kind, loss.fate, loss.path, loss.placed.line, code)
