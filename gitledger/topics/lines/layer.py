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
_MOST_BYTES_MATCHED_AT_ONCE = 1 << 23

_Carries = Iterator[tuple[int, Carry]]
"""Each with the place of the parent that it comes from."""


def make_extractor(readers: Readers) -> BatchExtractor:
    """Return an extractor that has git compare the blobs of a whole batch."""
    return partial(_extract, readers.git)


def _extract(git: SealedGit, commits: Sequence[Commit], rows: FactRows) -> None:
    compared = list(compare_commits(git, commits))
    everything = sorted((each for _, comparisons in compared for each in comparisons), key=attrgetter("path"))
    blobs = {blob for each in everything for blob in each.blobs if blob}
    missing = find_missing_blobs(git, blobs.union(*{each.deleted_blobs for each in everything}))
    with BatchDiffs(git, missing) as diffs:
        diffs.ask_git(each.blobs for each in everything)
        # Where the old side is binary or missing, the new one's lines can still be counted.
        diffs.ask_git((None, each.blob) for each in everything if each.old_blob and each.blobs not in diffs.hunks)
        for commit, comparisons in compared:
            _add_commit(rows, commit, comparisons, diffs, missing)


def _add_commit(rows: FactRows, commit: Commit, files: list[ParentDiff], diffs: BatchDiffs, missing: set[str]) -> None:
    is_known = commit.changes is not None
    # A missing blob among the deleted ones may hide that a file was moved.
    are_traced = [is_known and each.blobs in diffs.hunks and each.deleted_blobs.isdisjoint(missing) for each in files]
    with_text = [each for each, is_traced in zip(files, are_traced, strict=True) if is_traced and diffs.size(each)]
    carries = _carries_of_merge(with_text, diffs) if commit.is_merge else _carries_of_commit(with_text, diffs)
    carried_off = _add_carries(rows, commit, carries)
    for each, is_traced in zip(files, are_traced, strict=True):
        hunks = diffs.hunks.get(each.blobs, diffs.hunks.get((None, each.blob), []))
        marks = (None, None) if commit.is_merge else _marks(each, hunks, diffs, carried_off[each.old_path])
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
    fits = sum(map(diffs.size, files)) <= _MOST_BYTES_MATCHED_AT_ONCE
    for part in [files] if fits else ([each] for each in files):
        yield from ((1, carry) for carry in find_carries([diffs.read(each) for each in part]))


def _carries_of_merge(files: list[ParentDiff], diffs: BatchDiffs) -> _Carries:
    """Yield those of the lines that no parent has, as when a merge lays out one side's change in the other's style."""
    by_path = defaultdict[str, list[ParentDiff]](list)
    for each in files:
        by_path[each.path].append(each)
    for sides in by_path.values():
        if own := set.intersection(*(set(added_lines(diffs.hunks[each.blobs])) for each in sides)):
            for each in sides:
                yield from ((each.parent, carry) for carry in find_carries([diffs.read(each)]) if carry.line in own)


def _add_carries(rows: FactRows, commit: Commit, carries: _Carries) -> dict[str | None, set[int]]:
    """Add the carries as runs, and return the lines that they take unchanged from each old path."""
    carried_off = defaultdict[str | None, set[int]](set)
    runs = defaultdict[tuple[str, int, str, bool], list[Triple]](list)
    for parent, (path, line, old_path, old_line, is_reworded) in carries:
        if not is_reworded:
            carried_off[old_path].add(old_line)
        known = runs[path, parent, old_path, is_reworded]
        first, old_first, length = known[-1] if known else (-1, -1, 0)
        if (first + length, old_first + length) == (line, old_line):
            known[-1] = first, old_first, length + 1
        else:
            known.append((line, old_line, 1))
    for (path, parent, old_path, is_reworded), known in runs.items():
        place = {"path": path, "parent": parent, "old_path": old_path}
        rows.add("carried_lines", hash=commit.header.hash, **place, runs=pack_triples(known), is_reworded=is_reworded)
    return carried_off


def _marks(
    file: ParentDiff, hunks: list[Hunk], diffs: BatchDiffs, carried_off: Collection[int]
) -> tuple[bytes, bytes | None]:
    """Return the marks of the removed lines and of the added ones. Without a text, all passes for code."""
    if not diffs.size(file):
        return bytes([CODE]) * sum(count for _, count, _ in hunks), None
    text = diffs.read(file).text
    marks = mark_removed_logic(text)
    if carried_off:
        removed = (line for start, count, _ in hunks for line in range(start, start + count))
        marks = bytes(
            CARRIED_CODE if mark and at in carried_off else mark for at, mark in zip(removed, marks, strict=True)
        )
    return marks, mark_added_statements(text) if is_code(file.path) else None


def _missing_blobs(files: Iterable[ParentDiff], missing: set[str]) -> Iterator[Problem]:
    for each in files:
        if absent := [blob for blob in each.blobs if blob in missing]:
            yield Problem.of_missing_blobs(each.path, absent)
