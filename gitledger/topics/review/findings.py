"""What a change does to one earlier commit, and whether that is enough to speak of."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from attrs import frozen

from gitledger.git.text import decode_text
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.candidates import Part
from gitledger.topics.review.lost_checks import CheckFinder, Loss
from gitledger.topics.review.patches import Edit, Patch
from gitledger.topics.review.records import LostCheck
from gitledger.topics.review.undoing import Effect, Undoer, effects_of

_ESSENTIAL_SHARE = 0.3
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

    def __bool__(self) -> bool:
        return bool(self.taken_back or self.put_back or self.losses)

    def extent(self, other_patches: Sequence[Patch], file_count: int) -> Extent | None:
        """Weigh this against the whole commit. None means that no check is lost, and no essential part."""
        weights = self._weights(effects_of(other_patches))
        total, back = sum(weights.values()), {edit: weights[edit] for edit in self.taken_back if edit in weights}
        is_whole = len(self.put_back) == file_count or 0 < len(back) == len(weights)
        # With no edits to weigh, as in binary files, each file counts the same.
        share = 1 if is_whole else sum(back.values()) / total if total else len(self.put_back) / file_count
        is_reworked = (self.is_amid_new_code and not is_whole) or sum(
            weights.get(edit, 0) for edit in self.rewritten
        ) > sum(back.values())
        losses = sorted(self.losses, key=lambda each: (each.path, each.placed.line, each.placed.check))
        if share >= _ESSENTIAL_SHARE and not is_reworked:
            place = self.taken_back[max(back, key=back.__getitem__)] if back else self.put_back[0]
        elif losses:
            place = Place(losses[0].path, losses[0].placed.line)
        else:
            return None
        share += sum(
            _part_of_its_edit(each) * weights.get(each.earlier, 0) / (total or 1)
            for each in losses
            if each.earlier not in back
        )
        checks = {(each.path, each.placed.line): _as_record(each) for each in losses}
        return Extent(*place, is_whole, 1.0 if is_whole else min(max(round(share, 2), 0.01), 0.99), [*checks.values()])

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

    def finding(self, parts: Mapping[Part, Patch | None]) -> Finding:
        """Judge some files of one commit. One that could not be read has no patch."""
        read, commit = {patch.path: (part, patch) for part, patch in parts.items() if patch}, next(iter(parts))
        pairs = [(patch, home) for part, patch in read.values() for home in self._homes(part)]
        put_back = [Place(part.homes[0], None) for part in parts if part.is_put_back]
        losses = (
            [each for each in self._checks.losses(pairs) if _is_worth_a_warning(each, commit)] if commit.is_fix else []
        )
        is_near = put_back or losses or any(home.may_take_back(edit) for patch, home in pairs for edit in patch.edits)
        effects = effects_of([patch for _, patch in read.values()]) if is_near else []
        is_exact = bool(effects) and self._undoer.is_exact_reversal([patch for _, patch in read.values()])
        taken_back, rewritten, own_edits = dict[Edit, Place](), set[Edit](), dict[Edit, Patch]()
        declared = {name for effect in effects for name in effect.edit.declared}
        for effect in effects:
            part, patch = read[effect.edit.path]
            answers = [self._undoer.answer(effect, home, patch if is_exact else None) for home in self._homes(part)]
            # Lines about a function whose signature changes are rewritten with it.
            is_outdated = any(effect.edit.added_names & (home.redeclared - declared) for home in self._homes(part))
            if own := next((each.edit for each in answers if each and each.takes_back and not is_outdated), None):
                taken_back[effect.edit], own_edits[own] = Place(own.path, own.line), self._patches[own.path]
            elif part.is_put_back:
                taken_back[effect.edit] = Place(part.homes[0], None)
            elif any(answers):
                rewritten.add(effect.edit)
        is_amid_new_code = not commit.is_security and any(starmap(self._checks.is_amid_new_code, own_edits.items()))
        return Finding(effects, taken_back, rewritten, put_back, losses, is_amid_new_code)

    def _homes(self, part: Part) -> Iterator[Patch]:
        return (self._patches[home] for home in part.homes if home in self._patches)


def _is_worth_a_warning(loss: Loss, fix: Part) -> bool:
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
