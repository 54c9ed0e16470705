"""Works out which changes belong to the same file, through renames, merges and paths that are reused.

The history of each path is cut into *stays*. A stay is a period in which one file is at that path, and a new one begins
when a file is added or renamed to a path that had been vacated. Renames then link stays into files. Commits are ordered
by rank, which puts parents before children.

In this example `a.py` is renamed to `b.py`, and an unrelated `a.py` is added. Then a branch that forked before the
rename edits the original `a.py`, and is merged.

>>> changes = [
...     # hash, rank, landed_by, path, old_path, change, old_blob, blob
...     PathChange("c1", 1, "c1", "a.py", None, "added", None, "first"),
...     PathChange("c2", 2, "c2", "b.py", "a.py", "renamed", "first", "first"),
...     PathChange("c3", 3, "c3", "a.py", None, "added", None, "unrelated"),
...     PathChange("c4", 4, "merge", "a.py", None, "modified", "first", "edited"),
... ]
>>> found = identify_files(changes, head_paths=["a.py", "b.py"])
>>> for stay, _, file in found.stays:
...     print(f"{stay.path} from rank {stay.first_rank} is now {file.current_path}")
a.py from rank 0 is now b.py
a.py from rank 3 is now a.py
b.py from rank 0 is now b.py
>>> [(edit.hash, file.current_path) for edit, file in found.late_edits]
[('c4', 'b.py')]

The path `a.py` has two stays, and the rename links the first of them to `b.py`. By its rank, `c4` would fall into the
second. But it starts from a blob of the first, so it is a *late edit* to the file that is now `b.py`.
"""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from attrs import frozen

LAST_RANK = 2**63 - 1
_RANK_OF_INFERRED_MOVES = 0
"""The rank given to a move that is inferred from a merge. It is the lowest, so a rename that git detected wins."""


class PathChange(NamedTuple):
    """A change to a path in HEAD's history. In a merge, `change` is "merged" and there is no old path or blob."""

    hash: str
    rank: int
    landed_by: str
    path: str
    old_path: str | None
    change: str
    old_blob: str | None
    blob: str | None


class Stay(NamedTuple):
    """A period in which one file is at one path. The first stay of every path starts at rank 0."""

    path: str
    first_rank: int


class File(NamedTuple):
    """A file's key, and its path at HEAD if it is still there."""

    key: str
    current_path: str | None


class _Move(NamedTuple):
    rank: int
    target: Stay
    source: Stay


@frozen
class Identities:
    """The file that each stay belongs to, and the edits that belong to a different file than their rank suggests."""

    stays: list[tuple[Stay, int, File]]
    """Each stay with its last rank and its file."""
    late_edits: list[tuple[PathChange, File]]
    """Edits that a branch made to a file after another file had taken over its path, each with the edited file."""


def identify_files(events: Sequence[PathChange], head_paths: Iterable[str]) -> Identities:
    """Group the stays of all paths into files. The events must be ordered by the rank of their commits."""
    paths = _Paths(events)
    late_edits = list(_late_edits(events, paths))
    # A history that was merged in from another repository may add a file at a path that is in use here, and then move
    # it away. That stay is the path's last, yet the file at HEAD is the earlier one, as the late edits to it show.
    survivors = {event.path: stay for event, stay in late_edits if paths.is_vacated(event.path)}
    at_head = {survivors.get(path) or paths.stay(path, LAST_RANK): path for path in head_paths}
    moves = [*_renames(events, paths), *_moves_in_merges(events, paths)]
    ends = _last_stays([move for move in moves if move.source not in at_head], at_head, paths.stays())
    keys = _file_keys(ends, dict.fromkeys((move.target for move in moves), (LAST_RANK, "")) | _origins(events, paths))
    files = {stay: File(keys[end], at_head.get(end)) for stay, end in ends.items()}
    return Identities(
        [(stay, last_rank, files[stay]) for stay, last_rank in paths.spans()],
        [(event, files[stay]) for event, stay in late_edits],
    )


class _Paths:
    """Cuts the history of each path into stays, by finding the ranks at which another file took the path over."""

    def __init__(self, events: Iterable[PathChange]) -> None:
        self._starts = defaultdict[str, list[int]](lambda: [0])
        # The paths that hold no file at the moment. The value is (landed_by, old blob) after a deletion, and None after
        # a rename.
        free: dict[str, tuple[str, str | None] | None] = {}
        for event in events:
            starts = self._starts[event.path]
            if event.blob is None:
                free[event.path] = (event.landed_by, event.old_blob)
            elif event.change in ("added", "renamed") and event.path in free:
                # A branch that deletes a file and restores it before it lands has not freed the path.
                is_restored = free.pop(event.path) == (event.landed_by, event.blob)
                if not is_restored and event.rank > starts[-1]:
                    starts.append(event.rank)
            if event.old_path:
                free[event.old_path] = None
        self._vacated = set(free)

    def is_vacated(self, path: str) -> bool:
        """Tell whether the last file that came to a path has since been deleted or renamed."""
        return path in self._vacated

    def stay(self, path: str, rank: int) -> Stay:
        """Return the stay that a path is in at a rank."""
        starts = self._starts[path]
        return Stay(path, starts[bisect_right(starts, rank) - 1])

    def stays(self) -> list[Stay]:
        return [stay for stay, _ in self.spans()]

    def spans(self) -> Iterator[tuple[Stay, int]]:
        """Yield each stay with its last rank."""
        for path, starts in self._starts.items():
            yield from ((Stay(path, start), after - 1) for start, after in pairwise([*starts, LAST_RANK + 1]))


