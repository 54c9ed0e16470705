"""Asks the ledger which earlier fixes a change may take back, so that only their patches need be read from git."""

from collections.abc import Mapping
from typing import NamedTuple

from gitledger.git.lookups import find_blobs
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.files.fingerprints import NEIGHBOUR_BITS, SHORTEST_DISTINCTIVE_LINE, high_bits_of_fingerprints
from gitledger.topics.files.layout import strip_layout
from gitledger.topics.review.checks import checks_in
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.records import SURE


class EarlierFile(NamedTuple):
    """A file that an earlier fix or revert changed as part of its implementation."""

    hash: str
    path: str
    old_blob: str | None
    blob: str | None
    changed_paths: tuple[str, ...]
    """The files of the reviewed change in which this file's edits may be taken back.

    The same file, followed through renames, comes first. Any others were split off from it.
    """
    is_put_back: bool
    """Whether the change is the exact inverse for this file: it turns `blob` back into `old_blob`."""
    is_fix: bool
    """True for a fix, and false for a revert."""
    is_sure: bool
    """Whether the confidence of that verdict is at least `SURE`."""
    is_security: bool


def find_earlier_files(
    database: Database, history: BaseHistory, git: SealedGit, patches: Mapping[str, ParsedPatch]
) -> list[EarlierFile]:
    """Return the implementation files of each fix and revert that the change may take back, the likeliest first."""
    with_history = database.column(
        "review/undone.files_with_history", touched=history.touched, past_changes=history.past_changes
    )
    fingerprints = [_fingerprints_of(patches[path]) for path in with_history if path in patches]
    rows = database.rows(
        "review/undone.candidates",
        fingerprints=fingerprints,
        neighbour_bits=NEIGHBOUR_BITS,
        sure=SURE,
        **history._asdict(),
    )
    # The ledger has no old blob for a file that a merge commit edited itself, so it is looked up in the first parent.
    old_sides = {row[:2]: find_blobs(git, f"{row[0]}^", [row[1]]).get(row[1]) for row in rows if row[-1]}
    return [
        EarlierFile(commit, path, old_sides.get((commit, path), old_blob), blob, tuple(changed_paths), *flags)
        for commit, path, old_blob, blob, changed_paths, *flags, _ in rows
    ]


def _fingerprints_of(patch: ParsedPatch) -> dict[str, object]:
    """Return the fingerprints of the lines that a patch removes and writes.

    Those of long lines and of removed checks are also listed apart, because one such match makes a fix a candidate.
    """
    removed = {line for edit in patch.edits for line in edit.removed}
    written = {line for edit in patch.edits for line in edit.added}
    sides = {"removed": high_bits_of_fingerprints(removed), "written": high_bits_of_fingerprints(written)}
    if not sides["removed"].isdisjoint(sides["written"]):
        # Where two lines trade places, git may show either as the one that moves.
        around = high_bits_of_fingerprints(line for edit in patch.edits for line in edit.above + edit.below)
        sides = {name: fingerprints | around for name, fingerprints in sides.items()}
    long = {line for line in removed | written if len(strip_layout(line)) >= SHORTEST_DISTINCTIVE_LINE}
    checks = (line for line in removed - written if checks_in(patch.path, line.strip()))
    sides |= {"long": high_bits_of_fingerprints(long), "checks": high_bits_of_fingerprints(checks)}
    return {"path": patch.path} | {name: sorted(fingerprints) for name, fingerprints in sides.items()}
