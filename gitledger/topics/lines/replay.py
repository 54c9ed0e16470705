"""Replaying the edit scripts of some files, parents first, and summing up whose lines each commit touched."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import compress, groupby
from operator import attrgetter
from typing import NamedTuple

from gitledger.topics.lines.first_parents import FirstParentTree, PathVersions
from gitledger.topics.lines.scripts import (
    NO_LINES,
    UNKNOWN,
    Hunk,
    Origins,
    apply_script,
    overlay_script,
    padded,
    unpack_script,
)

Version = tuple[int, str]
"""A commit's number, and a path that it changes."""
_NEIGHBOURS = 3
"""How many lines on each side of an insertion count as beside it."""


class Edit(NamedTuple):
    """A row of `raw.line_edits`, with commits by their numbers."""

    commit: int
    path: str
    parent: int
    old_path: str | None
    is_traced: bool
    script: bytes
    code_marks: bytes | None
    """What kind each removed line was. None in a merge."""


class Step(NamedTuple):
    """A version that has been replayed, with what it was in its first parent."""

    edit: Edit
    hunks: list[Hunk]
    old: Origins
    new: Origins

    @property
    def version(self) -> Version:
        return self.edit.commit, self.edit.path


class Replay:
    """The history of some paths, and of all that their files were called before."""

    def __init__(self, tree: FirstParentTree, edits: Iterable[Edit], ignored: Container[int]) -> None:
        """Take the edits of a merge in the order of its parents."""
        self._edits = defaultdict[Version, list[Edit]](list)
        commits = defaultdict[str, set[int]](set)
        for edit in edits:
            self._edits[edit.commit, edit.path].append(edit)
            commits[edit.path].add(edit.commit)
        self._paths = {path: PathVersions(tree, numbers) for path, numbers in commits.items()}
        self._ignored = ignored

    def version_in(self, commit: int, path: str | None) -> Version | None:
        """Return the version that a commit has at a path, if history shows one."""
        if path in self._paths and (changed_by := self._paths[path].last_change(commit)):
            return changed_by, path
        return None

    def non_merge_versions(self, paths: Container[str], *, after: int) -> set[Version]:
        """Return the versions at some paths that non-merge commits with a higher number made."""
        firsts = (edits[0] for edits in self._edits.values())
        return {
            (edit.commit, edit.path)
            for edit in firsts
            if edit.commit > after and edit.path in paths and edit.code_marks is not None
        }

    def steps(self, wanted: set[Version]) -> Iterator[Step]:
        """Yield the wanted versions. Only their ancestors are replayed, and each is held only while it is needed."""
        sources = self._ancestry(wanted)
        uses = Counter(source for each in sources.values() for source in each)
        held: dict[Version | None, Origins] = {}
        for version in sorted(sources):
            step = _step(self._edits[version], [held.get(each, NO_LINES) for each in sources[version]], self._ignored)
            if version in wanted:
                yield step
            if version in uses:
                held[version] = step.new
            for source in sources[version]:
                uses[source] -= 1
                if not uses[source]:
                    held.pop(source, None)

    def _ancestry(self, wanted: set[Version]) -> dict[Version, list[Version | None]]:
        """Return the wanted versions and their ancestors, each with the version that each of its edits starts from."""
        sources, unvisited = {}, list(wanted)
        while unvisited:
            if (version := unvisited.pop()) not in sources:
                sources[version] = [self.version_in(edit.parent, edit.old_path) for edit in self._edits[version]]
                unvisited += filter(None, sources[version])
        return sources


def advance(files: dict[str, Origins], edits: Iterable[Edit], ignored: Container[int]) -> Iterator[Step]:
    """Replay commits that follow each other with no merge, on the files as they were before. This changes `files`."""
    for _, of_commit in groupby(sorted(edits, key=attrgetter("commit")), attrgetter("commit")):
        steps = [_step([edit], [files.get(edit.old_path or "", NO_LINES)], ignored) for edit in of_commit]
        files |= {step.edit.path: step.new for step in steps}
        yield from steps


def _step(edits: list[Edit], olds: list[Origins], ignored: Container[int]) -> Step:
    """Replay one version, given its edit against each parent and what the file was there.

    A line goes to the first parent that has it. So the last parent's script is applied, and the others overlaid.
    """
    new = None
    for edit, source in zip(reversed(edits), reversed(olds), strict=True):
        hunks = unpack_script(edit.script)
        old = padded(source, sum(hunks[-1][:2])) if hunks else source
        if not hunks:
            new = old
        elif not edit.is_traced:
            new = apply_script(old, hunks, UNKNOWN)
        elif new is None:
            new = apply_script(old, hunks, edit.commit, is_ignored=edit.commit in ignored)
        else:
            new = overlay_script(old, hunks, new)
    return Step(edits[0], hunks, old, new or NO_LINES)


def runs(origins: Origins) -> Iterator[tuple[int, int, int]]:
    """Yield the first line, the length and the origin of each run of lines with one origin."""
    start = 1
    for origin, lines in groupby(origins):
        yield start, (length := len(list(lines))), origin
        start += length


def from_runs(rows: Iterable[tuple[str, int, int]]) -> dict[str, Origins]:
    """Undo `runs` for some files, given each run's path, length and origin in the order of the lines."""
    files: dict[str, Origins] = {}
    for path, length, origin in rows:
        files.setdefault(path, array("I")).extend([origin] * length)
    return files


def touched_lines(step: Step) -> Iterator[tuple[int, int, int, int]]:
    """Yield each origin with its removed lines, the code among those, and its lines beside a pure insertion."""
    removed, beside = array("I"), array("I")
    for start, count, _ in step.hunks:
        if count:
            removed += step.old[start : start + count]
        else:
            beside += step.old[max(start - _NEIGHBOURS, 0) : start + _NEIGHBOURS]
    lines, code, neighbours = Counter(removed), Counter(compress(removed, step.edit.code_marks or b"")), Counter(beside)
    for origin in {*lines, *neighbours}:
        yield origin, lines[origin], code[origin], neighbours[origin]
