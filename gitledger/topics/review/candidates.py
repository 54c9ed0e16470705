"""Asking the ledger which earlier fixes a change may take back, so that only those need be read."""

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
    """A file of an earlier commit's implementation."""

    hash: str
    path: str
    old_blob: str | None
    blob: str | None
    homes: tuple[str, ...]
    """The files of the change that may take it back. That which it has become comes first."""
    is_put_back: bool
    """Whether the change turns this very content into the one before."""
    is_fix: bool
    """Otherwise the commit is a revert."""
    is_sure: bool
    """Whether there is little doubt of that."""
    is_security: bool


def find_parts(
    database: Database, history: BaseHistory, git: SealedGit, patches: Mapping[str, ParsedPatch]
) -> list[EarlierFile]:
    """Return the implementation of each fix and revert that the change may take back, the likeliest first."""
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
    # The ledger has no old side for what a merge wrote itself, so that is taken from its first parent.
    old_sides = {row[:2]: find_blobs(git, f"{row[0]}^", [row[1]]).get(row[1]) for row in rows if row[-1]}
    return [
        EarlierFile(commit, path, old_sides.get((commit, path), old_blob), blob, tuple(homes), *signs)
        for commit, path, old_blob, blob, homes, *signs, _ in rows
    ]


def _fingerprints_of(patch: ParsedPatch) -> dict[str, object]:
    """Return the fingerprints of a patch's lines. A long line or a removed check is evidence by itself."""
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
