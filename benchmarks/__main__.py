"""Run benchmarks on a scratch copy of a repository, or on a generated one."""

import argparse
import compileall
import tempfile
from pathlib import Path

import gitledger
from benchmarks import (
    answers,
    change_metrics,
    changelogs,
    daemon,
    deep,
    diffs,
    extremes,
    following,
    growth,
    hunting,
    indexing,
    page,
    plans,
    reading,
    releases,
    review_growth,
    workspaces,
)
from benchmarks.repositories import commit_count, copy_with_all_refs, generate, scratch_copy

_USUAL = [
    *(indexing.index, indexing.steps, indexing.small, indexing.resume, indexing.rivals, indexing.scale),
    *(indexing.agreement, plans.entities, plans.follow, plans.one_of_many, releases.releases),
    *(reading.startup, reading.questions, reading.views, reading.export, hunting.review, hunting.search),
    *(daemon.update, daemon.latency, following.delivery, following.changes, following.work_tree),
    *(deep.blame, deep.lines, deep.lines_latency, deep.affected, deep.suspects, deep.patches, deep.functions_ast),
    *(diffs.line_counts, diffs.diffs),
    *(page.report, growth.growth, growth.new_tag, review_growth.review_growth, answers.answers),
]
_ONLY_WHEN_NAMED = [
    daemon.endurance,
    extremes.million,
    deep.functions,
    deep.complexity,
    diffs.changed_lines,
    change_metrics.kamei,
    workspaces.workspace,
    changelogs.changelogs,
]
PARTS = {part.__name__: part for part in _USUAL + _ONLY_WHEN_NAMED}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("repo", nargs="?", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[part.__name__ for part in _USUAL])
    parser.add_argument("--rounds", type=int, default=3, help="a figure is the median of this many")
    parser.add_argument("--commits", type=int, default=10_000, help="the size of the generated repository")
    options = parser.parse_args()
    compileall.compile_dir(Path(gitledger.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, options.repo.resolve().name if options.repo else "repo")
        # The audit and the changelogs need every branch. The other figures are those of HEAD's history.
        copy = copy_with_all_refs if set(options.only) <= {"answers", "changelogs"} else scratch_copy
        repo = copy(options.repo, path) if options.repo else generate(path, options.commits)
        print(f"{options.repo or 'generated'}: {commit_count(repo):,} commits")
        for name in options.only:
            PARTS[name](repo, options.rounds)


main()
