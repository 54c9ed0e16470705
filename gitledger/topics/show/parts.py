"""Asking the statements that make up an explanation."""

from contextlib import nullcontext
from typing import Any, NamedTuple

from gitledger import sqlfiles
from gitledger.store.database import Database
from gitledger.topics.show.things import ThingKind

Facts = dict[str, Any]
Parts = dict[str, list[dict[str, Any]]]


class Layout(NamedTuple):
    """The file that has a kind's statements `choose` and `facts`, and the names of its parts.

    A part is a statement of that file, or else one that all kinds share. Where the layer `lines` knows better,
    the part has a second statement, whose name ends in `_by_lines`.
    """

    file: str
    parts: tuple[str, ...]
    parts_from_lines: tuple[str, ...] = ()
    steps: tuple[str, ...] = ("choose",)
    has_feature: bool = False


_PATH_PARTS = ("commits", "fixes", "bot_commits", "people", "changes_with", "tasks")
_PATH = Layout("show/path", _PATH_PARTS, ("owners",), ("find_touches", "choose"))
PAST_FILE = Layout("show/past_file", ("commits", "fixes", "people", "later_fixes"))
_COMMIT_PARTS = ("files", "merged", "tasks", "releases", "copies", "links")
_ENTITY_PARTS = ("parts", "criteria", "links", "commits", "files", "later_fixes", "releases", "mentions")
LAYOUTS: dict[ThingKind, Layout] = {
    "commit": Layout("show/commit", _COMMIT_PARTS, ("suspects", "blaming_fixes"), has_feature=True),
    "file": _PATH,
    "folder": _PATH,
    "entity": Layout("show/entity", _ENTITY_PARTS, ("blaming_fixes",)),
    "feature": Layout("show/feature", ("folders", "people", "commits", "fixes")),
    "release": Layout("show/release", ("folders", "people", "commits", "fixes")),
    "lines": Layout("show/commit", ("tasks", "releases")),  # These are of the commit that wrote them.
    "function": Layout("show/function", ("places", "commits", "fixes", "people")),
    "person": Layout("show/person", ("folders", "commits", "fixes", "sole_files", "tasks")),
    "range": Layout("show/range", ("features", "people", "commits", "fixes")),
    "advisory": Layout("show/advisory", ("fixes", "mentions", "candidates")),
}


def ask_about(database: Database, layout: Layout, key: str, *, has_lines: bool) -> tuple[Facts, Parts]:
    """Return a thing's facts, and all the rows of its parts."""
    known = dict[str, str | None](key=key)

    def ask(section: str) -> list[dict[str, Any]]:
        if section == "tasks" and not database.value("entities.exist"):  # Planning it would take 0.1 s for no rows.
            return []
        if has_lines and f"{section}_by_lines" in sqlfiles.sections(layout.file):
            section += "_by_lines"
        name = f"{layout.file if section in sqlfiles.sections(layout.file) else 'show'}.{section}"
        used = {parameter: value for parameter, value in known.items() if f"${parameter}" in sqlfiles.query(name)}
        return database.records(name, **used)

    with database.alongside("features.of_commits", hashes=[key]) if layout.has_feature else nullcontext() as features:
        needs_suspects = has_lines and "blaming_fixes" in layout.parts_from_lines
        for step in (*layout.steps, "judge", *["find_suspects"] * needs_suspects):
            ask(step)
        lists = {part: ask(part) for part in layout.parts + layout.parts_from_lines * has_lines}
    known["feature"] = dict[str, str](features.result()).get(key) if features else None
    return ask("facts")[0], lists
