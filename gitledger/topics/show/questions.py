"""All that the ledger knows about one thing."""

from functools import partial
from typing import Any

from attrs import frozen

from gitledger.errors import QueryError
from gitledger.topics.questions import COMMITS_OF_A_SMALL_HISTORY, Questions
from gitledger.topics.show.parts import (
    Facts,
    Parts,
    ask_about_advisory,
    ask_about_commit,
    ask_about_entity,
    ask_about_feature,
    ask_about_function,
    ask_about_path,
    ask_about_person,
    ask_about_range,
    ask_about_release,
)
from gitledger.topics.show.things import Thing, ThingKind, find_things
from gitledger.topics.source import AnyPath, question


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


_PLAIN_KINDS = {
    "feature": ask_about_feature,
    "release": ask_about_release,
    "function": ask_about_function,
    "range": ask_about_range,
}
"""The kinds that need neither the layer `lines` nor a remark."""
_WHOLE_PARTS = ("affected", "likely_affected")
"""The lists that `limit` never shortens, because a version that was cut off would look unaffected."""


class ShowQuestions(Questions):
    """The question `show`."""

    @question
    def show(self, thing: AnyPath, *, limit: int = 8, patch: bool = False) -> Explanation:
        """Explain one thing of any kind. `patch` adds a commit's diff.

        If the history is small, the layer `lines` is built first.
        """
        found, *others = find_things(self, str(thing))
        if patch and found.kind != "commit":
            raise QueryError(f"only a commit has a patch, and this is the {found.kind} {found.name}", "Name a commit.")
        facts, parts, remarks = self._explain(found)
        if patch:
            from gitledger.topics.show.patches import patch_of  # Slow to import.

            facts["patch"] = patch_of(self, found.key)
            remarks += ["The repository lacks what its patch needs."] * (facts["patch"] is None)
        if copy_count := sum(bool(row.get("copy_of")) for row in parts.get("commits", ())):
            are_copies = "is a copy of another" if copy_count == 1 else "are copies of others"
            remarks.insert(0, f"Of all its commits, {copy_count:,} {are_copies}. A fix counts once with its copies.")
        if found.then and found.then.is_inferred:
            remarks.insert(0, f"Only the end of the path is this repository's, so it was taken for {facts['path']}.")
        if others:
            remarks.insert(0, _other_matches(str(thing), found, others))
        if self.is_shallow():
            remarks.append("This is a shallow clone, so history is cut off.")
        return Explanation(
            kind=found.kind,
            name=found.name,
            facts=facts,
            parts={part: rows if part in _WHOLE_PARTS else rows[:limit] for part, rows in parts.items()},
            totals={part: len(rows) for part, rows in parts.items()},
            other_matches=[_spelling(other, found) for other in others],
            remarks=remarks,
        )

    def _explain(self, thing: Thing) -> tuple[Facts, Parts, list[str]]:
        if thing.kind == "lines":
            from gitledger.topics.show.lines import explain_lines  # Slow to import.

            facts, parts, remarks = explain_lines(self, thing)
            return facts, parts, remarks + (self._remarks_on_releases(facts["hash"], parts) if facts["hash"] else [])
        if thing.then:
            from gitledger.topics.show.past_files import explain_past_file  # Slow to import.

            return explain_past_file(self, thing.key, thing.then)
        return self._explain_at_head(thing.kind, thing.key)

    def _explain_at_head(self, kind: ThingKind, key: str) -> tuple[Facts, Parts, list[str]]:
        match kind:
            case "commit":
                return self._explain_commit(key)
            case "file" | "folder":
                has_lines = self._has_lines()
                remarks = [] if has_lines else [self._how_to_see("who wrote its lines")]
                return *ask_about_path(self.database, key, has_lines=has_lines), remarks
            case "entity":
                return self._explain_entity(key)
            case "person":
                has_lines = self._has_lines()
                return *ask_about_person(self.database, key, has_lines=has_lines), []
            case "advisory":
                has_lines = self._has_lines()
                facts, parts = ask_about_advisory(self.database, key)
                return facts, parts, self._add_releases_of_fixes(parts, has_lines=has_lines)
            case _:
                return *_PLAIN_KINDS[kind](self.database, key), []

    def _has_lines(self) -> bool:
        """Tell whether the layer `lines` is there, after building it if the history is small."""
        return self.has_lines(COMMITS_OF_A_SMALL_HISTORY)

    def _explain_entity(self, key: str) -> tuple[Facts, Parts, list[str]]:
        has_lines = self._has_lines()
        facts, parts = ask_about_entity(self.database, key, has_lines=has_lines)
        remarks = [] if has_lines else [self._how_to_see("the later fixes that suspect it")]
        if facts["state"] == "done" and not parts["commits"]:
            remarks.insert(0, "It is done, but of the commits that built it, none was found. So no release is known.")
        return facts, parts, remarks

    def _explain_commit(self, commit: str) -> tuple[Facts, Parts, list[str]]:
        """Explain a commit. If it mends a bug, add the versions that have that bug."""
        if not self._has_lines():
            facts, parts = ask_about_commit(self.database, commit, has_lines=False)
            unknown = "its suspects, the versions that have its bug and the later fixes that suspect it"
            return facts, parts, [self._how_to_see(unknown), *self._remarks_on_releases(commit, parts)]
        with self.database.on_second_connection(partial(ask_about_commit, key=commit, has_lines=True)) as asked:
            bugs = self._explain_bugs([commit]) if self._fixes_a_bug(commit) else {}
        facts, parts = asked.result()
        remarks = self._remarks_on_releases(commit, parts)
        if not bugs:
            return facts, parts, remarks
        versions, remark = bugs[commit]
        return facts, parts | versions, [*remarks, remark]

    def _fixes_a_bug(self, commit: str) -> bool:
        questions = ("show/commit.is_copy_of_a_fix", "show/commit.has_a_named_cause")
        return any(self.database.value(question, key=commit) for question in questions)

    def _remarks_on_releases(self, commit: str, parts: Parts) -> list[str]:
        """Return a remark on why a commit is in no release, if that is so and the repository has releases."""
        needs_no_remark = parts["releases"] or not self.database.value("lines.has_releases")
        return [] if needs_no_remark else [self.database.value("show/commit.why_unreleased", key=commit)]

    def _add_releases_of_fixes(self, parts: Parts, *, has_lines: bool) -> list[str]:
        """Add the releases and the affected versions of each of an advisory's fixes to `parts`, and return remarks."""
        if not (fixes := [row["hash"] for row in parts["fixes"]]):
            advice = " Its fix may be among the changes that the changelog's releases bring." * bool(
                parts["candidates"]
            )
            return [f"No fix names it, so the versions that it affects are not known.{advice}"]
        parts["candidates"] = []
        remarks = [] if has_lines else [self._how_to_see("the versions that have the bug")]
        bugs = self._explain_bugs(fixes) if has_lines else {}
        for fix in fixes:
            own = {"releases": self.database.records("show/commit.releases", key=fix)}
            remarks += [f"{fix[:7]}: {remark}" for remark in self._remarks_on_releases(fix, own)]
            if has_lines:
                own |= bugs[fix][0]
                remarks.append(f"{fix[:7]}: {bugs[fix][1]}")
            for name, rows in own.items():
                parts[name] = [*parts.get(name, ()), *({"hash": fix} | row for row in rows)]
        return remarks

    def _explain_bugs(self, fixes: list[str]) -> dict[str, tuple[Parts, str]]:
        from gitledger.topics.show.bugs import explain_bugs  # Slow to import.

        return explain_bugs(self, fixes)

    def _how_to_see(self, what: str) -> str:
        return f"To see {what}, {self.access.how_to_build('lines')}."


def _other_matches(name: str, thing: Thing, others: list[Thing]) -> str:
    spellings = ", ".join(_spelling(other, thing) for other in others[:5]) + ", …" * (len(others) > 5)
    return f"{name!r} is ambiguous, and this is the {thing.kind}. To see another, show {spellings}"


def _spelling(other: Thing, shown: Thing) -> str:
    """Return the `kind:name` with which the user can ask for another match."""
    is_namesake = (other.kind, other.name) == (shown.kind, shown.name)
    return f"{other.kind}:{other.long_name or (other.key if is_namesake else other.name)}"