def _renames(events: Iterable[PathChange], paths: _Paths) -> Iterator[_Move]:
    for event in events:
        if event.old_path:
            yield _Move(event.rank, paths.stay(event.path, event.rank), paths.stay(event.old_path, event.rank))


def _moves_in_merges(events: Sequence[PathChange], paths: _Paths) -> Iterator[_Move]:
    """Yield a move for each file in a merge whose name and content an earlier commit had in a different folder.

    Git moves a branch's new file during a merge if the other side has renamed its folder, and a subtree merge moves
    files too. If several files have the same name and content, as empty ones may, the source is the one that shares the
    longest path suffix with the target.
    """
    merged_blobs = {event.blob for event in events if event.change == "merged"} - {None}
    latest: dict[tuple[str | None, str], Stay] = {}
    for event in (event for event in events if event.blob in merged_blobs):
        stay, parts = paths.stay(event.path, event.rank), event.path.split("/")
        suffixes = [(event.blob, "/".join(parts[start:])) for start in range(len(parts))]
        if event.change != "merged":
            latest |= dict.fromkeys(suffixes, stay)
        elif (source := next(filter(None, map(latest.get, suffixes)), stay)) != stay:
            yield _Move(_RANK_OF_INFERRED_MOVES, stay, source)


def _last_stays(moves: Sequence[_Move], at_head: Iterable[Stay], stays: Sequence[Stay]) -> dict[Stay, Stay]:
    """Map each stay to the last stay of the same file, by following the moves backwards.

    Two branches may rename the same file differently. Then the name that still exists at HEAD wins, and otherwise the
    later rename.
    """
    leading_to = defaultdict(list)
    for move in moves:
        leading_to[move.target].append((-move.rank, move.target, move.source))
    ends: dict[Stay, Stay] = {}

    def walk_back_from(last_stays: Iterable[Stay]) -> None:
        found = {stay: stay for stay in last_stays if stay not in ends}
        ends.update(found)
        frontier = sorted(step for stay in found for step in leading_to.get(stay, ()))
        while frontier:
            _, target, source = heapq.heappop(frontier)
            if source not in ends:
                ends[source] = ends[target]
                for step in leading_to.get(source, ()):
                    heapq.heappush(frontier, step)

    walk_back_from(at_head)
    walk_back_from(set(stays).difference(move.source for move in moves))
    for stay in sorted(set(stays).difference(ends)):  # Parallel branches can move a file in a circle.
        walk_back_from([stay])
    return ends


def _origins(events: Iterable[PathChange], paths: _Paths) -> dict[Stay, tuple[int, str]]:
    """Return the rank and hash of the commit that began each stay, where history shows one."""
    origins: dict[Stay, tuple[int, str]] = {}
    for event in events:
        if event.change in ("added", "renamed"):
            origins.setdefault(paths.stay(event.path, event.rank), (event.rank, event.hash))
    return origins


def _file_keys(ends: dict[Stay, Stay], origins: dict[Stay, tuple[int, str]]) -> dict[Stay, str]:
    """Return the key of each file, by its last stay. The key is a hash of the file's first commit and first path.

    A stay with no known origin, as at the boundary of a shallow clone, counts as older than all the others.
    """
    first: dict[Stay, tuple[int, str, str]] = {}
    for stay, end in ends.items():
        origin = (*origins.get(stay, (0, "")), stay.path)
        first[end] = min(first.get(end, origin), origin)
    return {end: sha256(f"{commit}:{path}".encode()).hexdigest()[:16] for end, (_, commit, path) in first.items()}


def _late_edits(events: Iterable[PathChange], paths: _Paths) -> Iterator[tuple[PathChange, Stay]]:
    """Yield each edit that starts from a blob of a different stay than its rank falls into, with that stay."""
    stay_by_blob: dict[tuple[str, str | None], Stay] = {}
    for event in (event for event in events if event.blob and event.change != "merged"):
        stay = paths.stay(event.path, event.rank)
        if event.change == "modified" and (edited_stay := stay_by_blob.get((event.path, event.old_blob), stay)) != stay:
            yield event, (stay := edited_stay)
        stay_by_blob[event.path, event.blob] = max(stay, stay_by_blob.get((event.path, event.blob), stay))
