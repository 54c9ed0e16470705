"""Changes that tempt `review` to quadratic work, each at two sizes. Linear work gives a ratio of at most 10."""

import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import medians, report_ratio, usage
from benchmarks.repositories import fast_import, import_commit
from benchmarks.trials import GITLEDGER
from gitledger import Ledger

Shape = Callable[[int], Iterator[dict[str, str]]]
"""Yields the files that each commit writes: a start, some fixes, and last the change to review."""


def review_growth(_repo: Path, rounds: int) -> None:
    """Compare the CPU of a review at two sizes. The smaller is large enough that start-up does not hide the work."""
    for shape, size in _SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            repos = [_build(Path(folder, str(each)), shape, each) for each in (10 * size, size)]
            name = f"{shape.__name__.replace('_', ' ')}: {10 * size:,} / {size:,}"
            report_ratio(name, *medians(rounds, *(partial(_cpu_of_a_review, repo) for repo in repos)))


def _build(path: Path, shape: Shape, size: int) -> Path:
    commits = (import_commit(n, f"fix: crash {n}" if n > 1 else "Start", own) for n, own in enumerate(shape(size), 1))
    repo = fast_import(path, commits)
    Ledger(repo).update(layers=["lines"])
    return repo


def _cpu_of_a_review(repo: Path) -> float:
    return usage([*GITLEDGER, "review", "main~..main", "--format", "json", "-C", repo]).cpu


def shuffled_lines(size: int) -> Iterator[dict[str, str]]:
    dice, lines = random.Random(0), [f"    if a{n % 20} > b: step(a{n % 7})\n" for n in range(size)]
    for _ in range(5):
        yield {"a.py": "def run():\n" + "".join(dice.sample(lines, size))}


def _functions(size: int, has_guard: Callable[[int], bool]) -> str:
    guard = "    if item is None:\n        raise ValueError(item)\n"
    return "".join(f"def run_{n}(item):\n{guard * has_guard(n)}    return work_{n}(item)\n\n" for n in range(size))


def deleted_checks(size: int) -> Iterator[dict[str, str]]:
    for has_guard in (lambda _: False, lambda _: True, lambda n: n % 5 > 0):
        yield {"a.py": _functions(size, has_guard)}


def lines_of_one_edit(size: int) -> Iterator[dict[str, str]]:
    yield {"a.py": _functions(size, lambda _: False)}
    yield {"a.py": _functions(size, lambda _: True)}
    yield {"a.py": "".join(f"if item > {n}: total = other_{n}(item)\n" for n in range(4 * size))}


def fixes_to_one_file(size: int) -> Iterator[dict[str, str]]:
    """Each fix adds a check, and the change deletes one. The file is no longer for having more fixes."""
    for number in range(size + 1):
        yield {"a.py": _functions(50, lambda n, number=number: n != number % 50) + f"COUNT = {number}\n"}
    yield {"a.py": _functions(50, lambda n: n % 2 == 0)}


def undone_fixes(size: int) -> Iterator[dict[str, str]]:
    start = {f"part{n // 100}/{n}.py": _functions(3, lambda _: False) + f"PART = {n}\n" for n in range(size)}
    yield start
    yield from ({path: _functions(3, lambda _: True) + f"PART = {n}\n"} for n, path in enumerate(start))
    yield start


_SHAPES: dict[Shape, int] = {
    shuffled_lines: 2000,
    deleted_checks: 2000,
    lines_of_one_edit: 1000,
    fixes_to_one_file: 300,
    undone_fixes: 300,
}
