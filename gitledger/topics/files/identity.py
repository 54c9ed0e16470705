"""Which changes belong to one file, through renames, merges and paths that are used again."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from attrs import frozen

LAST_RANK = 2**63 - 1
_GUESS = 0
"""The rank of a move that a merge made. It is a guess, so any rename counts for more."""


class PathChange(NamedTuple):
    """A change to a path in HEAD's history. In a merge, the change is called `merged` and has no old side."""

    hash: str
    rank: int
    landed_by: str
    path: str
    old_path: str | None
    change: str
    old_blob: str | None
    blob: str | None


class Stay(NamedTuple):
    """The time for which one file is at one path. A path's first stay counts from rank 0."""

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
    """The file that each stay belongs to, and the edits that a branch made after a path had passed to another file."""

    stays: list[tuple[Stay, int, File]]
    """Each stay with its last rank and its file."""
    late_edits: list[tuple[PathChange, File]]


def identify_files(events: Sequence[PathChange], head_paths: Iterable[str]) -> Identities:
    """Tell the files apart, from events that come in the order of their commits' ranks."""
    paths = _Paths(events)
    late_edits = list(_late_edits(events, paths))
    # An imported history may pass through a path that stays in use. Its stay is the last, and the other one lives on.
    survivors = {event.path: stay for event, stay in late_edits if paths.is_vacated(event.path)}
    at_head = {survivors.get(path) or paths.stay(path, LAST_RANK): path for path in head_paths}
    moves = [*_renames(events, paths), *_moves_in_merges(events, paths)]
    ends = _follow([move for move in moves if move.source not in at_head], at_head, paths.stays())
    keys = _keys(ends, dict.fromkeys((move.target for move in moves), (LAST_RANK, "")) | _origins(events, paths))
    files = {stay: File(keys[end], at_head.get(end)) for stay, end in ends.items()}
    return Identities(
        [(stay, last_rank, files[stay]) for stay, last_rank in paths.spans()],
        [(event, files[stay]) for event, stay in late_edits],
    )


class _Paths:
    """The ranks at which each path passed to another file."""

    def __init__(self, events: Iterable[PathChange]) -> None:
        self._starts = defaultdict[str, list[int]](lambda: [0])
        # The paths that hold no file. After a deletion, each has the commit that landed it and the content that went.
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
        """Tell whether the last file to come to a path has left it."""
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
    """Yield a move for each file of a merge whose name and content an earlier commit had in another place.

    A merge moves a branch's new file when the other side has moved its folder, and so does a subtree merge.
    Among equal files, such as empty ones, the source is the one whose path ends most alike.
    """
    merged_blobs = {event.blob for event in events if event.change == "merged"} - {None}
    latest: dict[tuple[str | None, str], Stay] = {}
    for event in (event for event in events if event.blob in merged_blobs):
        stay, parts = paths.stay(event.path, event.rank), event.path.split("/")
        endings = [(event.blob, "/".join(parts[start:])) for start in range(len(parts))]
        if event.change != "merged":
            latest |= dict.fromkeys(endings, stay)
        elif (source := next(filter(None, map(latest.get, endings)), stay)) != stay:
            yield _Move(_GUESS, stay, source)


def _follow(moves: Sequence[_Move], at_head: Iterable[Stay], stays: Sequence[Stay]) -> dict[Stay, Stay]:
    """Map each stay to the last one of its file, by walking the moves backwards.

    Two branches may rename one file. A name that lasts to HEAD counts first, and then the later rename.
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


def _keys(ends: dict[Stay, Stay], origins: dict[Stay, tuple[int, str]]) -> dict[Stay, str]:
    """Name each file, given by its last stay, after the first commit and path that history shows for it.

    A stay with no origin is older than all that history shows, as at the boundary of a shallow clone.
    """
    first: dict[Stay, tuple[int, str, str]] = {}
    for stay, end in ends.items():
        origin = (*origins.get(stay, (0, "")), stay.path)
        first[end] = min(first.get(end, origin), origin)
    return {end: sha256(f"{commit}:{path}".encode()).hexdigest()[:16] for end, (_, commit, path) in first.items()}


def _late_edits(events: Iterable[PathChange], paths: _Paths) -> Iterator[tuple[PathChange, Stay]]:
    """Yield the edits that a branch made to an earlier file at a path. The content that they start from tells."""
    holders: dict[tuple[str, str | None], Stay] = {}
    for event in (event for event in events if event.blob and event.change != "merged"):
        stay = paths.stay(event.path, event.rank)
        if event.change == "modified" and (holder := holders.get((event.path, event.old_blob), stay)) != stay:
            yield event, (stay := holder)
        holders[event.path, event.blob] = max(stay, holders.get((event.path, event.blob), stay))
