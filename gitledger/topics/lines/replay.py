"""Replaying the edit scripts of some files, parents first."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from gitledger.topics.lines.first_parents import FirstParentTree, PathVersions
from gitledger.topics.lines.scripts import Lines
from gitledger.topics.lines.steps import CommitTraits, ReplayedVersion, StoredScript, Version, take_step


class Replay:
    """The history of some paths, and of all files that their lines come from."""

    def __init__(self, tree: FirstParentTree, edits: Iterable[StoredScript], traits: CommitTraits) -> None:
        """Take the edits of a merge in the order of its parents."""
        self._edits = defaultdict[Version, list[StoredScript]](list)
        commits = defaultdict[str, set[int]](set)
        for edit in edits:
            self._edits[edit.commit, edit.path].append(edit)
            commits[edit.path].add(edit.commit)
        self._paths = {path: PathVersions(tree, numbers) for path, numbers in commits.items()}
        self._traits = traits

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

    def steps(self, wanted: set[Version]) -> Iterator[ReplayedVersion]:
        """Yield the wanted versions. Only their ancestors are replayed, and each is held only while it is needed."""
        sources = self._ancestry(wanted)
        uses = Counter(source for each in sources.values() for source in each)
        held: dict[Version | None, Lines] = {}

        def read(commit: int, path: str | None) -> Lines:
            return held.get(self.version_in(commit, path), ())

        for version in sorted(sources):
            step = take_step(self._edits[version], read, self._traits)
            if version in wanted:
                yield step
            if version in uses:
                held[version] = step.new
            for source in sources[version]:
                uses[source] -= 1
                if not uses[source]:
                    held.pop(source, None)

    def _ancestry(self, wanted: set[Version]) -> dict[Version, list[Version | None]]:
        """Return the wanted versions and their ancestors, each with the versions that its lines come from."""
        sources, unvisited = {}, list(wanted)
        while unvisited:
            if (version := unvisited.pop()) not in sources:
                edits = self._edits[version]
                sources[version] = [self.version_in(edit.parent, path) for edit in edits for path in edit.old_paths]
                unvisited += filter(None, sources[version])
        return sources


def advance(files: dict[str, Lines], edits: Iterable[StoredScript], traits: CommitTraits) -> Iterator[ReplayedVersion]:
    """Replay commits that follow each other with no merge, on the files as they were before. This changes `files`."""
    for _, of_commit in groupby(sorted(edits, key=attrgetter("commit")), attrgetter("commit")):
        steps = [take_step([edit], lambda _, path: files.get(path or "", ()), traits) for edit in of_commit]
        files.update((step.edit.path, step.new) for step in steps)
        yield from steps
