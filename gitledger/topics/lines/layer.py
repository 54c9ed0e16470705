"""The layer `lines`: the edit script of each changed file, against each parent that it comes from."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from gitledger.git.blobs import BlobDiff, BlobPair, diff_blobs, find_missing_blobs
from gitledger.git.records import Commit, Problem
from gitledger.git.sealed import SealedGit
from gitledger.store.facts import FactRows
from gitledger.topics.extraction import BatchExtractor, Readers, add_problems
from gitledger.topics.files.content import mark_removed_code
from gitledger.topics.lines.comparisons import Comparison, compare_commits
from gitledger.topics.lines.scripts import pack_script

_NO_LINES = BlobDiff([])


def make_extractor(readers: Readers) -> BatchExtractor:
    """Return an extractor that has git compare the blobs of a whole batch."""
    return partial(_extract, readers.git)


def _extract(git: SealedGit, commits: Sequence[Commit], rows: FactRows) -> None:
    compared = list(compare_commits(git, commits))
    everything = sorted((each for _, comparisons in compared for each in comparisons), key=attrgetter("path"))
    blobs = {blob for each in everything for blob in each.blobs if blob}
    missing = find_missing_blobs(git, blobs.union(*{each.deleted_blobs for each in everything}))
    diffs = _diff(git, [each.blobs for each in everything], missing)
    # Where the old side is binary or missing, the new one's lines can still be counted.
    diffs |= _diff(
        git, [(None, each.blob) for each in everything if each.old_blob and each.blobs not in diffs], missing
    )

    for commit, comparisons in compared:
        problems = list(commit.problems) if commit.changes is None else []
        for each in comparisons:
            may_be_moved = not each.deleted_blobs.isdisjoint(missing)
            is_traced = commit.changes is not None and each.blobs in diffs and not may_be_moved
            diff = diffs.get(each.blobs) or diffs.get((None, each.blob), _NO_LINES)
            _add_edit(rows, commit, each, diff, is_traced)
            if commit.changes is not None and (absent := [blob for blob in each.blobs if blob in missing]):
                problems.append(Problem.of_missing_blobs(each.path, absent))
        add_problems(rows, "lines", commit, problems)


def _diff(git: SealedGit, pairs: list[BlobPair], missing: set[str]) -> dict[BlobPair, BlobDiff]:
    readable = [pair for pair in dict.fromkeys(pairs) if missing.isdisjoint(pair) or pair[0] == pair[1]]
    return dict(diff_blobs(git, readable, mark_removed_code))


def _add_edit(rows: FactRows, commit: Commit, comparison: Comparison, diff: BlobDiff, is_traced: bool) -> None:
    rows.add(
        "line_edits",
        hash=commit.header.hash,
        path=comparison.path,
        parent=comparison.parent,
        old_path=comparison.old_path if is_traced else None,
        is_traced=is_traced,
        script=pack_script(diff.hunks),
        code_marks=None if commit.is_merge else diff.marks,
    )
