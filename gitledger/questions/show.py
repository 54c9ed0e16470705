"""All that the ledger knows about one thing. Each part is a statement of `sql/show`."""

from typing import NamedTuple

from gitledger import sqlfiles
from gitledger.questions.lines import reach_lines
from gitledger.questions.status import is_shallow
from gitledger.questions.things import PathReader, Thing, find_things
from gitledger.questions.window import Resolver
from gitledger.records import Explanation, ThingKind
from gitledger.store.database import Database

_COMMITS_OF_A_SMALL_HISTORY = 1000


class _Layout(NamedTuple):
    """The file with a kind's statements `choose` and `facts`, and its parts, each as `file.statement`."""

    file: str
    parts: tuple[str, ...]
    parts_from_lines: tuple[str, ...] = ()


_PATH = _Layout(
    "path", ("chosen.commits", "chosen.fixes", "chosen.people", "path.changes_with", "chosen.tasks"), ("path.owners",)
)
_GROUP_PARTS = ("chosen.folders", "chosen.people", "chosen.commits", "chosen.fixes")
_LAYOUTS: dict[ThingKind, _Layout] = {
    "commit": _Layout(
        "commit",
        ("commit.files", "commit.merged", "chosen.tasks", "chosen.releases", "commit.copies", "commit.links"),
        ("commit.suspects", "chosen.blaming_fixes"),
    ),
    "file": _PATH,
    "folder": _PATH,
    "entity": _Layout(
        "entity",
        ("entity.criteria", "entity.links", "chosen.commits", "entity.files", "entity.later_fixes", "chosen.releases"),
        ("chosen.blaming_fixes",),
    ),
    "feature": _Layout("feature", _GROUP_PARTS),
    "release": _Layout("release", _GROUP_PARTS),
}
_WORDING = {
    "path.owners": "who wrote its lines",
    "commit.suspects": "its suspects",
    "chosen.blaming_fixes": "the later fixes that suspect it",
}


def explain(database: Database, name: str, paths_for: PathReader, ask_git: Resolver, limit: int) -> Explanation:
    """Explain the likeliest thing that a name stands for, with at most `limit` rows in each part."""
    thing, *others = find_things(database, name, paths_for, ask_git)
    layout = _LAYOUTS[thing.kind]
    has_lines = bool(layout.parts_from_lines) and reach_lines(database, _COMMITS_OF_A_SMALL_HISTORY)
    database.run("show/chosen.clear")
    database.run(f"show/{layout.file}.choose", key=thing.key)
    database.run("show/chosen.judge")
    [facts] = _ask(database, f"{layout.file}.facts", thing)
    asked = layout.parts + layout.parts_from_lines * has_lines
    parts = {part.partition(".")[2]: _ask(database, part, thing) for part in asked}
    remarks = [_other_matches(name, thing, others)] if others else []
    if is_shallow(database):
        remarks.append("This is a shallow clone, so history is cut off.")
    if layout.parts_from_lines and not has_lines:
        missing = " and ".join(_WORDING[part] for part in layout.parts_from_lines)
        remarks.append(f"To see {missing}, run `gitledger index --with lines` once.")
    return Explanation(
        kind=thing.kind,
        name=thing.name,
        facts=facts,
        parts={part: rows[:limit] for part, rows in parts.items()},
        totals={part: len(rows) for part, rows in parts.items()},
        other_matches=[_spelling(other, thing) for other in others],
        remarks=remarks,
    )


def _ask(database: Database, statement: str, thing: Thing) -> list[dict[str, object]]:
    name = f"show/{statement}"
    return database.records(name, **({"key": thing.key} if "$key" in sqlfiles.query(name) else {}))


def _other_matches(name: str, thing: Thing, others: list[Thing]) -> str:
    spellings = ", ".join(_spelling(other, thing) for other in others[:5]) + ", …" * (len(others) > 5)
    return f"{name!r} is ambiguous, and this is the {thing.kind}. To see another, show {spellings}"


def _spelling(other: Thing, shown: Thing) -> str:
    return f"{other.kind}:{other.key if other.name == shown.name and other.kind == shown.kind else other.name}"
