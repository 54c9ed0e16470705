"""The layer `changes`: each file that a commit changes, and what its patch amounts to."""

from gitledger.git.records import Commit, FileChange, MergeChange, Patch
from gitledger.rows import FactRows
from gitledger.topics.extraction import Extractor, Readers, add_problems
from gitledger.topics.files.content import Content

_UNKNOWN_PATCH = Patch(None, None, "")
_NO_CONTENT = Content()


def make_extractor(_readers: Readers) -> Extractor:
    """Return the extractor, which needs nothing but the commit."""
    return _extract


def _extract(commit: Commit, rows: FactRows) -> None:
    for change in commit.changes or ():
        _add_file_change(rows, commit.header.hash, change)
    for merge_change in commit.merge_changes:
        _add_merge_change(rows, commit.header.hash, merge_change)
    add_problems(rows, "changes", commit, commit.problems)


def _add_file_change(rows: FactRows, commit: str, change: FileChange) -> None:
    entry, patch = change.entry, change.patch or _UNKNOWN_PATCH
    rows.add(
        "file_changes",
        hash=commit,
        path=entry.path,
        old_path=entry.old_path if entry.change == "renamed" else None,
        change=entry.change,
        old_blob=entry.old_blob,
        blob=entry.blob,
        is_submodule=entry.is_submodule,
        additions=patch.additions,
        deletions=patch.deletions,
        hunk_count=patch.hunk_count if change.patch else None,
        is_binary=patch.additions is None if change.patch else None,
        hunk_headers=patch.hunk_headers,
        **dict(zip(Content._fields, patch.description or _NO_CONTENT, strict=True)),
    )


def _add_merge_change(rows: FactRows, commit: str, change: MergeChange) -> None:
    own = change.own_patch
    rows.add(
        "merge_changes",
        hash=commit,
        path=change.path,
        blob=change.blob,
        additions=own and own.additions,
        deletions=own and own.deletions,
        hunk_count=own and own.hunk_count,
    )
