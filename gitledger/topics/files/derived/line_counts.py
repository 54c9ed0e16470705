"""Counts the lines of each blob, nearly all without reading them.

A new blob has the lines of the old one, plus and minus those of its patch. So only a blob that no patch leads to is
read: one that a merge wrote, or that the boundary of a shallow clone has.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from gitledger.config import Config
from gitledger.git.blobs import count_lines
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import Change

# A longer history is taken in several shares of its paths, to keep memory flat.
_COMMITS_AT_ONCE = 100_000


class BlobEdit(NamedTuple):
    """A change to a text file. A side has no blob if the file is absent there, and no count if that is yet unknown."""

    path: str
    old_blob: str | None
    old_count: int | None
    blob: str | None
    new_count: int | None
    growth: int


def keep_up(database: Database, change: Change | None, git: SealedGit, _config: Config) -> None:
    """Count the blobs of the commits that are new."""
    if change and not change.arrived:
        return
    commit_count = len(change.arrived) if change else database.value("files/derived/line_counts.commit_count")
    parts = commit_count // _COMMITS_AT_ONCE + 1
    for part in range(parts):
        rows = database.rows(
            "files/derived/line_counts.edits", hashes=change and change.arrived, parts=parts, part=part
        )
        counts = count_new_blobs(list(map(BlobEdit._make, rows)), partial(count_lines, git))
        database.append("derived.line_counts", ["blob", "line_count"], list(counts.items()))


def count_new_blobs(edits: Sequence[BlobEdit], read: Callable[[list[str]], Mapping[str, int]]) -> dict[str, int]:
    """Return the counts that the edits lack, which come parents first. `read` counts those that follow from no other.

    >>> edits = [BlobEdit("a.c", None, None, "a1", None, 10), BlobEdit("a.c", "a1", None, "a2", None, -3)]
    >>> count_new_blobs([*edits, BlobEdit("a.c", "merged", None, "a3", None, 1)], lambda blobs: {"merged": 20})
    {'merged': 20, 'a1': 10, 'a2': 7, 'a3': 21}
    """
    stored = {each.old_blob: each.old_count for each in edits if each.old_count is not None}
    stored |= {each.blob: each.new_count for each in edits if each.new_count is not None}
    reached, unreached = {None, *stored}, {}
    for each in edits:
        if each.old_blob and each.old_blob not in reached:
            unreached[each.old_blob] = each.path
        reached.add(each.blob)
    # Git unpacks the versions of one file fastest in a row.
    counts = dict[str | None, int]({None: 0, **stored})
    counts.update(read(sorted(unreached, key=unreached.__getitem__)).items())
    for each in edits:
        if each.old_blob in counts:
            counts.setdefault(each.blob, counts[each.old_blob] + each.growth)
    return {blob: count for blob, count in counts.items() if blob and blob not in stored}
