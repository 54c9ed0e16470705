"""The layer `changes`: each file that a commit changes, with its line counts and the facts from `content.py`."""

from functools import partial
from typing import Any

from gitledger.git.blobs import BlobReader
from gitledger.git.records import Commit, FileChange, MergeChange, Patch
from gitledger.git.text import decode_text
from gitledger.rows import FactRows
from gitledger.topics.extraction import Extractor, Readers, add_problems
from gitledger.topics.files.changelog_entries import entries_at
from gitledger.topics.files.content import NO_CONTENT, Content

_UNKNOWN_PATCH = Patch(None, None, "")
_MOST_BYTES_OF_A_CHANGELOG = 1 << 20


def make_extractor(readers: Readers) -> Extractor:
    """Return the extractor. It reads the whole of a changelog that gains entries, as hunks seldom show the heading."""
    return partial(_extract, readers.blobs)


def _extract(blobs: BlobReader, commit: Commit, rows: FactRows) -> None:
    for change in commit.changes or ():
        _add_file_change(rows, commit.header.hash, change, blobs)
    for merge_change in commit.merge_changes:
        _add_merge_change(rows, commit.header.hash, merge_change)
    add_problems(rows, "changes", commit, commit.problems)


def _add_file_change(rows: FactRows, commit: str, change: FileChange, blobs: BlobReader) -> None:
    entry, patch = change.entry, change.patch or _UNKNOWN_PATCH
    content: dict[str, Any] = dict(zip(Content._fields, patch.description or NO_CONTENT, strict=True))
    if (starts := content.pop("entry_lines")) and entry.blob:
        text = decode_text(blobs.read(entry.blob, _MOST_BYTES_OF_A_CHANGELOG) or b"")
        new_lines = set((content["added_notes"] or "").split("\n")) if patch.deletions else None
        for each in entries_at(text, set(starts), new_lines):
            rows.add("changelog_entries", hash=commit, path=entry.path, **each._asdict())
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
        **content,
    )


def _add_merge_change(rows: FactRows, commit: str, change: MergeChange) -> None:
    patch = change.own_patch
    rows.add(
        "merge_changes",
        hash=commit,
        path=change.path,
        blob=change.blob,
        additions=patch and patch.additions,
        deletions=patch and patch.deletions,
        hunk_count=patch and patch.hunk_count,
    )
