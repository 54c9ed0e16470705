"""The layer `commits`: parents, people, times and messages."""

from gitledger.git.records import Commit
from gitledger.rows import FactRows
from gitledger.topics.extraction import Extractor, Readers


def make_extractor(_readers: Readers) -> Extractor:
    """Return the extractor, which needs nothing but the commit."""
    return _extract


def _extract(commit: Commit, rows: FactRows) -> None:
    header = commit.header
    rows.add(
        "commits",
        hash=header.hash,
        parents=header.parents,
        author_time=header.author_time,
        utc_offset_minutes=header.utc_offset_minutes,
        author=header.author,
        author_email=header.author_email,
        commit_time=header.commit_time,
        committer=header.committer,
        committer_email=header.committer_email,
        subject=header.subject,
        wrapped_subject=header.wrapped_subject,
        body=header.body,
    )
    for key, value in header.trailers:
        rows.add("trailers", hash=header.hash, key=key, value=value)
