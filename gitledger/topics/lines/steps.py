"""One step of a replay: what a commit's edit of a file does to the origins of its lines, and whose lines it touches."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from gitledger.topics.lines.scripts import (
    CARRIED_CODE,
    CODE,
    NO_LINES,
    TRUE_ORIGIN,
    UNKNOWN,
    Hunk,
    Origins,
    Triple,
    apply_script,
    overlay_script,
    padded,
    split_origins,
    unpack_triples,
    with_true_origins,
)

Version = tuple[int, str]
"""A commit's number, and a path that it changes."""
FileReader = Callable[[int, str | None], Origins]
"""Gives the origins of the file that a commit has at a path."""

_NEIGHBOURS = 3
"""How many lines on each side of an insertion count as beside it."""


class Edit(NamedTuple):
    """A row of `raw.line_edits`, with commits by their numbers."""

    commit: int
    path: str
    parent: int
    old_path: str | None
    is_traced: bool
    script: bytes
    code_marks: bytes | None
    """What kind each removed line was. None in a merge."""
    insertion_marks: bytes | None
    """Which of the hunks that remove nothing insert code. None in a merge."""
    carries: Sequence[tuple[str, bytes]] | None
    """The path and the runs of each file that it carries lines from. None once `carried_origins` are known."""
    carried_origins: bytes | None
    """The true origins of those lines, if an earlier replay has found them."""

    @property
    def old_paths(self) -> list[str | None]:
        """The parent's files that are needed to replay it."""
        return [self.old_path, *(path for path, _ in self.carries or ())]


class Step(NamedTuple):
    """A version that has been replayed, with what it was in its first parent."""

    edit: Edit
    hunks: list[Hunk]
    old: Origins
    new: Origins
    carried_origins: list[Triple]

    @property
    def version(self) -> Version:
        return self.edit.commit, self.edit.path


class CommitTraits(NamedTuple):
    """What a replay must know about commits besides their edits."""

    inherited: Mapping[int, int]
    """For each commit that is passed over, the origins that its lines take from those in their place."""
    age: Callable[[int], int]
    """Sorts commits from the oldest. Their numbers would not do, as those depend on the order of the updates."""


def take_step(edits: list[Edit], read: FileReader, traits: CommitTraits) -> Step:
    """Replay one version, given its edit against each parent.

    A line goes to the first parent that has it. So the last parent's script is applied, and the others overlaid.
    """
    new = None
    for edit in reversed(edits):
        hunks, old = unpack_triples(edit.script), read(edit.parent, edit.old_path)
        old = padded(old, sum(hunks[-1][:2])) if hunks else old
        if not hunks:
            new = old
        elif not edit.is_traced:
            new = apply_script(old, hunks, UNKNOWN)
        elif new is None:
            new = apply_script(old, hunks, edit.commit, traits.inherited.get(edit.commit, 0))
        else:
            new = overlay_script(old, hunks, new)
    carried = unpack_triples(edit.carried_origins) if edit.carried_origins else _trace_carries(edits, read, traits)
    new = new or NO_LINES
    return Step(edit, hunks, old, with_true_origins(new, carried) if carried else new, carried)


def _trace_carries(edits: list[Edit], read: FileReader, traits: CommitTraits) -> list[Triple]:
    """Return the true origins of the carried lines as runs. A line that joins several has that of the newest."""
    found: dict[int, int] = {}
    for old, packed in ((read(edit.parent, path), runs) for edit in edits for path, runs in edit.carries or ()):
        for first, old_first, length in unpack_triples(packed):
            for line, both in enumerate(padded(old[old_first : old_first + length], length), first):
                if (rival := found.setdefault(line, origin := both & TRUE_ORIGIN)) != origin:
                    found[line] = max(rival, origin, key=traits.age)
    runs: list[Triple] = []
    for line, origin in sorted(found.items()):
        first, length, last_origin = runs[-1] if runs else (0, 0, None)
        if (first + length, last_origin) == (line, origin):
            runs[-1] = first, length + 1, origin
        else:
            runs.append((line, 1, origin))
    return runs


def touched_lines(step: Step) -> Iterator[tuple[int, int, int, int, int]]:
    """Yield each pair of origins with its removed lines, the changed code among those, and its lines beside a change.

    Those stand around a pure insertion, or are only moved or laid out anew.
    """
    removed, beside = array("Q"), array("Q")
    insertions, marks = [start for start, count, _ in step.hunks if not count], step.edit.insertion_marks or b""
    # Where a comment or an import goes tells only if no code changes.
    for start in compress(insertions, marks) if any(marks) or any(step.edit.code_marks or b"") else insertions:
        beside += step.old[max(start - _NEIGHBOURS, 0) : start + _NEIGHBOURS]
    for start, count, _ in step.hunks:
        removed += step.old[start : start + count]
    counts = defaultdict[int, list[int]](lambda: [0, 0, 0])
    for (both, mark), count in Counter(zip(removed, step.edit.code_marks or b"", strict=False)).items():
        counts[both][0] += count
        counts[both][1] += count * (mark == CODE)
        counts[both][2] += count * (mark == CARRIED_CODE)
    for both in beside:
        counts[both][2] += 1
    for both, (lines, code, neighbours) in counts.items():
        yield *split_origins(both), lines, code, neighbours
