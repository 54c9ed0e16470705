"""Holding the cookbook's recipe for Kamei's change metrics to the same metrics as PyDriller's commits give them."""

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.measure import report
from gitledger import Ledger

_COOKBOOK = Path(__file__).parent.parent / "docs/cookbook.md"
_KEYWORDS = re.compile(r"bug|fix|defect|patch", re.IGNORECASE)
"""PyDriller does not say what a fix is. These are the words by which Kamei et al. told."""

Metrics = dict[str, Any]


def kamei(repo: Path, _rounds: int) -> None:
    (ledger := Ledger(repo)).update(layers=["lines"])
    for name, (same, total) in compare_with_pydriller(ledger).items():
        report(f"percent of commits whose {name} is as by PyDriller", 100 * same / total, f"({same:,} of {total:,})")


def compare_with_pydriller(ledger: Ledger) -> dict[str, tuple[int, int]]:
    """Return, for each metric, the number of commits on which the two agree, and that of all."""
    [recipe] = re.findall(r"(?s)### [^\n]*Kamei.*?```sql\n(.*?)```", _COOKBOOK.read_text())
    result = ledger.sql(recipe)
    ours = {row[0]: dict(zip(result.columns, row, strict=True)) for row in result.rows}
    persons = dict(ledger.sql("select hash, person from commits").rows)  # PyDriller does not join people's names.
    theirs = dict(_by_pydriller(ledger.start, persons))
    assert ours.keys() == theirs.keys(), "the two have other commits"
    names = next(iter(theirs.values()))
    return {name: (sum(_are_near(ours[at][name], theirs[at][name]) for at in ours), len(ours)) for name in names}


def _are_near(one: float | None, other: float | None) -> bool:
    return one == other or (one is not None and other is not None and math.isclose(one, other, abs_tol=1e-6))


def _by_pydriller(repo: Path, persons: dict[str, str]) -> Iterator[tuple[str, Metrics]]:
    import pydriller  # Only this comparison needs it.

    of_file = defaultdict[str, list[tuple[str, datetime]]](list)
    of_person = defaultdict[str, list[tuple[datetime, set[str]]]](list)
    commits = pydriller.Repository(str(repo), only_no_merge=True).traverse_commits()
    for commit in sorted(commits, key=lambda each: (each.author_date, each.hash)):
        if not (files := commit.modified_files):
            continue
        date, paths = commit.author_date, [file.new_path or file.old_path for file in files]
        subsystems = {path.partition("/")[0] if "/" in path else "" for path in paths}
        histories = [of_file[file.old_path] if file.old_path else [] for file in files]
        work = of_person[persons[commit.hash]]
        yield (
            commit.hash,
            {
                "ns": len(subsystems),
                "nd": len(set(map(posixpath.dirname, paths))),
                **_size(files),
                "fix": bool(_KEYWORDS.search(commit.msg)),
                "ndev": len({persons[earlier] for history in histories for earlier, _ in history}),
                "age": mean(
                    [(date - history[-1][1]).total_seconds() / 86400 for history in histories if history] or [0]
                ),
                "nuc": len({history[-1][0] for history in histories if history}),
                "exp": len(work),
                "rexp": sum(1 / (1 + (date - then).days // 365) for then, _ in work),
                "sexp": sum(bool(subsystems & own) for _, own in work),
            },
        )
        of_file |= {path: [*history, (commit.hash, date)] for path, history in zip(paths, histories, strict=True)}
        work.append((date, subsystems))


def _size(files: list[Any]) -> Metrics:
    sizes = [file.added_lines + file.deleted_lines for file in files]
    before = [file.content_before for file in files if file.content_before and b"\0" not in file.content_before[:8000]]
    return {
        "nf": len(files),
        "entropy": -sum(size / sum(sizes) * math.log2(size / sum(sizes)) for size in sizes if size),
        "la": sum(file.added_lines for file in files),
        "ld": sum(file.deleted_lines for file in files),
        "lt": sum(content.count(b"\n") + (not content.endswith(b"\n")) for content in before),
    }
