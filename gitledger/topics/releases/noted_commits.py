"""Putting together what the notes need to know of each commit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import BlobReader
from gitledger.git.text import decode_text
from gitledger.topics.questions import Questions
from gitledger.topics.releases.changelogs import OwnEntry, needs_context, read_entry
from gitledger.topics.releases.changes import NotedCommit

_MOST_BYTES = 1 << 17  # New entries stand near the top.


def read_commits(
    ledger: Questions, rows: Sequence[dict[str, Any]], grouping: Iterable[Sequence[Any]]
) -> Iterator[NotedCommit]:
    """Complete the rows of `releases.commits`. Only git knows under which heading a changelog's entry stands."""
    features = {commit: (feature, is_by_scope) for commit, feature, is_by_scope in grouping}
    with ExitStack() as stack:
        blobs = None
        if any(needs_context(file["path"]) for row in rows for file in row["changelogs"]):
            with suppress(NotARepositoryError):
                blobs = stack.enter_context(BlobReader(stack.enter_context(ledger.repository.sealed_briefly())))
        for row in rows:
            entry = next(filter(None, (_own_entry(file, blobs) for file in row.pop("changelogs"))), None)
            feature, is_by_scope = features.get(row["hash"], (None, False))
            yield NotedCommit(**row, feature=feature, is_grouped_by_scope=is_by_scope, own_entry=entry)


def _own_entry(file: Mapping[str, str], blobs: BlobReader | None) -> OwnEntry | None:
    entry = read_entry(file["path"], file["added"])
    if entry and blobs and needs_context(file["path"]) and (whole := blobs.read(file["blob"], _MOST_BYTES)):
        return read_entry(file["path"], file["added"], decode_text(whole))
    return entry
