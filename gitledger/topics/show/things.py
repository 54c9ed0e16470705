"""Finding what a name stands for."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple, get_args

from gitledger.errors import NotARepositoryError, QueryError, UnindexedCommitError, suggest
from gitledger.topics.entities.questions import find_by_short_name
from gitledger.topics.questions import Questions
from gitledger.topics.window import split_range

ThingKind = Literal[
    "commit", "file", "folder", "entity", "feature", "release", "lines", "function", "person", "range", "advisory"
]
KINDS_IN_WORDS = (
    "a commit, file, folder, PATH:LINE, REV:PATH, function, person, entity, feature, release, A..B or advisory"
)

_HASH = re.compile(r"[0-9a-f]{7,64}", re.IGNORECASE)
_PULL_REQUEST = re.compile(r"[#!]\d+")
_NUMBERED_ID = re.compile(r"\w+-\d[\d.]*|v\d+\.[\d.]+")
_NO_FEATURES_NAME = re.compile(
    r"[0-9a-f]{7,64}|.*/.*\.\w+|HEAD.*|.*:\d+(?:-\d+)?|.*:.*[./].*|.*\w\.\.\w.*|(?i:CVE|GHSA)-.*"
)
_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?:?", re.DOTALL)
_FUNCTION = re.compile(r"(?:(.+[./]\w+)::?)?([\w$~]+(?:(?:\.|::|#)[\w$~]+)*)(?:\(\))?")


class Past(NamedTuple):
    """The commit that a file is asked about in, and the file's content there."""

    commit: str
    blob: str
    is_inferred: bool
    """Whether only the end of the path that was written is the file's."""


class Thing(NamedTuple):
    """What can be shown. Its key is a hash, a path, an entity's key or a name, and its name is the one for people."""

    kind: ThingKind
    key: str
    name: str
    long_name: str | None = None
    """What tells it from others of its kind and name, if that is not its key."""
    then: Past | None = None
    """Set for a file or some lines that are meant as they once were."""


def find_things(ledger: Questions, name: str) -> list[Thing]:
    """Return all that a name stands for in an open ledger, the likeliest first. `KIND:NAME` keeps to one kind."""
    # This is how the ledger spells a path that is no UTF-8.
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace").replace("\0", "")
    wanted, _, rest = name.partition(":")
    if wanted not in get_args(ThingKind):
        wanted, rest = "", name
    found = [thing for thing in _by_exact_name(ledger, rest) if wanted in ("", thing.kind)]
    for kind, find in _LATER_READINGS.items():
        if not found and wanted in ("", kind):
            found = [Thing(kind, *each) for each in find(ledger, rest)]
    if not found and wanted == "function" and not ledger.has_layer("functions"):  # It may be in an older commit.
        ledger.require_layer("functions")
        return find_things(ledger, name)
    if not found:
        hint = suggest(rest, ledger.database.column("show.names"))
        cause = f"history has no {wanted or 'commit, path, entity, feature, release, function or person'} {rest!r}"
        raise QueryError(cause, hint or f"Name {KINDS_IN_WORDS}.")
    return found


def split_lines(key: str) -> tuple[str, int, int]:
    """Return the path, the first line and the last of `PATH:12` or `PATH:12-30`."""
    path, _, numbers = key.rpartition(":")
    first, _, last = numbers.partition("-")
    return path, int(first), int(last or first)


def _by_exact_name(ledger: Questions, name: str) -> Iterator[Thing]:
    database, is_a_hash = ledger.database, _HASH.fullmatch(name)
    release = database.value("notes.find", name=name)
    commit = None if release else database.value("history.resolve", revision=name)
    if commit and is_a_hash:
        yield Thing("commit", commit, commit)
    if release:
        yield Thing("release", release, release)
    places = next(filter(None, (database.rows("show/path.find", path=path) for path in ledger.paths_for(name))), [])
    entities = database.rows("entities.find", name=name, path=places[0][1] if places else None, in_records=False)
    yield from (Thing("entity", *row) for row in entities)
    yield from (Thing(kind, path, path or ".") for kind, path in places)
    is_a_file = places and places[0][0] == "file" and "." in name
    # Grouping is the slowest step, so it is spared where it can be.
    if not (_NO_FEATURES_NAME.fullmatch(name) or is_a_file or (entities and _NUMBERED_ID.fullmatch(name))):
        yield from (Thing("feature", each, each) for each in database.column("features.find", name=name))
    if commit and not is_a_hash:
        yield Thing("commit", commit, commit)


