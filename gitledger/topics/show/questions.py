"""All that the ledger knows about one thing."""

from contextlib import nullcontext
from typing import Any, NamedTuple

from attrs import frozen

from gitledger import sqlfiles
from gitledger.topics.questions import COMMITS_OF_A_SMALL_HISTORY, AnyPath, Questions
from gitledger.topics.releases.bugs import affected_versions, why_in_no_release
from gitledger.topics.show.things import Thing, ThingKind, find_things
from gitledger.topics.source import question


@frozen
class Explanation:
    """What the ledger knows about one thing."""

    kind: ThingKind
    name: str
    facts: dict[str, Any]
    parts: dict[str, list[dict[str, Any]]]
    """The first rows of each list, such as `fixes` or `owners`."""
    totals: dict[str, int]
    """How many rows each list has in all."""
    other_matches: list[str]
    """What else the name stands for, each as `kind:name`."""
    remarks: list[str]


class _Layout(NamedTuple):
    """The topic whose `show.sql` has a kind's statements `choose` and `facts`, and the names of its parts.

    A part is a statement of that file, or else one that all kinds share. Where the layer `lines` knows better,
    the part has a second statement, whose name ends in `_by_lines`.
    """

    topic: str
    parts: tuple[str, ...]
    parts_from_lines: tuple[str, ...] = ()
    steps: tuple[str, ...] = ("choose",)


_PATH_PARTS = ("commits", "fixes", "bot_commits", "people", "changes_with", "tasks")
_PATH = _Layout("files", _PATH_PARTS, ("owners",), ("find_touches", "choose"))
_LAYOUTS: dict[ThingKind, _Layout] = {
    "commit": _Layout(
        "history", ("files", "merged", "tasks", "releases", "copies", "links"), ("suspects", "blaming_fixes")
    ),
    "file": _PATH,
    "folder": _PATH,
    "entity": _Layout(
        "entities",
        ("parts", "criteria", "links", "commits", "files", "later_fixes", "releases", "mentions"),
        ("blaming_fixes",),
    ),
    "feature": _Layout("features", ("folders", "people", "commits", "fixes")),
    "release": _Layout("releases", ("folders", "people", "commits", "fixes")),
}
_WORDING = {
    "owners": "who wrote its lines",
    "suspects": "its suspects, the versions that have its bug",
    "blaming_fixes": "the later fixes that suspect it",
}


class ShowQuestions(Questions):
    """The question `show`."""

    @question
    def show(self, thing: AnyPath, *, limit: int = 8) -> Explanation:
        """Explain a commit, file, folder, entity, feature or release. A small history gets the layer `lines` first."""
        found, *others = find_things(self, str(thing))
        layout = _LAYOUTS[found.kind]
        has_lines = bool(layout.parts_from_lines) and self.has_lines(COMMITS_OF_A_SMALL_HISTORY)
        facts, parts = self._ask_about(found, has_lines=has_lines)
        remarks = [_other_matches(str(thing), found, others)] if others else []
        if copy_count := sum(bool(row["copy_of"]) for row in parts.get("commits", ())):
            are_copies = "is a copy of another" if copy_count == 1 else "are copies of others"
            remarks.append(f"Of all its commits, {copy_count:,} {are_copies}. A fix counts once with its copies.")
        if self.is_shallow():
            remarks.append("This is a shallow clone, so history is cut off.")
        if layout.parts_from_lines and not has_lines:
            missing = " and ".join(_WORDING[part] for part in layout.parts_from_lines)
            remarks.append(f"To see {missing}, {self.access.how_to_build('lines')}.")
        if found.kind == "commit":
            remarks += self._tell_of_releases(parts, is_fix=facts["category"] == "fix", has_lines=has_lines)
        return Explanation(
            kind=found.kind,
            name=found.name,
            facts=facts,
            parts={part: rows[:limit] for part, rows in parts.items()},
            totals={part: len(rows) for part, rows in parts.items()},
            other_matches=[_spelling(other, found) for other in others],
            remarks=remarks,
        )

    def _tell_of_releases(self, parts: dict[str, list[dict[str, Any]]], *, is_fix: bool, has_lines: bool) -> list[str]:
        """Add the versions that have a fix's bug to a commit's parts, and return the remarks on its releases."""
        if not self.database.value("releases/show.has_releases"):
            return []
        remarks = [] if parts["releases"] else [why_in_no_release(self.database)]
        if has_lines and (is_fix or parts["suspects"]):
            parts["affected"], caveat = affected_versions(self.database)
            remarks.append(caveat)
        return remarks

    def _ask_about(self, thing: Thing, *, has_lines: bool) -> tuple[dict[str, Any], dict[str, list[dict[str, Any]]]]:
        """Return a thing's facts, and all the rows of its parts."""
        layout, known = _LAYOUTS[thing.kind], dict[str, str | None](key=thing.key)

        def ask(section: str) -> list[dict[str, Any]]:
            own = f"{layout.topic}/show"
            if has_lines and f"{section}_by_lines" in sqlfiles.sections(own):
                section += "_by_lines"
            name = f"{own if section in sqlfiles.sections(own) else 'show'}.{section}"
            used = {key: value for key, value in known.items() if f"${key}" in sqlfiles.query(name)}
            return self.database.records(name, **used)

        grouping = self.database.alongside("features.of_commits", hashes=[thing.key])
        with grouping if thing.kind == "commit" else nullcontext() as features:
            for step in (*layout.steps, "judge"):
                ask(step)
            lists = {part: ask(part) for part in layout.parts + layout.parts_from_lines * has_lines}
        known["feature"] = dict(features.result()).get(thing.key) if features else None
        return ask("facts")[0], lists


def _other_matches(name: str, thing: Thing, others: list[Thing]) -> str:
    spellings = ", ".join(_spelling(other, thing) for other in others[:5]) + ", …" * (len(others) > 5)
    return f"{name!r} is ambiguous, and this is the {thing.kind}. To see another, show {spellings}"


def _spelling(other: Thing, shown: Thing) -> str:
    return f"{other.kind}:{other.key if other.name == shown.name and other.kind == shown.kind else other.name}"
