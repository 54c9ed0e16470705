"""Counts the lines of each blob, nearly all without reading them.

A new blob has the lines of the old one, plus and minus those of its patch. So only a blob that no patch leads to is
read: one that a merge wrote, or that the boundary of a shallow clone has.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from gitledger.config import Config
from gitledger.git.blobs import count_lines
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import Change

_SQL = "files/derived/line_counts"
# A longer history is taken in several shares of its paths, to keep memory flat.
_COMMITS_AT_ONCE = 100_000

BlobEdit = tuple[str | None, int | None, str | None, int | None, int]
"""A change to a text file: the old blob and its count, the new blob and its count, and the lines that it gains.

A side has no blob if the file is absent there, and no count if that is yet unknown.
"""


@contextmanager
def keep_up(database: Database, change: Change | None, git: SealedGit, _config: Config) -> Iterator[None]:
    """Count the blobs of the commits that are new. Git reads those of the last share while the block goes on."""

    def count_a_share(share: int) -> Future[dict[str, int]]:
        rows = database.rows(f"{_SQL}.edits", hashes=change and change.arrived, share=share, shares=shares)
        return thread.submit(count_new_blobs, rows, partial(count_lines, git))

    def store(counts: Future[dict[str, int]]) -> None:
        database.append("derived.line_counts", ["blob", "line_count"], list(counts.result().items()))

    shares = (len(change.arrived) if change else database.value(f"{_SQL}.commit_count")) // _COMMITS_AT_ONCE + 1
    if change and not change.arrived:
        yield
        return
    with ThreadPoolExecutor(1) as thread:
        for share in range(1, shares):
            store(count_a_share(share))
        last = count_a_share(0)
        try:
            yield
        except BaseException:
            git.stop()
            raise
        store(last)


def count_new_blobs(edits: Sequence[BlobEdit], read: Callable[[list[str]], Mapping[str, int]]) -> dict[str, int]:
    """Return the counts that the edits lack, which come parents first. `read` counts those that follow from no other.

    >>> edits = [(None, None, "a1", None, 10), ("a1", None, "a2", None, -3), ("merged", None, "a3", None, 1)]
    >>> count_new_blobs(edits, lambda blobs: {"merged": 20})
    {'merged': 20, 'a1': 10, 'a2': 7, 'a3': 21}
    """
    stored = {blob: count for blob, count, _, _, _ in edits if count is not None}
    stored |= {blob: count for _, _, blob, count, _ in edits if count is not None}
    reached, unreached = {None, *stored}, list[str]()
    for old_blob, _, blob, _, _ in edits:
        if old_blob and old_blob not in reached:
            unreached.append(old_blob)
        reached.update((old_blob, blob))
    counts = dict[str | None, int]({None: 0, **stored})
    counts.update(read(unreached).items())
    for old_blob, _, blob, _, growth in edits:
        if old_blob in counts:
            counts.setdefault(blob, counts[old_blob] + growth)
    return {blob: count for blob, count in counts.items() if blob and blob not in stored}
