"""Shapes of history that tempt quadratic work, each at two sizes. Linear work gives a ratio of at most 10."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Usage, git, medians, report, report_ratio, seconds, usage
from benchmarks.repositories import fast_import, import_commit
from benchmarks.trials import GITLEDGER

_TAGS_OF_A_PACKAGE = 50
_CPU_OF_EACH_VIEW = """
import json, sys, time
from benchmarks.trials import view_names
from gitledger import Ledger
with Ledger(sys.argv[1]).connect() as connection:
    connection.execute("set enable_progress_bar = false")
    seconds = {}
    for name in view_names(connection):
        started = time.process_time()
        connection.execute(f"select sum(hash(each_row)) from {name} as each_row").fetchall()
        seconds[name] = time.process_time() - started
print(json.dumps(seconds))
"""
_COMMANDS = {
    "index": ["index", "--with", "lines"],
    "show": ["show", "main"],
    "notes": ["notes"],
    "review": ["review", "main~..main"],
    "search": ["search", "fix the size"],
    "report": ["report", "-o", "-"],
}

Shape = Callable[[int], Iterator[str]]


def growth(_repo: Path, _rounds: int) -> None:
    """Compare the CPU and the memory of the index, the commands and the views."""
    for shape, size in _SHAPES.items():
        print(f"{shape.__name__.replace('_', ' ')}: {10 * size:,} / {size:,}")
        compare_sizes(shape, size)


def compare_sizes(shape: Shape, size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        repos = [fast_import(Path(folder, str(each)), shape(each)) for each in (10 * size, size)]
        for name, arguments in _COMMANDS.items():
            _report_usage(name, *(usage([*GITLEDGER, *arguments, "-C", repo]) for repo in repos))
        commands = [[sys.executable, "-c", _CPU_OF_EACH_VIEW, repo] for repo in repos]
        _report_usage("all views", *map(usage, commands))
        large, small = (json.loads(subprocess.check_output(command)) for command in commands)
        worst = max(large, key=lambda view: large[view] / small[view])
        report_ratio(f"  the view that grows most, {worst}", large[worst], small[worst])


def new_tag(_repo: Path, rounds: int) -> None:
    """Time the update after one new tag."""

    def tag_and_update(repo: Path) -> float:
        commit = git(repo, "-c", "user.name=A", "-c", "user.email=a@example.com", *_COMMIT_BESIDE_MAIN).strip()
        git(repo, "tag", f"v2.{len(git(repo, 'tag').split())}.0", commit)
        return seconds([*GITLEDGER, "index", "-C", repo])

    with tempfile.TemporaryDirectory() as folder:
        repos = [fast_import(Path(folder, str(size)), tags_beside_main(size)) for size in (5000, 1000)]
        medians(1, *(partial(tag_and_update, repo) for repo in repos))
        report_ratio("one new tag: 5,000 / 1,000", *medians(rounds, *(partial(tag_and_update, repo) for repo in repos)))


_COMMIT_BESIDE_MAIN = ("commit-tree", "-p", "main", "-m", "Release", "main^{tree}")


def _report_usage(name: str, large: Usage, small: Usage) -> None:
    memory = f"memory {large.megabytes / small.megabytes:.2f} ({large.megabytes:.0f} MB / {small.megabytes:.0f} MB)"
    report(f"  {name}", large.cpu / small.cpu, f"({large.cpu:.3g} s / {small.cpu:.3g} s)  {memory}")


def subtree_of_empty_files(size: int) -> Iterator[str]:
    names = [f"package{number}/__init__.py" for number in range(size)]
    yield import_commit(1, "Start the library", dict.fromkeys(names, ""))
    yield "reset refs/heads/main\n"
    yield import_commit(2, "Start the program", {"main.py": "pass\n"})
    yield import_commit(3, "Merge the library", {f"lib/{name}": "" for name in names}, (2, 1))


def reverts_of_one_subject(size: int) -> Iterator[str]:
    for number in range(1, 2 * size + 1):
        yield import_commit(number, "Try it" if number % 2 else 'Revert "Try it"', {"a.c": f"int a = {number};\n"})


def an_open_quote(size: int) -> Iterator[str]:
    line = 'text = "' + '\\"' * 3 * size + "\n"
    yield import_commit(1, "Start", {"a.c": line})
    yield import_commit(2, "Indent", {"a.c": f"    {line}"})


def packages(count: int) -> Iterator[str]:
    """Release each package in turn, and leave each with one more commit. No folder is named for its package."""
    for number in range(count * (_TAGS_OF_A_PACKAGE + 1)):
        minor, package = divmod(number, count)
        files = {
            f"packages/folder{package}/package.json": f'{{"name": "part{package}", "version": "1.{minor}.0"}}\n',
            f"packages/folder{package}/index.js": f"export const size = {number};\n",
        }
        yield import_commit(number + 1, f"{'fix' if minor % 2 else 'feat'}: step {number}", files)
        if minor < _TAGS_OF_A_PACKAGE:
            yield f"reset refs/tags/part{package}@1.{minor}.0\nfrom :{number + 1}\n"


def one_message_again_and_again(size: int) -> Iterator[str]:
    message = "fix: bring the table of rates up to date\n\n" + "The job that runs each night has fetched them. " * 3
    for number in range(1, size + 1):
        yield import_commit(number, message, {"rates.c": f"int rate = {number};\n"})
        if number % 100 == 0:
            yield f"reset refs/tags/v1.{number // 100}.0\nfrom :{number}\n"


def tags_beside_main(size: int) -> Iterator[str]:
    for number in range(1, 2 * size + 2, 2):
        yield import_commit(
            number, f"fix: step {number}", {"a.c": f"int a = {number};\n"}, (number - 2,) * (number > 1)
        )
        if number < 2 * size:
            yield import_commit(number + 1, f"Release {number}", {"VERSION": f"{number}\n"}, (number,))
            yield f"reset refs/tags/v1.{number}.0\nfrom :{number + 1}\n"


_SHAPES: dict[Shape, int] = {
    subtree_of_empty_files: 1000,
    reverts_of_one_subject: 1000,
    an_open_quote: 1000,
    packages: 30,
    one_message_again_and_again: 500,
    tags_beside_main: 500,
}
