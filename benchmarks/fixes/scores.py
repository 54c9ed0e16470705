"""How well the model does on projects that were left out of its fit."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import harmonic_mean, mean
from typing import NamedTuple

from benchmarks.fixes.labelled import Example, Kind, Label
from benchmarks.fixes.model import Model, fit
from gitledger.topics.fixes.judging.verdict import LEAST_CHANCE_IN_A_WIDE_NET

_FOLDS = 5
_HIGH_CONFIDENCE = 0.8
_THRESHOLDS = (0.3, 0.6, _HIGH_CONFIDENCE)
_BANDS = (0, 0.21, 0.45, 0.6, 0.8, 1.01)


class Outcome(NamedTuple):
    label: Label
    is_listed: bool
    chance: float
    is_small_and_tested: bool = False


def judge(example: Example, model: Model, least_chance: float) -> Outcome:
    """Give the verdict that the view would, with this model."""
    if (confidence := example.ruled_confidence) is not None:
        chance = confidence if example.ruled_fix else round(1 - confidence, 2)
        return Outcome(example.label, bool(example.ruled_fix), chance, example.is_small_and_tested)
    chance = model.chance(example)
    return Outcome(example.label, example.ruled_fix or chance >= least_chance, chance, example.is_small_and_tested)


def cross_validate(examples: Sequence[Example], least_chance: float, seed: int) -> Iterator[Outcome]:
    """Judge each commit by a model that has seen nothing of its project. Each fold leaves out one typed history."""
    typed = {each.label.project for each in examples if each.label.kind == Kind.TYPED}
    others = sorted({each.label.project for each in examples} - typed)
    random.Random(seed).shuffle(others)
    projects = [*sorted(typed), *others]
    for fold in range(_FOLDS):
        left_out = set(projects[fold::_FOLDS])
        model = fit([each for each in examples if each.label.project not in left_out], seed)
        yield from (judge(each, model, least_chance) for each in examples if each.label.project in left_out)


def print_scores(outcomes: Sequence[Outcome]) -> None:
    """Print the figures for each kind of label that there is."""
    for kind in Kind:
        if not (of_kind := [each for each in outcomes if each.label.kind == kind]):
            continue
        projects = sorted({each.label.project for each in of_kind})
        print(f"{kind.value}: {len(of_kind):,} commits of {len(projects)} projects")
        groups = [of_kind]
        if kind == Kind.TYPED:  # Each history is large enough to be scored alone, and the figures are their means.
            groups = [[each for each in of_kind if each.label.project == project] for project in projects]
            for project, group in zip(projects, groups, strict=True):
                _print_line(project, [group])
        _print_line("all listed", groups)
        for threshold in _THRESHOLDS:
            listed = [[each._replace(is_listed=each.chance >= threshold) for each in group] for group in groups]
            _print_line(f"chance from {threshold}", listed)
        _print_line("fixes --all", [[each._replace(is_listed=_is_netted(each)) for each in group] for group in groups])
        _print_calibration(of_kind)


def _is_netted(outcome: Outcome) -> bool:
    """The labelled sets have no reverts, so the rest of the widest net decides."""
    return outcome.is_listed or outcome.chance >= LEAST_CHANCE_IN_A_WIDE_NET or outcome.is_small_and_tested


def _print_line(name: str, groups: Sequence[Sequence[Outcome]]) -> None:
    precision = mean(_share(each.label.is_fix for each in group if each.is_listed) for group in groups)
    recall = mean(_share(each.is_listed for each in group if each.label.is_fix) for group in groups)
    overlooked = mean(_share(each.label.is_fix for each in group if _is_surely_no_fix(each)) for group in groups)
    print(
        f"  {name:24} precision {precision:.3f}  recall {recall:.3f}  F1 {harmonic_mean([precision, recall]):.3f}"
        f"  fixes among sure non-fixes {overlooked:.3f}"
    )


def _print_calibration(outcomes: Sequence[Outcome]) -> None:
    for low, high in pairwise(_BANDS):
        if band := [each for each in outcomes if low <= each.chance < high]:
            predicted, observed = mean(each.chance for each in band), _share(each.label.is_fix for each in band)
            print(f"  band from {low:.2f}: {len(band):4} commits, predicted {predicted:.2f}, observed {observed:.2f}")


def _is_surely_no_fix(outcome: Outcome) -> bool:
    return not outcome.is_listed and round(1 - outcome.chance, 2) >= _HIGH_CONFIDENCE


def _share(truths: Iterable[bool]) -> float:
    return mean(list(truths) or [0])
