"""The derivation `blame`: who wrote HEAD's lines, and whose lines each commit touched."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nsmallest
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from attrs import fields_dict

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.records import Row
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.lines.ignored import follow_ignore_files
from gitledger.topics.lines.replay import Replay, advance
from gitledger.topics.lines.scripts import UNKNOWN, Lines, Origins, pack_numbers, pack_triples, unpack_numbers
from gitledger.topics.lines.steps import CommitTraits, ReplayedVersion
from gitledger.topics.lines.stored import read_edits, read_traits, read_tree
from gitledger.topics.lines.sweeps import is_sweep
from gitledger.topics.lines.touches import Touch, touches_of

# These limit memory, by limiting how many edit scripts and rows are loaded at once.
_MAX_EDITS_FOR_ONE_REPLAY = 200_000
_PATHS_PER_REPLAY = 1000
_MAX_COMMITS_TO_ADVANCE = 1000
_ROWS_SAVED_AT_ONCE = 30_000
_EDITS_BEFORE_DROPPING_THE_CACHE = 20_000


class _NumberedCommit(NamedTuple):
    """A commit that has just arrived, or has joined HEAD's history."""

    number: int
    hash: str
    first_parent: int
    is_sweep: bool
    is_merge: bool
    is_on_head: bool


def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, _config: Config) -> None:
    """Replay the files that were edited by the commits that arrived, or that joined or left HEAD's history."""
    if follow_ignore_files(database, git, change):
        change = None
    if change and not (change.moved or change.arrived):
        return
    hashes = list({*change.moved, *change.arrived}) if change else None
    known_count = database.value("lines/derived/blame.count")
    commits = _number_commits(database, hashes, known_count)
    traits = read_traits(database)
    if change and _only_adds_plain_commits(change, commits):
        _advance_head(database, change, known_count, traits)
    else:
        del commits
        paths = database.column("lines/derived/blame.edited_paths", hashes=hashes)
        _replay_ancestry(database, {*paths, *(change.head_paths if change else ())}, known_count, traits)


def _number_commits(database: Database, hashes: list[str] | None, known_count: int) -> list[_NumberedCommit]:
    """Return the reachable commits among `hashes`, or all if that is None. Number and store those that are new."""
    reachable = database.rows("lines/derived/blame.reachable", hashes=hashes)
    mentioned = [each for commit, parents, *_ in reachable for each in (commit, *parents[:1])] if known_count else []
    numbers = dict[str, int](database.rows("lines/derived/blame.numbers", hashes=mentioned))
    commits, count = list[_NumberedCommit](), known_count
    for commit, parents, is_unreadable, subject, is_on_head in reachable:
        if commit not in numbers:
            numbers[commit] = count = count + 1
        parent = numbers[parents[0]] if parents and not is_unreadable else UNKNOWN
        commits.append(
            _NumberedCommit(numbers[commit], commit, parent, is_sweep(subject), len(parents) > 1, is_on_head)
        )
    newcomers = [each[:4] for each in commits if each.number > known_count]
    database.append("derived.replayed_commits", _NumberedCommit._fields[:4], newcomers)
    return commits


def _only_adds_plain_commits(change: HistoryChange, commits: Sequence[_NumberedCommit]) -> bool:
    """Tell whether HEAD has only moved forward by some non-merge commits, which is the usual case."""
    are_plain = all(each.is_on_head and each.first_parent != UNKNOWN and not each.is_merge for each in commits)
    return are_plain and len(change.moved) == len(commits) <= _MAX_COMMITS_TO_ADVANCE


def _advance_head(database: Database, change: HistoryChange, known_count: int, traits: CommitTraits) -> None:
    """Apply the new commits to the stored lines of the old HEAD. The cost does not grow with the files' history."""
    edits = read_edits(database, hashes=change.moved)
    paths = list({*change.head_paths, *(path for edit in edits for path in (edit.path, *edit.old_paths) if path)})
    files = _read_files(database, paths)
    _save_steps(database, (step for step in advance(files, edits, traits) if step.edit.commit > known_count))
    at_head = database.column("lines/derived/blame.head_paths", paths=paths)
    _save_files(database, paths, {path: files[path] for path in at_head if path in files})


