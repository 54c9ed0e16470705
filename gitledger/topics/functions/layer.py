"""The layer `functions`: the named functions that each non-merge commit adds, changes or deletes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from gitledger.git.blobs import BlobReader, diff_blobs, is_binary
from gitledger.git.records import Commit, Problem
from gitledger.rows import FactRows
from gitledger.topics.extraction import BatchExtractor, Readers, add_problems
from gitledger.topics.functions.changes import compare_functions
from gitledger.topics.functions.grammars import Grammar, grammar_of
from gitledger.topics.functions.outline import (
    MAX_SOURCE_BYTES,
    Function,
    find_functions,
    is_generated,
)
from gitledger.topics.lines.comparisons import ParentDiff, compare_entries

# The old blob of one commit is the new blob of an earlier one, so with a cache nearly every blob is parsed only once.
_CACHED_OUTLINES = 4096


def make_extractor(readers: Readers) -> BatchExtractor:
    """Return an extractor that parses both sides of each changed source file."""
    outline = lru_cache(_CACHED_OUTLINES)(partial(read_outline, readers.blobs))

    def extract(commits: Sequence[Commit], rows: FactRows) -> None:
        parsed = []
        for commit in commits:
            for each in compare_entries(commit.entries):
                grammars = grammar_of(each.old_path or ""), grammar_of(each.path)
                if each.blob == each.old_blob and grammars[0] == grammars[1]:
                    continue
                old, new = map(outline, grammars, each.blobs)
                if isinstance(old, Unread) or isinstance(new, Unread):
                    add_problems(rows, "functions", commit, _problems(each, [old, new]))
                elif old or new:
                    parsed.append((commit, each, old, new))

        diffs = dict(diff_blobs(readers.git, [each.blobs for _, each, _, _ in parsed]))
        for commit, each, old, new in parsed:
            for change in compare_functions(old, new, diffs[each.blobs].hunks) if each.blobs in diffs else ():
                rows.add("function_changes", hash=commit.header.hash, path=each.path, **change._asdict())

    return extract


def _problems(comparison: ParentDiff, outlines: Sequence[object]) -> Iterator[Problem]:
    unread = {blob: each for blob, each in zip(comparison.blobs, outlines, strict=True) if isinstance(each, Unread)}
    if missing := [blob for blob, each in unread.items() if blob and each.is_missing]:
        yield Problem.of_missing_blobs(comparison.path, missing)
    if faults := [each.fault for each in unread.values() if each.fault]:
        yield Problem(comparison.path, "unparsed_source", f"the file {faults[-1]}, so its functions are unknown")


class Unread(NamedTuple):
    """The reason why a blob was not parsed. For a generated file neither field is set, as skipping it is intended."""

    is_missing: bool = False
    fault: str | None = None


def read_outline(blobs: BlobReader, grammar: Grammar | None, blob: str | None) -> list[Function] | Unread:
    """Return the functions in a blob. There are none without a blob or a grammar."""
    if not blob or not grammar:
        return []
    if (source := blobs.read(blob, MAX_SOURCE_BYTES + 1)) is None:
        return Unread(is_missing=True)
    if is_generated(source):
        return Unread()
    if len(source) > MAX_SOURCE_BYTES:
        return Unread(fault=f"is larger than {MAX_SOURCE_BYTES >> 20} MiB")
    if is_binary(source):
        return Unread(fault="is binary or UTF-16")
    return find_functions(grammar, source)
