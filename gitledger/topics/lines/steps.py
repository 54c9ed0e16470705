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

FileVersion = tuple[int, str]
"""A version of a file: the number of the commit that made it, and its path."""
FileReader = Callable[[int, str | None], Lines]
"""A function that returns the lines of the file which a commit has at a path."""

# Lines with the same origins share one object, which saves memory and time.
_shared_origins = lru_cache(maxsize=1024)(Origins)


class StoredScript(NamedTuple):
    """A row of `raw.line_edits`, with commits by their numbers."""

    commit: int
    path: str
    parent: int
    old_path: str | None
    is_traced: bool
    script: bytes
    code_marks: bytes | None
    """A byte for each removed line: `CODE`, `CARRIED_CODE`, or 0 if it is not code. None in a merge."""
    added_marks: bytes | None
    """A byte for each added line: 1 for a statement. None if the file is not source code, or its text was not read."""
    carries: Sequence[tuple[str, bytes, bool]] | None
    """The old path, the runs and `is_reworded` of each of its rows in `raw.carried_lines`.

    None if there are none, or if an earlier replay has stored their origins, which the next two fields then have.
    """
    carried_true_origins: bytes | None
    """The true origins that an earlier replay found for the carried lines, as packed runs."""
    carried_first_origins: bytes | None

    @property
    def old_paths(self) -> list[str | None]:
        """The paths of the parent's files that are needed to replay this script."""
        return [self.old_path, *(path for path, *_ in self.carries or ())]


class ReplayedVersion(NamedTuple):
    """The result of replaying one version of a file. `edit`, `hunks` and `old` refer to the commit's first parent."""

    edit: StoredScript
    hunks: list[Hunk]
    old: Lines
    new: Lines
    carried_origins: tuple[list[Triple], list[Triple]]
    """The true origins and the first origins of the carried lines, each as runs of (first line, length, origin)."""

    @property
    def version(self) -> FileVersion:
        return self.edit.commit, self.edit.path


class CommitTraits(NamedTuple):
    """What a replay must know about commits besides their edits."""

    skipped: Mapping[int, Literal["ignored", "sweep"]]
    """The commits whose lines inherit the true origin of the lines that they replace.

    These are the sweeps, and the revisions that blame is told to ignore. The latter do not take the blame either.
    """
    date_order: Callable[[int], int]
    """A sort key that puts older commits first. Commit numbers would not do: they depend on the order of updates."""


def replay_version(edits: list[StoredScript], read: FileReader, traits: CommitTraits) -> ReplayedVersion:
    """Compute the origins of the lines of one version of a file, given its edit script against each parent.

    In a merge, a line takes its origins from the earliest parent that has it, as in `git blame`. So the last parent's
    script is applied first, and each earlier parent then overwrites the lines that it has too.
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
        carried = _origins_of_carries(edits, read, traits)
    else:
        carried = unpack_triples(edit.carried_true_origins or b""), unpack_triples(edit.carried_first_origins or b"")
    _apply_carried_origins(new, *carried)
    return ReplayedVersion(edit, hunks, old, new, carried)


def _written_lines(edit: StoredScript, hunks: list[Hunk], old: Lines, traits: CommitTraits) -> list[Origins]:
    """Return the origins of the lines that a commit adds, before its carries are taken into account.

    Rewordings are found only in source code whose text was read. Elsewhere, each added line is assumed to reword the
    removed line at the same position in its hunk. The same goes for all the lines of a skipped commit.
    """
    own = _shared_origins(edit.commit, edit.commit, edit.commit)
    skipped = traits.skipped.get(edit.commit)
    if edit.added_marks is None:
        lines = [own] * sum(added for _, _, added in hunks)
    else:
        lines = list(map((_shared_origins(edit.commit, edit.commit, NO_STATEMENT), own).__getitem__, edit.added_marks))
        if not skipped:
            return lines

    taken, known = 0, dict[tuple[Origins, Origins], Origins]()
    for start, removed, added in hunks:
        for at in range(added if removed else 0):
            pair = lines[taken + at], old[start + at * removed // added]
            lines[taken + at] = known.get(pair) or known.setdefault(pair, _inherit_origins(*pair, skipped))
        taken += added
    return lines


def _inherit_origins(line: Origins, before: Origins, skipped: str | None) -> Origins:
    """Return the origins of a line that is assumed to be a new form of the line `before`."""
    return Origins(
        before.blamed if skipped == "ignored" else line.blamed,
        before.true if skipped else line.true,
        line.first if NO_STATEMENT in (line.first, before.first) else before.first,
    )


def _origins_of_carries(
    edits: list[StoredScript], read: FileReader, traits: CommitTraits
) -> tuple[list[Triple], list[Triple]]:
    """Look up the true and the first origins of the carried lines in the files that they come from.

    A line that joins several old lines gets the newest of their true origins, and the oldest of their first origins.
    """
    true, first = dict[int, int](), dict[int, int]()
    for edit in edits:
        for path, packed, is_reworded in edit.carries or ():
            old = read(edit.parent, path)
            known_count = len(old)
            for start, old_start, length in unpack_triples(packed):
                for line, at in enumerate(range(old_start, old_start + length), start):
                    _, was_true, was_first = old[at] if at < known_count else UNKNOWN_LINE
                    if not is_reworded and (rival := true.setdefault(line, was_true)) != was_true:
                        true[line] = max(rival, was_true, key=traits.date_order)
                    if was_first != NO_STATEMENT and (rival := first.setdefault(line, was_first)) != was_first:
                        first[line] = min(rival, was_first, key=traits.date_order)
    return _as_runs(true), _as_runs(first)


def _as_runs(origins: Mapping[int, int]) -> list[Triple]:
    """Compress a mapping from lines to origins into runs of (first line, length, origin)."""
    runs, start, end, last_origin = list[Triple](), 0, 0, 0
    for line in sorted(origins):
        if line != end or origins[line] != last_origin:
            runs.append((start, end - start, last_origin))
            start, last_origin = line, origins[line]
        end = line + 1
    return [run for run in (*runs, (start, end - start, last_origin)) if run[1]]


def _apply_carried_origins(lines: list[Origins], true_runs: list[Triple], first_runs: list[Triple]) -> None:
    """Give the carried lines of a file the true and the first origins of the lines that they come from."""
    for start, length, true in true_runs:
        for at in range(start, min(start + length, len(lines))):
            lines[at] = _shared_origins(lines[at].blamed, true, lines[at].first)
    for start, length, first in first_runs:
        for at in range(start, min(start + length, len(lines))):
            blamed, true, own_first = lines[at]
            if own_first != NO_STATEMENT:
                lines[at] = _shared_origins(blamed, true, first)
