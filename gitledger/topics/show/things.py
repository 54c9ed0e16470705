"""Finding what a name stands for."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from gitledger.errors import NotARepositoryError, QueryError, UnindexedCommitError, suggest
from gitledger.topics.questions import Questions

ThingKind = Literal["commit", "file", "folder", "entity", "feature", "release"]

_HASH = re.compile(r"[0-9a-f]{7,64}", re.IGNORECASE)
_PULL_REQUEST = re.compile(r"[#!]\d+")
_NUMBERED_ID = re.compile(r"\w+-\d[\d.]*|v\d+\.[\d.]+")
_NO_FEATURES_NAME = re.compile(r"[0-9a-f]{7,64}|.*/.*\.\w+|HEAD.*")


class Thing(NamedTuple):
    """What can be shown. Its key is a hash, a path, an entity's key or a name, and its name is the one for people."""

    kind: ThingKind
    key: str
    name: str


def find_things(ledger: Questions, name: str) -> list[Thing]:
    """Return all that a name stands for in an open ledger, the likeliest first. `KIND:NAME` keeps to one kind."""
    # This is how the ledger spells a path that is no UTF-8.
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace").replace("\0", "")
    wanted, _, rest = name.partition(":")
    if wanted not in get_args(ThingKind):
        wanted, rest = "", name
    found = [thing for thing in _by_exact_name(ledger, rest) if wanted in ("", thing.kind)]
    if not found and wanted in ("", "entity"):
        found = [Thing("entity", *row) for row in ledger.database.rows("entities.find_by_short_name", name=rest)]
    if not found and wanted in ("", "commit") and (commit := _by_pull_request_or_revision(ledger, rest)):
        found = [Thing("commit", commit, commit)]
    if not found:
        hint = suggest(rest, ledger.database.column("show.names"))
        cause = f"history has no {wanted or 'commit, path, entity, feature or release'} {rest!r}"
        raise QueryError(cause, hint or "Name a commit, file, folder, entity, feature or release.")
    return found


def _by_exact_name(ledger: Questions, name: str) -> Iterator[Thing]:
    database, is_a_hash = ledger.database, _HASH.fullmatch(name)
    release = database.value("releases.find", name=name)
    commit = None if release else database.value("history.resolve", revision=name)
    if commit and is_a_hash:
        yield Thing("commit", commit, commit)
    if release:
        yield Thing("release", release, release)
    places = next(filter(None, (database.rows("files/show.find", path=path) for path in ledger.paths_for(name))), [])
    entities = database.rows("entities.find", name=name, path=places[0][1] if places else None, in_records=False)
    yield from (Thing("entity", *row) for row in entities)
    yield from (Thing(kind, path, path or ".") for kind, path in places)
    is_a_file = places and places[0][0] == "file" and "." in name
    # Grouping is the slowest step, so it is spared where it can be.
    if not (_NO_FEATURES_NAME.fullmatch(name) or is_a_file or (entities and _NUMBERED_ID.fullmatch(name))):
        yield from (Thing("feature", each, each) for each in database.column("features.find", name=name))
    if commit and not is_a_hash:
        yield Thing("commit", commit, commit)


def _by_pull_request_or_revision(ledger: Questions, name: str) -> str | None:
    if _PULL_REQUEST.fullmatch(name) and (commit := ledger.database.value("history.pull_request", name=name)):
        return str(commit)
    try:
        return ledger.commit_of(name)
    except UnindexedCommitError:
        raise
    except (QueryError, NotARepositoryError):
        return None
