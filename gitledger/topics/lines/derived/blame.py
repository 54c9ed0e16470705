"""The derivation `blame`: who wrote HEAD's lines, and whose lines each commit touched."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from heapq import nsmallest
from itertools import groupby
from typing import NamedTuple

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.records import Row
from gitledger.store.database import Database
from gitledger.topics.derivation import Change
from gitledger.topics.lines.ignored import follow_ignore_files
from gitledger.topics.lines.replay import Replay, advance
from gitledger.topics.lines.scripts import (
    UNKNOWN,
    Origins,
    join_origins,
    pack_triples,
    split_origins,
)
from gitledger.topics.lines.steps import CommitTraits, Step, touched_lines
from gitledger.topics.lines.stored import read_edits, read_traits, read_tree
from gitledger.topics.lines.sweeps import is_sweep

# These bound how many scripts and rows are held at once.
_PATHS_PER_REPLAY = 500
_MOST_COMMITS_TO_ADVANCE = 1000


class _Newcomer(NamedTuple):
    """A commit that HEAD reaches for the first time."""

    number: int
    hash: str
    first_parent: int
    is_sweep: bool
    is_merge: bool


def keep_up(database: Database, change: Change | None, git: SealedGit, _config: Config) -> None:
    """Replay the files that were edited by the commits that joined or left HEAD's history."""
    if follow_ignore_files(database, git, change):
        change = None
    if change and not change.moved:
        return
    moved = change.moved if change else None
    known_count = database.value("lines/derived/blame.count")
    newcomers = _number_commits(database, moved, known_count)
    traits = read_traits(database)
    if change and _only_adds_plain_commits(change, newcomers):
        _advance_head(database, newcomers, change.head_paths, traits)
    else:
        paths = database.column("lines/derived/blame.edited_paths", hashes=moved)
        _replay_ancestry(database, {*paths, *(change.head_paths if change else ())}, known_count, traits)


def _number_commits(database: Database, hashes: list[str] | None, known_count: int) -> list[_Newcomer]:
    """Give numbers to those of the commits that HEAD reaches and that have none yet."""
    landed = database.rows("lines/derived/blame.landed", hashes=hashes)
    mentioned = [each for commit, parents, *_ in landed for each in (commit, *parents[:1])] if known_count else []
    numbers = dict[str, int](database.rows("lines/derived/blame.numbers", hashes=mentioned))
    newcomers: list[_Newcomer] = []
    for commit, parents, is_unreadable, subject in landed:
        if commit not in numbers:
            numbers[commit] = known_count + len(newcomers) + 1
            first_parent = numbers[parents[0]] if parents and not is_unreadable else UNKNOWN
            newcomers.append(_Newcomer(numbers[commit], commit, first_parent, is_sweep(subject), len(parents) > 1))
    database.append("derived.replayed_commits", _Newcomer._fields[:4], [each[:4] for each in newcomers])
    return newcomers


def _only_adds_plain_commits(change: Change, newcomers: Sequence[_Newcomer]) -> bool:
    """Tell whether HEAD has only moved on by some new commits of one parent each, as it mostly does."""
    are_plain = all(each.first_parent != UNKNOWN and not each.is_merge for each in newcomers)
    return are_plain and len(change.moved) == len(newcomers) <= _MOST_COMMITS_TO_ADVANCE


def _advance_head(database: Database, commits: list[_Newcomer], head_paths: list[str], traits: CommitTraits) -> None:
    """Go on from the runs of the old HEAD. The cost does not grow with the files' history."""
    edits = read_edits(database, hashes=[each.hash for each in commits])
    paths = list({*head_paths, *(path for edit in edits for path in (edit.path, edit.old_path) if path)})
    files: dict[str, Origins] = {}
    for path, length, *origins in database.rows("lines/derived/blame.runs", paths=paths):
        files.setdefault(path, array("Q")).extend([join_origins(*origins)] * length)
    _save_steps(database, advance(files, edits, traits))
    at_head = database.column("lines/derived/blame.head_paths", paths=paths)
    _save_runs(database, paths, {path: files[path] for path in at_head if path in files})


def _replay_ancestry(database: Database, paths: set[str], known_count: int, traits: CommitTraits) -> None:
    """Replay the files at some paths from their beginnings, for HEAD and for the commits that are new."""
    tree = read_tree(database)
    [head] = database.column("lines/derived/blame.head") or [UNKNOWN]
    while paths:
        related = database.column("lines/derived/blame.with_sources", paths=nsmallest(_PATHS_PER_REPLAY, paths))
        part = paths.intersection(related)
        paths = paths - part
        _replay_part(database, Replay(tree, read_edits(database, paths=related), traits), part, head, known_count)


def _replay_part(database: Database, replay: Replay, paths: set[str], head: int, known_count: int) -> None:
    head_paths = database.column("lines/derived/blame.head_paths", paths=list(paths))
    at_head = {replay.version_in(head, path) for path in head_paths}
    new, files = replay.non_merge_versions(paths, after=known_count), {}

    def new_steps() -> Iterable[Step]:
        for step in replay.steps(new.union(filter(None, at_head))):
            if step.version in at_head:
                files[step.edit.path] = step.new
            if step.version in new:
                yield step

    _save_steps(database, new_steps())
    _save_runs(database, list(paths), files)


def _save_steps(database: Database, steps: Iterable[Step]) -> None:
    """Save whose lines the edits of new commits touch, and the true origins of the lines that they carry."""
    touches, carried = list[Row](), list[Row]()
    for step in steps:
        touches += ((*step.version, *touch) for touch in touched_lines(step))
        if step.carried_origins:
            carried.append((*step.version, pack_triples(step.carried_origins)))
    columns = ["number", "path", "origin", "true_origin", "line_count", "code_count", "neighbour_count"]
    database.append("derived.touched_lines", columns, touches)
    database.append("derived.carried_origins", ["number", "path", "runs"], carried)


def _save_runs(database: Database, paths: list[str], files: Mapping[str, Origins]) -> None:
    """Replace the runs at some paths by those of the files that are there now."""
    rows = list[Row]()
    for path, origins in files.items():
        start = blame_start = 1
        last_origin = None
        for both, lines in groupby(origins):
            origin, true_origin = split_origins(both)
            blame_start = blame_start if origin == last_origin else start
            rows.append((path, blame_start, length := len(list(lines)), origin, start, true_origin))
            start, last_origin = start + length, origin
    database.run("lines/derived/blame.clear_runs", paths=paths)
    columns = ["path", "start_line", "line_count", "origin", "true_start_line", "true_origin"]
    database.append("derived.line_runs", columns, rows)
