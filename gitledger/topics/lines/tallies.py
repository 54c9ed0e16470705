"""What is kept of a replay: the runs of lines at HEAD, and whose lines each commit touched."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, groupby

from gitledger.topics.lines.replay import Step
from gitledger.topics.lines.scripts import Origins

_NEIGHBOURS = 3
"""How many lines on each side of an insertion count as beside it."""


def runs(origins: Origins) -> Iterator[tuple[int, int, int]]:
    """Yield the first line, the length and the origin of each run of lines with one origin."""
    start = 1
    for origin, lines in groupby(origins):
        yield start, (length := len(list(lines))), origin
        start += length


def from_runs(rows: Iterable[tuple[str, int, int]]) -> dict[str, Origins]:
    """Undo `runs` for some files, given each run's path, length and origin in the order of the lines."""
    files: dict[str, Origins] = {}
    for path, length, origin in rows:
        files.setdefault(path, array("I")).extend([origin] * length)
    return files


def touched_lines(step: Step) -> Iterator[tuple[int, int, int, int]]:
    """Yield each origin with its removed lines, the code among those, and its lines beside a pure insertion."""
    removed, beside = array("I"), array("I")
    for start, count, _ in step.hunks:
        if count:
            removed += step.old[start : start + count]
        else:
            beside += step.old[max(start - _NEIGHBOURS, 0) : start + _NEIGHBOURS]
    lines, code, neighbours = Counter(removed), Counter(compress(removed, step.edit.code_marks or b"")), Counter(beside)
    for origin in {*lines, *neighbours}:
        yield origin, lines[origin], code[origin], neighbours[origin]
