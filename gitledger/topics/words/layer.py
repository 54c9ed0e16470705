"""The layer `words`: the words in the lines that each non-merge commit adds or removes."""

from gitledger.git.records import Commit
from gitledger.rows import FactRows
from gitledger.topics.extraction import Extractor, Readers
from gitledger.topics.words.cutting import changed_words


def make_extractor(_readers: Readers) -> Extractor:
    """Return the extractor, which needs nothing but the commit."""
    return _extract


def _extract(commit: Commit, rows: FactRows) -> None:
    if commit.is_merge:
        return
    by_file = [change.patch.text if change.patch else None for change in commit.changes or ()]
    is_known = commit.changes is not None and None not in by_file
    words = b" ".join(sorted(set().union(*map(changed_words, filter(None, by_file))))).decode() if is_known else None
    rows.add("changed_words", hash=commit.header.hash, words=words)
    rows.count_text(len(words or ""))
