"""One step of a replay: what a commit's edit of a file does to the origins of its lines."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from gitledger.topics.lines.scripts import (
    NO_STATEMENT,
    UNKNOWN_LINE,
    Hunk,
    Lines,
    Origins,
    Triple,
    apply_script,
    lines_added_in,
    padded,
    unpack_triples,
)

Version = tuple[int, str]
"""A commit's number, and a path that it changes."""
FileReader = Callable[[int, str | None], Lines]
"""Gives the file that a commit has at a path."""

# Lines with the same origins share one object, which saves memory and time.
_shared = lru_cache(maxsize=1024)(Origins)


class StoredScript(NamedTuple):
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


class ReplayedVersion(NamedTuple):
    """A version that has been replayed, with what it was in its first parent."""

    edit: StoredScript
    hunks: list[Hunk]
    old: Lines
    new: Lines
    carried_origins: tuple[list[Triple], list[Triple]]
    """The true and the first origins of its carried lines: runs of a first line, a length and an origin."""

    @property
    def version(self) -> Version:
        return self.edit.commit, self.edit.path


class CommitTraits(NamedTuple):
    """What a replay must know about commits besides their edits."""

    passed_over: Mapping[int, Literal["ignored", "sweep"]]
    """The commits whose lines keep the true origin of those in their place. An ignored one is not blamed either."""
    age: Callable[[int], int]
    """Sorts commits from the oldest. Their numbers would not do, as those depend on the order of the updates."""


def take_step(edits: list[StoredScript], read: FileReader, traits: CommitTraits) -> ReplayedVersion:
    """Replay one version, given its edit against each parent.

    A line goes to the first parent that has it. So the last parent's script is applied, and the others overlaid.
    """
    new = list[Origins]()
    for edit in reversed(edits):
        hunks, old = unpack_triples(edit.script), read(edit.parent, edit.old_path)
        old = padded(old, sum(hunks[-1][:2])) if hunks else old
        if not hunks:
            new = list(old)
        elif not edit.is_traced:
            new = apply_script(old, hunks, lines_added_in((), hunks))
        elif edit is edits[-1]:
            new = apply_script(old, hunks, _written_lines(edit, hunks, old, traits))
        else:
            new = apply_script(old, hunks, lines_added_in(new, hunks))
    if any(each.carries for each in edits):
        carried = _trace_carries(edits, read, traits)
    else:
        carried = unpack_triples(edit.carried_true_origins or b""), unpack_triples(edit.carried_first_origins or b"")
    _bring_origins(new, *carried)
    return ReplayedVersion(edit, hunks, old, new, carried)


def _written_lines(edit: StoredScript, hunks: list[Hunk], old: Lines, traits: CommitTraits) -> list[Origins]:
    """Return the origins of the lines that a commit adds, as they are unless it carries them.

    Outside of source code, and where the text was not read, nothing shows that a line is new. So it goes on from
    the one in its place.
    """
    own = _shared(edit.commit, edit.commit, edit.commit)
    passed_over = traits.passed_over.get(edit.commit)
    if edit.added_marks is None:
        lines = [own] * sum(added for _, _, added in hunks)
    else:
        lines = list(map((_shared(edit.commit, edit.commit, NO_STATEMENT), own).__getitem__, edit.added_marks))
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


def _trace_carries(
    edits: list[StoredScript], read: FileReader, traits: CommitTraits
) -> tuple[list[Triple], list[Triple]]:
    """A line that joins several has the newest of their true origins, and the oldest of their first ones."""
    true, first = dict[int, int](), dict[int, int]()
    for edit in edits:
        for path, packed, is_reworded in edit.carries or ():
            old = read(edit.parent, path)
            known_count = len(old)
            for start, old_start, length in unpack_triples(packed):
                for line, at in enumerate(range(old_start, old_start + length), start):
                    _, was_true, was_first = old[at] if at < known_count else UNKNOWN_LINE
                    if not is_reworded and (rival := true.setdefault(line, was_true)) != was_true:
                        true[line] = max(rival, was_true, key=traits.age)
                    if was_first != NO_STATEMENT and (rival := first.setdefault(line, was_first)) != was_first:
                        first[line] = min(rival, was_first, key=traits.age)
    return _as_runs(true), _as_runs(first)


def _as_runs(origins: Mapping[int, int]) -> list[Triple]:
    runs, start, end, last_origin = list[Triple](), 0, 0, 0
    for line in sorted(origins):
        if line != end or origins[line] != last_origin:
            runs.append((start, end - start, last_origin))
            start, last_origin = line, origins[line]
        end = line + 1
    return [run for run in (*runs, (start, end - start, last_origin)) if run[1]]


def _bring_origins(lines: list[Origins], true_runs: list[Triple], first_runs: list[Triple]) -> None:
    """Give the carried lines of a file the origins that they bring along."""
    for start, length, true in true_runs:
        for at in range(start, min(start + length, len(lines))):
            lines[at] = _shared(lines[at].blamed, true, lines[at].first)
    for start, length, first in first_runs:
        for at in range(start, min(start + length, len(lines))):
            blamed, true, own_first = lines[at]
            if own_first != NO_STATEMENT:
                lines[at] = _shared(blamed, true, first)
