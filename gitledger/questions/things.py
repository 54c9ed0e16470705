"""Finding what a name stands for."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, get_args

from gitledger.errors import NotARepositoryError, QueryError, UnindexedCommitError
from gitledger.questions.suggestions import suggest
from gitledger.questions.window import Resolver, resolve_commit
from gitledger.records import ThingKind
from gitledger.store.database import Database

PathReader = Callable[[str], list[str]]
"""Returns the paths from the root that a name may stand for."""

_HASH = re.compile(r"[0-9a-f]{7,64}", re.IGNORECASE)
_PULL_REQUEST = re.compile(r"[#!]\d+")
_NO_FEATURES_NAME = re.compile(r"[0-9a-f]{7,64}|.*/.*\.\w+|HEAD.*")


class Thing(NamedTuple):
    """What can be shown. Its key is a hash, a path, an entity's key or a name, and its name is the one for people."""

    kind: ThingKind
    key: str
    name: str


def find_things(database: Database, name: str, paths_for: PathReader, ask_git: Resolver) -> list[Thing]:
    """Return all that a name stands for, the likeliest first. `KIND:NAME` keeps to one kind."""
    # This is how the ledger spells a path that is no UTF-8.
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace").replace("\0", "")
    wanted, _, rest = name.partition(":")
    if wanted not in get_args(ThingKind):
        wanted, rest = "", name
    found = [thing for thing in _by_exact_name(database, rest, paths_for(rest)) if wanted in ("", thing.kind)]
    if not found and wanted in ("", "entity"):
        found = [Thing("entity", *row) for row in database.rows("things.entities_called", name=rest)]
    if not found and wanted in ("", "commit"):
        found = _by_pull_request(database, rest) or _by_revision(database, rest, ask_git)
    if not found:
        hint = (
            suggest(rest, database.column("things.names")) or "Name a commit, file, folder, entity, feature or release."
        )
        raise QueryError(f"history has no {wanted or 'commit, path, entity, feature or release'} {rest!r}", hint)
    return found


def _by_exact_name(database: Database, name: str, paths: Sequence[str]) -> Iterator[Thing]:
    releases = database.column("things.release", name=name)
    commits = [] if releases else _commit(database, name)
    is_a_hash = _HASH.fullmatch(name)
    yield from commits if is_a_hash else ()
    yield from (Thing("release", release, release) for release in releases)
    places = next(filter(None, (database.rows("things.path", path=path) for path in paths)), [])
    entities = database.rows("things.entities", name=name, path=places[0][1] if places else None)
    yield from (Thing("entity", *row) for row in entities)
    yield from (Thing(kind, path, path or ".") for kind, path in places)
    is_a_file = places and places[0][0] == "file" and "." in name
    # Grouping is the slowest step, so it is spared where it can be.
    if not (_NO_FEATURES_NAME.fullmatch(name) or is_a_file):
        yield from (Thing("feature", each, each) for each in database.column("things.feature", name=name))
    yield from () if is_a_hash else commits


def _by_pull_request(database: Database, name: str) -> list[Thing]:
    commit = _PULL_REQUEST.fullmatch(name) and database.value("things.pull_request", name=name)
    return [Thing("commit", commit, commit)] if commit else []


def _by_revision(database: Database, revision: str, ask_git: Resolver) -> list[Thing]:
    try:
        return _commit(database, resolve_commit(database, revision, ask_git))
    except UnindexedCommitError:
        raise
    except (QueryError, NotARepositoryError):
        return []


def _commit(database: Database, revision: str) -> list[Thing]:
    return [
        Thing("commit", commit, commit) for commit in database.column("ledger.resolve", revision=revision) if commit
    ]
