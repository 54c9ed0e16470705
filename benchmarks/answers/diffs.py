"""The laws of changed lines, line counts and pull requests."""

import io
import os
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.answers.sample import Comparison, Sample

_UNEQUAL_COUNTS = """
    with counted as (
        select hash, path, count(*) filter (side = 'added') as added, count(*) filter (side = 'removed') as removed
        from diff_lines group by all
    )
    select hash, path from file_changes full join counted using (hash, path)
    anti join (from problems where kind = 'large_patch') using (hash, path)
    where (coalesce(added, 0), coalesce(removed, 0)) != (coalesce(additions, 0), coalesce(deletions, 0))"""
# Those whose old blob a merge wrote come first, since nothing but git can count that.
_EDITS = """
    select hash, path, old_blob, blob, old_line_count, line_count from file_changes
    where additions > 0 and deletions > 0 and not is_submodule
    order by old_blob in (select blob from file_changes where blob is not null), hash, path"""
_LINES = "select side, line_number, text from diff_lines where hash = $hash and path = $path and text is not null"
_MERGED_REQUESTS = """
    select hash, commit_count from pull_requests semi join (from commits where is_merge) using (hash)
    where hash = landed_by and commit_count is not null order by landed_at desc, hash"""


def changed_lines_add_up(sample: Sample) -> Iterator[Comparison]:
    """`diff_lines` has as many rows for each file as its additions and deletions, unless `problems` says why not."""
    sample.ledger.has_layer("diffs", sys.maxsize)
    yield "the files whose lines do not add up", {"diff_lines": set(sample.rows(_UNEQUAL_COUNTS)), "expected": set()}


def lines_are_those_of_the_blobs(sample: Sample) -> Iterator[Comparison]:
    """Each changed line stands at its number in its side's blob, and a line count is that of the blob."""
    sample.ledger.has_layer("diffs", sys.maxsize)
    for commit, path, old_blob, blob, *counts in sample.pick(_EDITS):
        sides = {"removed": _lines_of(sample, old_blob), "added": _lines_of(sample, blob)}
        yield f"the size of {path} in {commit}", {"file_changes": counts, "git": list(map(len, sides.values()))}
        ours = set(sample.rows(_LINES, hash=commit, path=path))
        theirs = {(side, number, text) for side in sides for number, text in enumerate(sides[side], 1)}
        yield f"the lines of {path} in {commit}", {"diff_lines": ours, "git": ours & theirs}


def a_past_line_is_shown_as_it_was(sample: Sample) -> Iterator[Comparison]:
    """`show REV:PATH:LINE` has the text of that commit, and a writer that it descends from."""
    for commit, path, _, blob, _, line_count in sample.pick(_EDITS):
        found = sample.show("lines", f"{commit}:{path}:{line_count}").facts
        last_line = sample.git("cat-file", "blob", blob).removesuffix("\n").rpartition("\n")[2]
        text = os.fsencode(last_line).decode(errors="replace")
        yield f"{commit}:{path}:{line_count}", {"show": found["text"][:1000], "git": text[:1000]}
        if writer := found["hash"]:
            yield f"{writer} before {commit}", {"show": writer, "git": sample.git("merge-base", commit, writer).strip()}


def a_pull_request_has_what_its_merge_brought(sample: Sample) -> Iterator[Comparison]:
    """One that was merged into the first-parent line has the commits that git lists between the merge's parents."""
    for merge, count in sample.pick(_MERGED_REQUESTS):
        listed = sample.git("rev-list", "--no-merges", "--count", f"{merge}^..{merge}")
        yield f"the commits of {merge}", {"pull_requests": count, "git": int(listed)}


def _lines_of(sample: Sample, blob: str) -> list[str]:
    content = subprocess.check_output(["git", "-C", sample.ledger.start, "cat-file", "blob", blob])
    return [line.removesuffix(b"\n").decode(errors="backslashreplace") for line in io.BytesIO(content)]
