"""Following a range of lines back through the commits that changed it, as `git log -L` does."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from gitledger.store.database import Database
from gitledger.topics.lines.first_parents import PathVersions
from gitledger.topics.lines.scripts import new_starts, unpack_triples
from gitledger.topics.lines.steps import FileVersion, StoredScript
from gitledger.topics.lines.stored import read_edits, read_traits, read_tree

_Source = tuple[int, str | None, Iterable[int]]
"""Lines that are still to be followed: a commit's number, a path in that commit, and line numbers in that file."""


def trace_lines(database: Database, commit_hash: str, path: str, lines: Iterable[int]) -> list[int]:
    """Return the numbers of the commits that changed some lines of a file, children before parents.

    Commits that only moved or reformatted the lines are left out. Lines count from 0.
    """
    tree, skipped = read_tree(database), read_traits(database).skipped

    @cache
    def history_of(file: str) -> tuple[PathVersions, dict[int, list[StoredScript]]]:
        by_commit = defaultdict[int, list[StoredScript]](list)
        for edit in read_edits(database, paths=[file], with_all_carries=True):
            by_commit[edit.commit].append(edit)
        return PathVersions(tree, by_commit), by_commit

    waiting, changing_commits = defaultdict[FileVersion, set[int]](set), list[int]()
    [(_, start)] = database.rows("lines/derived/blame.numbers", hashes=[commit_hash])
    sources: list[_Source] = [(start, path, lines)]
    while True:
        for commit, file, file_lines in sources:
            if file and file_lines and (changed_by := history_of(file)[0].last_change(commit)):
                waiting[changed_by, file].update(file_lines)
        if not waiting:
            return changing_commits
        commit, file = version = max(waiting)  # Children come first, so each version is visited once.
        sources, is_written = _step_back(history_of(file)[1][commit], waiting.pop(version))
        changing_commits += [commit] * (is_written and commit not in skipped)


def _step_back(edits: list[StoredScript], lines: set[int]) -> tuple[list[_Source], bool]:
    """Return where some lines of a version were in its parents, and whether its commit really changed any of them."""
    sources: list[_Source] = []
    for edit in edits:
        kept = {line: old[0] for line, is_kept, old in _old_lines(edit, lines) if is_kept}
        sources.append((edit.parent, edit.old_path, list(kept.values())))
        lines = lines.difference(kept)
    carried = set[int]()
    for edit in edits:
        for path, packed in ((path, runs) for path, runs, is_reworded in edit.carries or () if not is_reworded):
            pairs = [(new + n, old + n) for new, old, length in unpack_triples(packed) for n in range(length)]
            sources.append((edit.parent, path, [old for new, old in pairs if new in lines]))
            carried.update(new for new, _ in pairs)
    first, written = edits[0], lines - carried
    replaced = {old for _, _, old in _old_lines(first, written)}
    sources.append((first.parent, first.old_path, [line for old in replaced for line in old]))
    return sources, bool(written) and first.is_traced


def _old_lines(edit: StoredScript, lines: Iterable[int]) -> Iterator[tuple[int, bool, range]]:
    """Yield each new line, whether the script leaves it unchanged, and the old lines that correspond to it.

    If a hunk changes the number of lines, it is not known which old line became which new one. Each new line then
    corresponds to all the old lines of the hunk, as in `git log -L`.
    """
    hunks = unpack_triples(edit.script)
    starts = list(new_starts(hunks))
    for line in lines:
        at = bisect_right(starts, line) - 1
        start, removed, added = hunks[at] if at >= 0 else (0, 0, 0)
        offset = line - (starts[at] if at >= 0 else 0)
        old = start + offset + removed - added
        is_kept = offset >= added
        yield line, is_kept, range(old, old + 1) if is_kept or removed == added else range(start, start + removed)
