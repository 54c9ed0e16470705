"""The layer `diffs`: the lines that each non-merge commit adds or removes."""

from collections.abc import Iterator
from functools import partial

from gitledger.git.blobs import diff_blobs
from gitledger.git.records import MOST_TEXT_OF_A_COMMIT, MOST_TEXT_OF_A_PATCH, Commit, Problem, TreeDifference
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_lines
from gitledger.rows import FactRows
from gitledger.topics.diffs.changed_lines import LONGEST_LINE, Lines, set_long_lines_apart, split_sides
from gitledger.topics.extraction import Extractor, Readers, add_problems

_LARGE_PATCH = (
    f"its patch is past the limit of {MOST_TEXT_OF_A_PATCH >> 20} MiB, or takes the commit's past that of "
    f"{MOST_TEXT_OF_A_COMMIT >> 20} MiB, so diff_lines has none of its lines"
)
_LONG_LINE = f"a changed line is past the limit of {LONGEST_LINE >> 10} KiB, so it has no text in diff_lines"


def make_extractor(readers: Readers) -> Extractor:
    """Return the extractor. It uses the same patches as the layer `changes`, so their line counts agree."""
    return partial(_extract, readers.git)


def _extract(git: SealedGit, commit: Commit, rows: FactRows) -> None:
    problems = []
    for change in commit.changes or ():
        path, patch = change.entry.path, change.patch
        if not patch or not (patch.additions or patch.deletions):
            continue
        if patch.text is None:
            problems.append(Problem(path, "large_patch", _LARGE_PATCH))
            continue
        stretches = list(_stretches(_counted_hunks(git, change.entry, patch.text)))
        for side, lines in stretches:
            text = lines.text and decode_lines(lines.text[1:])
            rows.add("changed_lines", hash=commit.header.hash, path=path, side=side, runs=lines.runs, lines=text)
            rows.count_text(len(lines.text or b""))
        if any(lines.text is None for _, lines in stretches):
            problems.append(Problem(path, "long_line", _LONG_LINE))
    add_problems(rows, "diffs", commit, problems)


def _stretches(hunks: bytes) -> Iterator[tuple[str, Lines]]:
    for side, lines in zip(("removed", "added"), split_sides(hunks), strict=True):
        yield from ((side, stretch) for stretch in set_long_lines_apart(lines))


def _counted_hunks(git: SealedGit, entry: TreeDifference, printed: bytes) -> bytes:
    """Return the hunks that agree with the file's counts of added and deleted lines.

    These are normally the ones that git printed. But git prints a file that becomes a symbolic link as a deletion and a
    creation, while it counts and searches only the lines that differ. So such a file is diffed again.
    """
    if entry.change != "type_changed" or entry.is_submodule:
        return printed
    pair = entry.old_blob, entry.blob
    [(_, diff)] = diff_blobs(git, [pair], with_text=True, with_context=True, most_bytes=2 * len(printed))
    return diff.text
