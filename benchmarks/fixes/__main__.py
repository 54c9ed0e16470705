"""Score the fix model with whole projects left out of its fit, and write its weights."""

import argparse
import random
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks.fixes.labelled import Example, read_examples
from benchmarks.fixes.model import Model, fit
from gitledger import sqlfiles

_FOLDS = 10
_HIGH_CONFIDENCE = 0.8
_BANDS = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01)


class Outcome(NamedTuple):
    example: Example
    is_listed: bool
    chance: float


def judge(example: Example, model: Model, least_chance: float) -> Outcome:
    """Give the verdict that the view would, with this model."""
    if (confidence := example.ruled_confidence) is not None:
        return Outcome(example, bool(example.ruled_fix), confidence if example.ruled_fix else round(1 - confidence, 2))
    chance = model.chance(example)
    return Outcome(example, example.ruled_fix or chance >= least_chance, chance)


def cross_validate(examples: Sequence[Example], seed: int) -> Iterator[Outcome]:
    """Judge each commit by a model that has seen nothing of its project."""
    least_chance = _least_chance()
    projects = sorted({each.project for each in examples})
    random.Random(seed).shuffle(projects)
    for fold in range(_FOLDS):
        left_out = set(projects[fold::_FOLDS])
        model = fit([each for each in examples if each.project not in left_out], seed)
        yield from (judge(each, model, least_chance) for each in examples if each.project in left_out)


def print_scores(title: str, outcomes: Sequence[Outcome]) -> None:
    print(f"{title}: {len(outcomes):,} commits of {len({each.example.project for each in outcomes})} projects")
    fix_count = sum(each.example.is_fix for each in outcomes)
    for name, least in (("all listed", 0), ("high confidence", _HIGH_CONFIDENCE)):
        if listed := [each.example.is_fix for each in outcomes if each.is_listed and each.chance >= least]:
            precision, recall = statistics.mean(listed), sum(listed) / fix_count
            f1 = statistics.harmonic_mean([precision, recall])
            print(f"  {name:16} precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}")


def print_calibration(outcomes: Sequence[Outcome]) -> None:
    print("Chance of a fix, with real diffs and strict labels:")
    for low, high in pairwise(_BANDS):
        if band := [each for each in outcomes if low <= each.chance < high]:
            predicted = statistics.mean(each.chance for each in band)
            observed = statistics.mean(each.example.is_fix for each in band)
            print(f"  from {low:.1f}: {len(band):4} commits, predicted {predicted:.2f}, observed {observed:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.fixes", description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder of .jsonl files with repo, hash, is_fix and message")
    parser.add_argument("clones", help="where a project's git directory is, such as 'clones/{owner}/{name}.git'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the scratch repositories for the next run")
    parser.add_argument("--write", action="store_true", help="fit on all, and write sql/fixes/rules/weights.sql")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        examples = read_examples(options.labels, options.clones, options.cache or Path(folder))
    outcomes = list(cross_validate(examples, options.seed))
    real = [each for each in outcomes if each.example.has_real_diff]
    strict = [each for each in real if each.example.is_strict]
    print_scores("Real diffs, strict labels", strict)
    print_scores("Real diffs, other labels", [each for each in real if not each.example.is_strict])
    print_scores("Made-up diffs", [each for each in outcomes if not each.example.has_real_diff])
    print_calibration(strict)
    if options.write:
        (sqlfiles.ROOT / "fixes/rules/weights.sql").write_text(fit(examples, options.seed).as_sql(), "utf-8")


def _least_chance() -> float:
    with duckdb.connect() as connection:
        connection.execute(
            "create schema rules;" + "".join(map(sqlfiles.read, ["fixes/rules/cues", "fixes/rules/signs"]))
        )
        return float(connection.sql("select rules.least_chance()").fetchall()[0][0])


main()
