"""One step of a replay: what a commit's edit of a file does to the origins of its lines."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from gitledger.topics.lines.scripts import (
    NO_STATEMENT,
    Hunk,
    Lines,
    Origins,
    Triple,
    apply_script,
    lines_added_in,
    pack_triples,
    padded,
    unpack_triples,
)

Version = tuple[int, str]
"""A commit's number, and a path that it changes."""
FileReader = Callable[[int, str | None], Lines]
"""Gives the file that a commit has at a path."""

# Lines with the same origins share one object, which saves memory and time.
_shared = lru_cache(maxsize=1024)(Origins)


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
    added_marks: bytes | None
    """Which of the added lines are statements. None outside of source code, or if their text was not read."""
    carries: Sequence[tuple[str, bytes, bool]] | None
    """The path, the runs and `is_reworded` of each row of `raw.carried_lines`. None once the next two are known."""
    carried_true_origins: bytes | None
    """What an earlier replay has found for those lines."""
    carried_first_origins: bytes | None

    @property
    def old_paths(self) -> list[str | None]:
        """The parent's files that are needed to replay it."""
        return [self.old_path, *(path for path, *_ in self.carries or ())]


class Step(NamedTuple):
    """A version that has been replayed, with what it was in its first parent."""

    edit: Edit
    hunks: list[Hunk]
    old: Lines
    new: Lines
    carried_origins: tuple[bytes, bytes]
    """The true and the first origins of its carried lines: packed runs of a first line, a length and an origin."""

    @property
    def version(self) -> Version:
        return self.edit.commit, self.edit.path


class CommitTraits(NamedTuple):
    """What a replay must know about commits besides their edits."""

    passed_over: Mapping[int, Literal["ignored", "sweep"]]
    """The commits whose lines keep the true origin of those in their place. An ignored one is not blamed either."""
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
            new = apply_script(old, hunks, lines_added_in((), hunks))
        elif new is None:
            new = apply_script(old, hunks, _written_lines(edit, hunks, old, traits))
        else:
            new = apply_script(old, hunks, lines_added_in(new, hunks))
    carried = edit.carried_true_origins or b"", edit.carried_first_origins or b""
    if any(each.carries for each in edits):
        carried = _trace_carries(edits, read, traits)
    return Step(edit, hunks, old, _with_origins(new or (), *carried) if any(carried) else new or (), carried)


def _written_lines(edit: Edit, hunks: list[Hunk], old: Lines, traits: CommitTraits) -> list[Origins]:
    """Return the origins of the lines that a commit adds, as they are unless it carries them.

    Outside of source code, and where the text was not read, nothing shows that a line is new. So it goes on from the one in its place.
    """
    own = Origins(edit.commit, edit.commit, edit.commit)
    passed_over = traits.passed_over.get(edit.commit)
    if edit.added_marks is None:
        lines = [own] * sum(added for _, _, added in hunks)
    else:
        lines = list(map((Origins(edit.commit, edit.commit, NO_STATEMENT), own).__getitem__, edit.added_marks))
        if not passed_over:
            return lines

    taken, known = 0, dict[tuple[Origins, Origins], Origins]()
    for start, removed, added in hunks:
        for at in range(added if removed else 0):
            pair = lines[taken + at], old[start + at * removed // added]
            lines[taken + at] = known.get(pair) or known.setdefault(pair, _in_place_of(*pair, passed_over))
        taken += added
    return lines


def _in_place_of(line: Origins, before: Origins, passed_over: str | None) -> Origins:
    return Origins(
        before.blamed if passed_over == "ignored" else line.blamed,
        before.true if passed_over else line.true,
        line.first if NO_STATEMENT in (line.first, before.first) else before.first,
    )


def _trace_carries(edits: list[Edit], read: FileReader, traits: CommitTraits) -> tuple[bytes, bytes]:
    """A line that joins several has the newest of their true origins, and the oldest of their first ones."""
    true, first = dict[int, int](), dict[int, int]()
    for edit in edits:
        for path, packed, is_reworded in edit.carries or ():
            old = read(edit.parent, path)
            for start, old_start, length in unpack_triples(packed):
                for line, was in enumerate(padded(old[old_start : old_start + length], length), start):
                    if not is_reworded and (rival := true.setdefault(line, was.true)) != was.true:
                        true[line] = max(rival, was.true, key=traits.age)
                    if was.first != NO_STATEMENT and (rival := first.setdefault(line, was.first)) != was.first:
                        first[line] = min(rival, was.first, key=traits.age)
    return _pack_runs(true), _pack_runs(first)


def _pack_runs(origins: Mapping[int, int]) -> bytes:
    runs: list[Triple] = []
    for line, origin in sorted(origins.items()):
        start, length, last_origin = runs[-1] if runs else (0, 0, None)
        if start + length == line and last_origin == origin:
            runs[-1] = start, length + 1, origin
        else:
            runs.append((line, 1, origin))
    return pack_triples(runs)


def _with_origins(lines: Lines, true_runs: bytes, first_runs: bytes) -> Lines:
    """Return a file with the origins that its carried lines bring along."""
    new = list(lines)
    for start, length, true in unpack_triples(true_runs):
        new[start : start + length] = [_shared(line.blamed, true, line.first) for line in new[start : start + length]]
    for start, length, first in unpack_triples(first_runs):
        new[start : start + length] = [
            line if line.first == NO_STATEMENT else _shared(line.blamed, line.true, first)
            for line in new[start : start + length]
        ]
    return new