_Readings = Iterable[tuple[Any, ...]]
"""Each thing that a name may stand for, without its kind."""


def _lines(ledger: Questions, name: str) -> _Readings:
    """Read `PATH:12-30`, and what compilers and forges write: `PATH:12:5` and `PATH#L12-L30`."""
    if not (written := _LINES.fullmatch(name)):
        return []
    numbers = "-".join(dict.fromkeys(filter(None, written.group(2, 3))))
    paths = [path for path in ledger.paths_for(written[1]) if ledger.database.value("show.is_at_head", path=path)]
    if not paths and ledger.find_path(written[1]):
        raise QueryError(f"HEAD has no file {written[1]!r}", "Show that path alone to see what became of it.")
    if paths:
        return [(f"{paths[0]}:{numbers}",) * 2]
    return [
        (f"{path}:{numbers}", f"{shown}:{numbers}", *rest) for path, shown, *rest in _past_files(ledger, written[1])
    ]


def _past_files(ledger: Questions, name: str) -> _Readings:
    """Read `REV:PATH`. The revision may be a release's bare version, and the path one that a traceback has."""
    revision, _, written = name.partition(":")
    if not revision or not written or written.startswith(":"):  # `core::total` is a function.
        return []
    release = ledger.database.value("notes.find", name=revision)
    if not (found := _commits(ledger, f"refs/tags/{release}" if release else revision)):
        return []
    from gitledger.topics.show.past_files import find_past_file  # Slow to import.

    [(commit, _)] = found
    path, then = find_past_file(ledger, commit, revision, written)
    return [(path, f"{release or revision}:{path}", None, then)]


def _entities(ledger: Questions, name: str) -> _Readings:
    return find_by_short_name(ledger.database, name)


def _advisories(ledger: Questions, name: str) -> _Readings:
    from gitledger.topics.messages.advisories import advisories_in  # Slow to import.

    ids = [each for each in advisories_in(f"{name} {name.upper()}") if each.lower() == name.lower()]
    return [(each, each) for each in ids if ledger.database.value("show/advisory.is_known", key=each)]


def _commits(ledger: Questions, name: str) -> _Readings:
    if _PULL_REQUEST.fullmatch(name) and (commit := ledger.database.value("messages.pull_request", name=name)):
        return [(commit, commit)]
    try:
        return [(commit := ledger.commit_of(name), commit)]
    except UnindexedCommitError:
        raise
    except (QueryError, NotARepositoryError):
        return []


def _ranges(ledger: Questions, name: str) -> _Readings:
    if ".." not in name or "../" in name:
        return []
    return [("..".join(map(ledger.commit_of, split_range(name))), name)]


def _persons(ledger: Questions, name: str) -> _Readings:
    from gitledger.topics.people.naming import find_persons  # Slow to import.

    return [(each, each) for each in find_persons(ledger.database, name)]


def _functions(ledger: Questions, name: str) -> _Readings:
    """Read `Cart.total`, `total()` or `PATH:total`. The layer `functions` is built if HEAD has such a function."""
    if not (written := _FUNCTION.fullmatch(name)):
        return []
    dotted, path = re.sub("::|#", ".", written[2]), written[1] and (ledger.find_path(written[1]) or [written[1]])[0]
    if not ledger.has_layer("functions"):
        if not _is_function_at_head(ledger, dotted):
            return []
        ledger.require_layer("functions")
    return ledger.database.rows("show/function.find", name=dotted, path=path)


def _is_function_at_head(ledger: Questions, name: str) -> bool:
    with suppress(ImportError, NotARepositoryError, QueryError), ledger.sealed_git() as git:
        from gitledger.topics.functions.naming import has_function  # It needs an extra.

        return has_function(git, ledger.commit_of("HEAD"), name)
    return False


_LATER_READINGS: dict[ThingKind, Callable[[Questions, str], _Readings]] = {
    "lines": _lines,
    "file": _past_files,
    "entity": _entities,
    "advisory": _advisories,
    "range": _ranges,
    "commit": _commits,
    "person": _persons,
    "function": _functions,
}
"""What a name may be if nothing has it as its own, in the order in which that is tried."""