def _replay_ancestry(database: Database, paths: set[str], known_count: int, traits: CommitTraits) -> None:
    """Replay the whole history of some paths, and store their lines at HEAD and what new commits touched in them."""
    tree = read_tree(database)
    [head] = database.column("lines/derived/blame.head") or [UNKNOWN]
    # Replaying in parts bounds the memory, but repeats each file whose lines moved into several parts.
    # So a small history is replayed in one.
    is_small = database.value("lines/derived/blame.edit_count") <= _MAX_EDITS_FOR_ONE_REPLAY
    while paths:
        first_paths = list(paths) if is_small else nsmallest(_PATHS_PER_REPLAY, paths)
        related = database.column("lines/derived/blame.with_sources", paths=first_paths)
        part = paths.intersection(related)
        paths = paths - part
        edits = read_edits(database, paths=related)
        if len(edits) > _EDITS_BEFORE_DROPPING_THE_CACHE:
            database.drop_cache()
        _replay_part(database, Replay(tree, edits, traits), part, head, known_count)
        del edits


def _replay_part(database: Database, replay: Replay, paths: set[str], head: int, known_count: int) -> None:
    """Replay and store one batch of paths. The commits with numbers above `known_count` are the new ones."""
    head_paths = database.column("lines/derived/blame.head_paths", paths=list(paths))
    at_head = {replay.version_in(head, path) for path in head_paths}
    new, files = replay.non_merge_versions(paths, after=known_count), {}

    def new_steps() -> Iterable[ReplayedVersion]:
        for step in replay.steps(new.union(filter(None, at_head))):
            if step.version in at_head:
                files[step.edit.path] = step.new
            if step.version in new:
                yield step

    _save_steps(database, new_steps())
    _save_files(database, list(paths), files)


def _save_steps(database: Database, steps: Iterable[ReplayedVersion]) -> None:
    """Save whose lines the edits of new commits touch, and the origins of the lines that they carry."""
    columns = ["number", "path", "origin", "true_origin", "first_origin", *fields_dict(Touch)]
    touches, carried, values_of = list[Row](), list[Row](), attrgetter(*fields_dict(Touch))
    for step in steps:
        version = step.version
        touches += [version + origins + values_of(touch) for origins, touch in touches_of(step).items()]
        if step.edit.carries:
            carried.append(version + tuple(map(pack_triples, step.carried_origins)))
        if len(touches) >= _ROWS_SAVED_AT_ONCE:
            database.append("derived.touched_lines", columns, touches)
            touches.clear()
    database.append("derived.touched_lines", columns, touches)
    database.append("derived.carried_origins", ["number", "path", "runs", "first_runs"], carried)


def _read_files(database: Database, paths: list[str]) -> dict[str, Lines]:
    """Return the stored lines of those paths that HEAD had at the last update."""
    files = defaultdict[str, list[Origins]](list)
    for path, origin, true_origin, first_origins in database.rows("lines/derived/blame.runs", paths=paths):
        files[path] += [Origins(origin, true_origin, first) for first in unpack_numbers(first_origins)]
    return dict(files)


def _save_files(database: Database, paths: list[str], files: Mapping[str, Lines]) -> None:
    """Replace the rows of `derived.line_runs` for `paths` with the lines in `files`. A path without lines gets none."""
    rows = list[Row]()
    for path, lines in files.items():
        start = blame_start = 1
        last_origin = None
        for (origin, true_origin), run in groupby(lines, attrgetter("blamed", "true")):
            first_origins = [line.first for line in run]
            blame_start = blame_start if origin == last_origin else start
            rows.append(
                (path, blame_start, len(first_origins), origin, start, true_origin, pack_numbers(first_origins))
            )
            start, last_origin = start + len(first_origins), origin
    database.run("lines/derived/blame.clear_runs", paths=paths)
    columns = ["path", "start_line", "line_count", "origin", "true_start_line", "true_origin", "first_origins"]
    database.append("derived.line_runs", columns, rows)
