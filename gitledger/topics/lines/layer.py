"""The layer `lines`: the edit script of each changed file, and the lines that a commit carries or rewords."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from gitledger.git.blobs import find_missing_blobs
from gitledger.git.records import Commit, Problem
from gitledger.git.sealed import SealedGit
from gitledger.rows import FactRows
from gitledger.topics.extraction import BatchExtractor, Readers, add_problems
from gitledger.topics.files.code_lines import mark_added_statements, mark_removed_logic
from gitledger.topics.files.languages import is_code
from gitledger.topics.lines.carrying import find_carries
from gitledger.topics.lines.comparisons import ParentDiff, compare_commits
from gitledger.topics.lines.diffs import BatchDiffs
from gitledger.topics.lines.scripts import CARRIED_CODE, CODE, Hunk, Triple, added_lines, pack_triples
from gitledger.topics.lines.sides import Carry

# Matching takes about ten times the memory of the text. A larger commit is matched file by file.
_MAX_BYTES_MATCHED_AT_ONCE = 1 << 23

_Carries = Iterator[tuple[int, Carry]]
"""Carries, each with the position of the parent that it comes from. The first parent is 1."""


def make_extractor(readers: Readers) -> BatchExtractor:
    """Return an extractor that has git compare the blobs of a whole batch."""
    return partial(_extract, readers.git)


def _extract(git: SealedGit, commits: Sequence[Commit], rows: FactRows) -> None:
    compared = list(compare_commits(git, commits))
    all_diffs = sorted((each for _, comparisons in compared for each in comparisons), key=attrgetter("path"))
    blobs = {blob for each in all_diffs for blob in each.blobs if blob}
    missing = find_missing_blobs(git, blobs.union(*{each.deleted_blobs for each in all_diffs}))
    with BatchDiffs(git, missing) as diffs:
        diffs.ask_git(each.blobs for each in all_diffs)
        # Where the old side is binary or missing, the new one's lines can still be counted.
        diffs.ask_git((None, each.blob) for each in all_diffs if each.old_blob and each.blobs not in diffs.hunks)
        for commit, comparisons in compared:
            _add_commit(rows, commit, comparisons, diffs, missing)


def _add_commit(rows: FactRows, commit: Commit, files: list[ParentDiff], diffs: BatchDiffs, missing: set[str]) -> None:
    """Add a commit's rows. A file is *traced* if git could compare it with its old version."""
    is_known = commit.changes is not None
    # A missing blob among the deleted ones may hide that a file was moved.
    are_traced = [is_known and each.blobs in diffs.hunks and each.deleted_blobs.isdisjoint(missing) for each in files]
    with_text = [each for each, is_traced in zip(files, are_traced, strict=True) if is_traced and diffs.size(each)]
    carries = _carries_of_merge(with_text, diffs) if commit.is_merge else _carries_of_commit(with_text, diffs)
    carried_old_lines = _add_carries(rows, commit, carries)
    for each, is_traced in zip(files, are_traced, strict=True):
        hunks = diffs.hunks.get(each.blobs, diffs.hunks.get((None, each.blob), []))
        marks = (None, None) if commit.is_merge else _marks(each, hunks, diffs, carried_old_lines[each.old_path])
        rows.add(
            "line_edits",
            hash=commit.header.hash,
            path=each.path,
            parent=each.parent,
            old_path=each.old_path if is_traced else None,
            is_traced=is_traced,
            script=pack_triples(hunks),
            code_marks=marks[0],
            added_marks=marks[1],
        )
    add_problems(rows, "lines", commit, _missing_blobs(files, missing) if is_known else commit.problems)


def _carries_of_commit(files: list[ParentDiff], diffs: BatchDiffs) -> _Carries:
    fits = sum(map(diffs.size, files)) <= _MAX_BYTES_MATCHED_AT_ONCE
    for part in [files] if fits else ([each] for each in files):
        yield from ((1, carry) for carry in find_carries([diffs.read(each) for each in part]))


def _carries_of_merge(files: list[ParentDiff], diffs: BatchDiffs) -> _Carries:
    """Yield the carries of those lines of a merge that none of its parents has.

    Such lines arise, for example, when a merge reformats one branch's change in the other branch's style.
    """
    by_path = defaultdict[str, list[ParentDiff]](list)
    for each in files:
        by_path[each.path].append(each)
    for sides in by_path.values():
        if new_lines := set.intersection(*(set(added_lines(diffs.hunks[each.blobs])) for each in sides)):
            for each in sides:
                yield from (
                    (each.parent, carry) for carry in find_carries([diffs.read(each)]) if carry.line in new_lines
                )


def _add_carries(rows: FactRows, commit: Commit, carries: _Carries) -> dict[str | None, set[int]]:
    """Store the carries as runs of (line, old line, length). Return the moved or reformatted lines by old path."""
    carried_old_lines = defaultdict[str | None, set[int]](set)
    runs = defaultdict[tuple[str, int, str, bool], list[Triple]](list)
    for parent, (path, line, old_path, old_line, is_reworded) in carries:
        if not is_reworded:
            carried_old_lines[old_path].add(old_line)
        known = runs[path, parent, old_path, is_reworded]
        first, old_first, length = known[-1] if known else (-1, -1, 0)
        if (first + length, old_first + length) == (line, old_line):
            known[-1] = first, old_first, length + 1
        else:
            known.append((line, old_line, 1))
    for (path, parent, old_path, is_reworded), known in runs.items():
        place = {"path": path, "parent": parent, "old_path": old_path}
        rows.add("carried_lines", hash=commit.header.hash, **place, runs=pack_triples(known), is_reworded=is_reworded)
    return carried_old_lines


def _marks(
    file: ParentDiff, hunks: list[Hunk], diffs: BatchDiffs, carried_old_lines: Collection[int]
) -> tuple[bytes, bytes | None]:
    """Return a file's `code_marks` and `added_marks`. If its diff has no text, every removed line counts as code."""
    if not diffs.size(file):
        return bytes([CODE]) * sum(count for _, count, _ in hunks), None
    text = diffs.read(file).text
    marks = mark_removed_logic(text)
    if carried_old_lines:
        removed = (line for start, count, _ in hunks for line in range(start, start + count))
        marks = bytes(
            CARRIED_CODE if mark and at in carried_old_lines else mark for at, mark in zip(removed, marks, strict=True)
        )
    return marks, mark_added_statements(text) if is_code(file.path) else None


def _missing_blobs(files: Iterable[ParentDiff], missing: set[str]) -> Iterator[Problem]:
    for each in files:
        if absent := [blob for blob in each.blobs if blob in missing]:
            yield Problem.of_missing_blobs(each.path, absent)
