"""Works out what the argument of `show` names: a commit, a file, a person and so on."""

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
# Names that cannot be a feature's: hashes, file paths, revisions, line numbers, ranges and advisories.
_NOT_A_FEATURE = re.compile(
    r"[0-9a-f]{7,64}|.*/.*\.\w+|HEAD.*|.*:\d+(?:-\d+)?|.*:.*[./].*|.*\w\.\.\w.*|(?i:CVE|GHSA)-.*"
)
_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?:?", re.DOTALL)
_FUNCTION = re.compile(r"(?:(.+[./]\w+)::?)?([\w$~]+(?:(?:\.|::|#)[\w$~]+)*)(?:\(\))?")


class Past(NamedTuple):
    """The version of a file that `REV:PATH` asks about: the commit, and the file's blob in it."""

    commit: str
    blob: str
    is_inferred: bool
    """Whether the file was found by only the end of the path that the user gave."""


class Thing(NamedTuple):
    """Something that `show` can explain. `key` identifies it in queries, and `name` is what people are shown."""

    kind: ThingKind
    key: str
    name: str
    long_name: str | None = None
    """A name that tells it from others of the same kind and name, if the key is not suitable for that."""
    then: Past | None = None
    """Set if a file or some lines are asked about as they were in some commit, rather than at HEAD."""


def find_things(ledger: Questions, name: str) -> list[Thing]:
    """Return everything that a name may stand for, the likeliest first. `KIND:NAME` looks for only one kind."""
    # This is how the ledger spells a path that is no UTF-8.
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace").replace("\0", "")
    wanted, _, rest = name.partition(":")
    if wanted not in get_args(ThingKind):
        wanted, rest = "", name
    found = [thing for thing in _by_exact_name(ledger, rest) if wanted in ("", thing.kind)]
    for kind, find in _FALLBACK_FINDERS.items():
        if not found and wanted in ("", kind):
            found = [Thing(kind, *each) for each in find(ledger, rest)]
    if not found and wanted == "function" and not ledger.has_layer("functions"):  # It may be in an older commit.
        ledger.require_layer("functions")
        return find_things(ledger, name)
    if not found and _as_advisories(rest):
        raise QueryError(
            f"no commit or changelog names the advisory {rest!r}",
            "Its fix may not name it. Look for that with `gitledger fixes --security`, and show the commit.",
        )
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
    # Grouping commits into features is the slowest step, so it is skipped if the name cannot be a feature's.
    if not (_NOT_A_FEATURE.fullmatch(name) or is_a_file or (entities and _NUMBERED_ID.fullmatch(name))):
        yield from (Thing("feature", each, each) for each in database.column("features.find", name=name))
    if commit and not is_a_hash:
        yield Thing("commit", commit, commit)


_Matches = Iterable[tuple[Any, ...]]
"""The things that a name may stand for, each as the fields of `Thing` after `kind`."""


def _lines(ledger: Questions, name: str) -> _Matches:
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


def _past_files(ledger: Questions, name: str) -> _Matches:
    """Read `REV:PATH`. The revision may be a version without its `v`, and the path may be copied from a traceback."""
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


def _entities(ledger: Questions, name: str) -> _Matches:
    return find_by_short_name(ledger.database, name)


def _as_advisories(name: str) -> list[str]:
    """Return a name as the id of an advisory in its usual letter case, or nothing if it is no such id."""
    from gitledger.topics.messages.advisories import advisories_in  # Slow to import.

    return [each for each in advisories_in(f"{name} {name.upper()}") if each.lower() == name.lower()]


def _advisories(ledger: Questions, name: str) -> _Matches:
    ids = _as_advisories(name)
    return [(each, each) for each in ids if ledger.database.value("show/advisory.is_known", key=each)]


def _commits(ledger: Questions, name: str) -> _Matches:
    if _PULL_REQUEST.fullmatch(name) and (commit := ledger.database.value("messages.pull_request", name=name)):
        return [(commit, commit)]
    try:
        return [(commit := ledger.commit_of(name), commit)]
    except UnindexedCommitError:
        raise
    except (QueryError, NotARepositoryError):
        return []


def _ranges(ledger: Questions, name: str) -> _Matches:
    if ".." not in name or "../" in name:
        return []
    return [("..".join(map(ledger.commit_of, split_range(name))), name)]


def _persons(ledger: Questions, name: str) -> _Matches:
    from gitledger.topics.people.naming import find_persons  # Slow to import.

    return [(each, each) for each in find_persons(ledger.database, name)]


def _functions(ledger: Questions, name: str) -> _Matches:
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
        from gitledger.topics.functions.naming import has_function  # It needs an optional dependency.

        return has_function(git, ledger.commit_of("HEAD"), name)
    return False


_FALLBACK_FINDERS: dict[ThingKind, Callable[[Questions, str], _Matches]] = {
    "lines": _lines,
    "file": _past_files,
    "entity": _entities,
    "advisory": _advisories,
    "range": _ranges,
    "commit": _commits,
    "person": _persons,
    "function": _functions,
}
"""The other ways to read a name, which are tried in this order if nothing has exactly that name."""
