"""Fit the weights by which `review` tells a forgotten file: `python -m benchmarks.companions REPO...`

Each of a repository's last commits is reviewed whole, and again with one file left out.
"""

import math
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from attrs import evolve

from benchmarks.measure import git
from gitledger import Ledger
from gitledger.topics.review.companions import find_candidates, probability_forgotten, regression_inputs
from gitledger.topics.review.gaps import Gaps
from gitledger.topics.review.history import read_history
from gitledger.topics.review.reading import read_change
from gitledger.topics.review.reviewing import find_change

_COMMITS = 500
_MOST_FILES = 15
_PENALTY = 0.3
_PASSES = 300


class Trial(NamedTuple):
    """One review: the file that was left out, if any, and the signs of each candidate."""

    lost: str | None
    candidates: dict[str, dict[str, float]]


def run_trials(repo: Path) -> Iterator[Trial]:
    """Review the last commits of people on the first-parent line, reverts aside."""
    ledger, dice = Ledger(repo), random.Random(0)
    ledger.update()
    titles = git(repo, "log", "--first-parent", "--min-parents=1", f"-{_COMMITS}", "--format=%H %aN %s").splitlines()
    with ledger.open() as opened, opened.sealed_git() as sealed:
        for commit in (title.split()[0] for title in titles if "[bot]" not in title and "revert" not in title.lower()):
            whole = find_change(opened, sealed, Gaps(), f"{commit}~..{commit}", is_staged=False)
            if not whole.base or not 1 <= len(whole.entries) <= _MOST_FILES:
                continue
            edited = [each.path for each in whole.entries if each.change == "modified" and len(whole.entries) > 1]
            for lost in (None, *dice.sample(edited, min(len(edited), 1))):
                change = evolve(whole, entries=[each for each in whole.entries if each.path != lost])
                history = read_history(opened, sealed, change, Gaps())
                pairs = opened.database.keep("review/companions.pairs", **history._asdict())
                patches, _ = read_change(sealed, change.entries, Gaps())
                candidates = find_candidates(opened.database, history, pairs, sealed, whole.base, patches)
                yield Trial(lost, {each.path: regression_inputs(each, patches) for each in candidates})


def fit(trials: Sequence[Trial]) -> dict[str, float]:
    """Return the weights of a logistic regression, by Newton's steps on one at a time."""
    examples = [(own, path == trial.lost) for trial in trials for path, own in trial.candidates.items()]
    weights, odds = dict.fromkeys(examples[0][0], 0.0), [0.0] * len(examples)
    for name in list(weights) * _PASSES:
        slope, curvature = _PENALTY * weights[name], _PENALTY
        for (own, is_lost), log_odds in zip(examples, odds, strict=True):
            if value := own[name]:
                likely = 1 / (1 + math.exp(-log_odds))
                slope += (likely - is_lost) * value
                curvature += likely * (1 - likely) * value**2
        step = max(-1, min(1, -slope / curvature))
        weights[name] += step
        odds = [log_odds + step * own[name] for (own, _), log_odds in zip(examples, odds, strict=True)]
    return {name: round(weight, 2) for name, weight in weights.items()}


def score(trials: Sequence[Trial], weights: Mapping[str, float], least: float) -> tuple[float, float]:
    """Return how often the lost file is named from some chance on, and how often a whole commit gets a warning."""
    named = [
        {path for path, own in each.candidates.items() if probability_forgotten(own, weights) >= least}
        for each in trials
    ]
    pairs = list(zip(trials, named, strict=True))
    return mean(t.lost in own for t, own in pairs if t.lost), mean(bool(own) for t, own in pairs if not t.lost)


def report(trials: Mapping[str, list[Trial]]) -> None:
    """Print the weights, and the scores of each repository when it is left out of the fit."""
    print("WEIGHTS =", fit([each for own in trials.values() for each in own]))
    others = {name: fit([each for other in trials.keys() - {name} for each in trials[other]]) for name in trials}
    for least in (0.2, 0.23, 0.26, 0.3, 0.5):
        named, warned = map(mean, zip(*(score(trials[name], others[name], least) for name in trials), strict=True))
        print(f"from a chance of {least:.2f}: {named:.3f} of lost files named, {warned:.3f} of whole commits warned")


if __name__ == "__main__":
    report({name: list(run_trials(Path(name))) for name in sys.argv[1:]})
