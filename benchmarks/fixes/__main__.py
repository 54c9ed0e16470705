"""Score the fix model with whole projects left out of its fit, and write its weights."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.fixes.labelled import read_examples
from benchmarks.fixes.model import fit
from benchmarks.fixes.scores import cross_validate, print_scores
from gitledger.topics.fixes.judging import verdict, weights


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.fixes", description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder of .jsonl files with repo, hash, is_fix and message")
    parser.add_argument("clones", help="where a project's git directory is, such as 'clones/{owner}/{name}.git'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the scratch repositories for the next run")
    parser.add_argument("--write", action="store_true", help="fit on all, and write the product's weights.py")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        examples = read_examples(options.labels, options.clones, options.cache or Path(folder))
    print_scores(list(cross_validate(examples, verdict.LEAST_CHANCE, options.seed)))
    if options.write:
        Path(weights.__file__).write_text(fit(examples, options.seed).as_module(), "utf-8")


main()
