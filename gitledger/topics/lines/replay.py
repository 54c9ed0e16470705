"""Replaying the edit scripts of files, parents first, to find the origins of every line."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from gitledger.topics.lines.first_parents import FirstParentTree, PathVersions
from gitledger.topics.lines.scripts import Lines
from gitledger.topics.lines.steps import CommitTraits, FileVersion, ReplayedVersion, StoredScript, replay_version


class Replay:
    """The history of some paths, and of all the files that their lines come from.

    Here commit 1 writes a file of two lines. Commit 2 rewords the second line, and commit 3 only indents it:

    >>> from gitledger.topics.lines.scripts import pack_triples
    >>> def edit(commit, hunk, carries=None):
    ...     script, statements = pack_triples([hunk]), bytes([1] * hunk[2])
    ...     return StoredScript(commit, "a.py", commit - 1, "a.py", True, script, b"", statements, carries, None, None)
    >>> second_line = pack_triples([(1, 1, 1)])
    >>> reworded, carried = [("a.py", second_line, True)], [("a.py", second_line, False)]
    >>> edits = [edit(1, (0, 0, 2)), edit(2, (1, 1, 1), reworded), edit(3, (1, 1, 1), carried)]
    >>> replay = Replay(FirstParentTree([0, 1, 2]), edits, CommitTraits({}, date_order=int))
    >>> [version] = replay.steps({(3, "a.py")})
    >>> version.new
    [Origins(blamed=1, true=1, first=1), Origins(blamed=3, true=2, first=1)]

    No later hunk touches the first line, so it keeps its origins. The second keeps its first origin through the
    rewording, and its true origin too through the indentation.
    """

    def __init__(self, tree: FirstParentTree, edits: Iterable[StoredScript], traits: CommitTraits) -> None:
        """The edits of a merge must come in the order of its parents."""
        self._edits = defaultdict[FileVersion, list[StoredScript]](list)
        commits = defaultdict[str, set[int]](set)
        for edit in edits:
            self._edits[edit.commit, edit.path].append(edit)
            commits[edit.path].add(edit.commit)
        self._paths = {path: PathVersions(tree, numbers) for path, numbers in commits.items()}
        self._traits = traits

    def version_in(self, commit: int, path: str | None) -> FileVersion | None:
        """Return the version of a file that a commit has, or None if no known commit wrote one."""
        if path in self._paths and (changed_by := self._paths[path].last_change(commit)):
            return changed_by, path
        return None

    def non_merge_versions(self, paths: Container[str], *, after: int) -> set[FileVersion]:
        """Return the versions of `paths` that were made by non-merge commits whose numbers are above `after`."""
        firsts = (edits[0] for edits in self._edits.values())
        return {
            (edit.commit, edit.path)
            for edit in firsts
            if edit.commit > after and edit.path in paths and edit.code_marks is not None
        }

    def steps(self, wanted: set[FileVersion]) -> Iterator[ReplayedVersion]:
        """Replay and yield the wanted versions, parents first.

        Only they and their ancestors are replayed, and a version stays in memory only until its last use.
        """
        sources = self._ancestry(wanted)
        uses = Counter(source for each in sources.values() for source in each)
        in_memory: dict[FileVersion | None, Lines] = {}

        def read(commit: int, path: str | None) -> Lines:
            return in_memory.get(self.version_in(commit, path), ())

        for version in sorted(sources):
            step = replay_version(self._edits[version], read, self._traits)
            if version in wanted:
                yield step
            if version in uses:
                in_memory[version] = step.new
            for source in sources[version]:
                uses[source] -= 1
                if not uses[source]:
                    in_memory.pop(source, None)

    def _ancestry(self, wanted: set[FileVersion]) -> dict[FileVersion, list[FileVersion | None]]:
        """Return the wanted versions and their ancestors, each with the versions that its lines come from."""
        sources, unvisited = {}, list(wanted)
        while unvisited:
            if (version := unvisited.pop()) not in sources:
                edits = self._edits[version]
                sources[version] = [self.version_in(edit.parent, path) for edit in edits for path in edit.old_paths]
                unvisited += filter(None, sources[version])
        return sources


def advance(files: dict[str, Lines], edits: Iterable[StoredScript], traits: CommitTraits) -> Iterator[ReplayedVersion]:
    """Replay a chain of non-merge commits on `files`, which has the files from before the chain and is updated."""
    for _, of_commit in groupby(sorted(edits, key=attrgetter("commit")), attrgetter("commit")):
        steps = [replay_version([edit], lambda _, path: files.get(path or "", ()), traits) for edit in of_commit]
        files.update((step.edit.path, step.new) for step in steps)
        yield from steps
