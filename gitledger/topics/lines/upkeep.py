"""The derivation `blame`: who wrote HEAD's lines, and whose lines each commit touched."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gitledger.config import Config
from gitledger.git.blobs import BlobReader
from gitledger.git.sealed import SealedGit
from gitledger.records import Row
from gitledger.store.database import Database
from gitledger.topics.derivation import Change
from gitledger.topics.lines.first_parents import FirstParentTree
from gitledger.topics.lines.replay import Edit, Replay, Step, advance, from_runs, runs, touched_lines
from gitledger.topics.lines.scripts import UNKNOWN, Origins

# These bound how many scripts are held at once.
_PATHS_PER_REPLAY = 500
_MOST_COMMITS_TO_ADVANCE = 1000
_MAX_IGNORE_FILE_BYTES = 1 << 24


class _Newcomer(NamedTuple):
    """A commit that HEAD reaches for the first time."""

    number: int
    hash: str
    first_parent: int
    is_merge: bool


def keep_up_blame(database: Database, change: Change | None, git: SealedGit, _config: Config) -> None:
    """Replay the files that were edited by the commits that joined or left HEAD's history."""
    if change and not change.moved:
        return
    if (not change or IGNORE_FILE in change.head_paths) and _follow_ignore_file(database, git):
        change = None
    moved = change.moved if change else None
    known_count = database.value("lines/derived/blame.count")
    newcomers = _number_commits(database, moved, known_count)
    ignored = set(database.column("lines/derived/blame.ignored_numbers"))
    if change and _only_adds_plain_commits(change, newcomers):
        _advance_head(database, newcomers, change.head_paths, ignored)
    else:
        paths = database.column("lines/derived/blame.edited_paths", hashes=moved)
        _replay_ancestry(database, sorted({*paths, *(change.head_paths if change else ())}), known_count, ignored)


def _follow_ignore_file(database: Database, git: SealedGit) -> bool:
    """Start afresh if HEAD names other revisions to ignore than before, and tell whether it does."""
    with BlobReader(git) as blobs:
        found = database.column("lines/derived/blame.ignore_file", path=IGNORE_FILE)
        revisions = parse_ignored(b"".join(blobs.read(blob, _MAX_IGNORE_FILE_BYTES) or b"" for blob in found))
    if revisions == set(database.column("lines/derived/blame.ignored_revisions")):
        return False
    database.run("lines/derived/blame.tables")
    database.append("derived.ignored_revisions", ["revision"], [(revision,) for revision in sorted(revisions)])
    return True


def _number_commits(database: Database, hashes: list[str] | None, known_count: int) -> list[_Newcomer]:
    """Give numbers to those of the commits that HEAD reaches and that have none yet."""
    landed = database.rows("lines/derived/blame.landed", hashes=hashes)
    mentioned = [each for commit, parents, _ in landed for each in (commit, *parents[:1])] if known_count else []
    numbers = dict[str, int](database.rows("lines/derived/blame.numbers", hashes=mentioned))
    newcomers: list[_Newcomer] = []
    for commit, parents, is_unreadable in landed:
        if commit not in numbers:
            numbers[commit] = known_count + len(newcomers) + 1
            first_parent = numbers[parents[0]] if parents and not is_unreadable else UNKNOWN
            newcomers.append(_Newcomer(numbers[commit], commit, first_parent, len(parents) > 1))
    database.append("derived.replayed_commits", ["number", "hash", "first_parent"], [each[:3] for each in newcomers])
    return newcomers


def _only_adds_plain_commits(change: Change, newcomers: Sequence[_Newcomer]) -> bool:
    """Tell whether HEAD has only moved on by some new commits of one parent each, as it mostly does."""
    are_plain = all(each.first_parent != UNKNOWN and not each.is_merge for each in newcomers)
    return are_plain and len(change.moved) == len(newcomers) <= _MOST_COMMITS_TO_ADVANCE


def _advance_head(database: Database, commits: Sequence[_Newcomer], head_paths: list[str], ignored: set[int]) -> None:
    """Go on from the runs of the old HEAD. The cost does not grow with the files' history."""
    by_hash = {each.hash: each for each in commits}
    edits = [
        Edit(by_hash[commit].number, path, by_hash[commit].first_parent, *rest)
        for commit, path, *rest in database.rows("lines/derived/blame.edits_of", hashes=list(by_hash))
    ]
    paths = list({*head_paths, *(path for edit in edits for path in (edit.path, edit.old_path) if path)})
    files = from_runs(database.rows("lines/derived/blame.runs", paths=paths))
    _save_touches(database, (row for step in advance(files, edits, ignored) for row in _touches(step)))
    at_head = database.column("lines/derived/blame.head_paths", paths=paths)
    _save_runs(database, paths, {path: files[path] for path in at_head if path in files})


def _replay_ancestry(database: Database, paths: list[str], known_count: int, ignored: set[int]) -> None:
    """Replay the files at some paths from their beginnings, for HEAD and for the commits that are new."""
    tree = FirstParentTree(database.column("lines/derived/blame.first_parents"))
    [head] = database.column("lines/derived/blame.head") or [UNKNOWN]
    for start in range(0, len(paths), _PATHS_PER_REPLAY):
        part = paths[start : start + _PATHS_PER_REPLAY]
        related = database.column("lines/derived/blame.with_former_paths", paths=part)
        replay = Replay(
            tree, map(Edit._make, database.stream("lines/derived/blame.edits_at", paths=related).rows), ignored
        )
        at_head = {
            replay.version_in(head, path) for path in database.column("lines/derived/blame.head_paths", paths=part)
        }
        new = replay.non_merge_versions(set(part), after=known_count)
        files, touches = {}, list[Row]()
        for step in replay.steps(new.union(filter(None, at_head))):
            if step.version in at_head:
                files[step.edit.path] = step.new
            if step.version in new:
                touches += _touches(step)
        _save_touches(database, touches)
        _save_runs(database, part, files)


def _touches(step: Step) -> Iterator[Row]:
    return ((*step.version, *touch) for touch in touched_lines(step))


def _save_touches(database: Database, rows: Iterable[Row]) -> None:
    columns = ["number", "path", "origin", "line_count", "code_count", "neighbour_count"]
    database.append("derived.touched_lines", columns, list(rows))


def _save_runs(database: Database, paths: list[str], files: Mapping[str, Origins]) -> None:
    """Replace the runs at some paths by those of the files that are there now."""
    database.run("lines/derived/blame.clear_runs", paths=paths)
    rows = [(path, *run) for path, origins in files.items() for run in runs(origins)]
    database.append("derived.line_runs", ["path", "start_line", "line_count", "origin"], rows)


IGNORE_FILE = ".git-blame-ignore-revs"


def parse_ignored(content: bytes) -> set[str]:
    """Return what the lines name, in lower case and without comments."""
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    return {line.partition("#")[0].strip().lower() for line in lines} - {""}
