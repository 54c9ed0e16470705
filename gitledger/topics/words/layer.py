"""The layer `words`: the words in the lines that each non-merge commit adds or removes."""

from gitledger.git.records import Commit
from gitledger.rows import FactRows
from gitledger.topics.extraction import Extractor, Readers

_BYTES_OF_A_ROW = 200
"""A batch is measured in rows, and these are long."""


def make_extractor(_readers: Readers) -> Extractor:
    """Return the extractor, which needs nothing but the commit."""
    return _extract


def _extract(commit: Commit, rows: FactRows) -> None:
    if commit.is_merge:
        return
    by_file = [change.patch.words if change.patch else None for change in commit.changes or ()]
    is_known = commit.changes is not None and None not in by_file
    words = b" ".join(sorted(set().union(*filter(None, by_file)))).decode() if is_known else None
    rows.add("changed_words", hash=commit.header.hash, words=words)
    rows.size += len(words or "") // _BYTES_OF_A_ROW
