"""Fit the weights by which `search` ranks files: `python -m benchmarks.searching ISSUES.jsonl TEMPLATE`

Each issue has a repo, the base of its fix, its text, and the path that the fix changed. TEMPLATE says where each
repository's git directory is, such as 'clones/{owner}/{name}.git'.
"""

import json
import math
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.measure import git
from gitledger import Ledger, Window
from gitledger.topics.search.files import WEIGHTS, Weighed, weigh
from gitledger.topics.search.ranking import find_candidates

_RIVALS = 100
_FOLDS = 5
_PENALTY = 0.002
_STEPS = 200


class Trial(NamedTuple):
    """One search: the file that was fixed, and the signals of the best candidates."""

    path: str
    candidates: dict[str, dict[str, float]]


def run_trials(source: Path, issues: Sequence[Mapping[str, str]]) -> Iterator[Trial]:
    """Search for each issue of a repository in a ledger that ends at its base."""
    with tempfile.TemporaryDirectory() as folder:
        git(scratch := Path(folder), "init", "-q", "--bare", "-b", "main")
        (scratch / "objects/info/alternates").write_text(f"{source.resolve()}/objects\n")
        for issue in sorted(issues, key=lambda each: int(git(source, "log", "-1", "--format=%ct", each["base"]))):
            git(scratch, "update-ref", "refs/heads/main", issue["base"])
            (ledger := Ledger(scratch)).update()
            with ledger.open() as opened:
                filters = opened.search_filters(Window(), None)
                _, candidates, _ = find_candidates(opened, issue["text"], filters, 0)
            weighed = [each for each in weigh(candidates, issue["text"]) if each.candidate.role != "test"]
            best = sorted(weighed, key=Weighed.score, reverse=True)[:_RIVALS]
            yield Trial(issue["path"], {each.candidate.path: each.signals for each in best})


def fit(trials: Sequence[Trial]) -> dict[str, float]:
    """Return the weights that make the fixed files likeliest under a softmax, by gradient descent."""
    weights, usable = dict(WEIGHTS), [each for each in trials if each.path in each.candidates]
    for _ in range(_STEPS):
        slopes = {name: _PENALTY * weight * len(usable) for name, weight in weights.items()}
        for path, candidates in usable:
            odds = {other: math.exp(_score(own, weights)) for other, own in candidates.items()}
            total = sum(odds.values())
            for other, own in candidates.items():
                for name, value in own.items():
                    slopes[name] += (odds[other] / total - (other == path)) * value
        weights = {name: weight - 3 * slopes[name] / len(usable) for name, weight in weights.items()}
    return {name: round(weight, 1) for name, weight in weights.items()}


def report(trials: Sequence[Trial]) -> None:
    """Print the weights, and the scores of each fifth of the issues when it is left out of the fit."""
    print("WEIGHTS =", fit(trials))
    places = []
    for fold in range(_FOLDS):
        weights = fit([each for at, each in enumerate(trials) if at % _FOLDS != fold])
        for path, candidates in trials[fold::_FOLDS]:
            ranked = sorted(candidates, key=lambda other: -_score(candidates[other], weights))
            places.append([*ranked, path].index(path))
    print(f"first {mean(place == 0 for place in places):.2f}, among five {mean(place < 5 for place in places):.2f}")


def _score(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights[name] * value for name, value in signals.items())


def main(issues_file: str, template: str) -> None:
    issues = [json.loads(line) for line in Path(issues_file).read_text().splitlines()]
    trials: list[Trial] = []
    for repo in sorted({each["repo"] for each in issues}):
        owner, name = repo.split("/")
        source = Path(template.format(owner=owner, name=name))
        trials += run_trials(source, [each for each in issues if each["repo"] == repo])
    report(trials)


if __name__ == "__main__":
    main(*sys.argv[1:])
