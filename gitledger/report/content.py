"""What the page holds, and how much of it. `page/data.js` describes each table, and the page says each cut in place."""

import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import read_blobs
from gitledger.git.text import decode_text
from gitledger.render.forge import Forge
from gitledger.topics.entities.parsing.summary import summarise
from gitledger.topics.lines.affected import find_affected_versions
from gitledger.topics.notes.questions import ReleaseQuestions
from gitledger.topics.notes.records import NoteEntry
from gitledger.topics.notes.text import is_in_doubt

Table = dict[str, list[Any]]
"""Rows as the page gets them: a list for each column, which spares the names and packs well."""

MOST_COMMITS_TO_BUILD_LINES = 10_000
MOST_FULL_HASHES = 20_000
MOST_NAMED_COMMITS = 90_000
MOST_NOTED_COMMITS = 15_000
MOST_EVENTS = 100_000
MOST_FIXES_WITH_VERSIONS = 1000
MOST_BYTES_OF_BODIES = 600_000
LONGEST_BODY = 2000
LONGEST_TEXT = 20_000
_BYTES_OF_AN_OPENING = 1 << 13
_FULL_DIGITS, _SHORT_DIGITS = 64, 12


def gather(ledger: ReleaseQuestions) -> dict[str, Any]:
    """Return the page's data, from an open ledger."""
    # This comes first, because building a layer opens a new connection.
    has_lines = ledger.has_lines(MOST_COMMITS_TO_BUILD_LINES)
    database, forge = ledger.database, ledger.forge()
    database.run("report/numbering.create")
    if has_lines:
        database.run("report/history.find_suspects")
    commit_count = database.value("report/history.commit_count")
    commit_ids = {commit: place for place, commit in enumerate(database.column("report/releases.hashes"))}
    is_small = commit_count <= MOST_FULL_HASHES
    first_named = commit_count - MOST_NAMED_COMMITS

    def table(name: str, **parameters: int) -> Table:
        result = database.stream(f"report/{name}", **parameters)
        return table_of(result.columns, result.rows)

    return {
        "head": database.value("report/history.head"),
        "is_shallow": ledger.is_shallow(),
        "forge": forge and {"commit": forge.commit(""), "pull_request": forge.pull_request(""), "file": forge.file("")},
        "commits": _times_as_differences(
            table("history.commits", digits=_FULL_DIGITS if is_small else _SHORT_DIGITS, first_named=first_named)
        ),
        "pull_requests": _times_as_differences(table("pull_requests.pull_requests", first_named=first_named)),
        "pull_request_members": _in_steps(table("pull_requests.members")),
        **{name: table(f"history.{name}") for name in ("people", "features", "fixes", "problems")},
        "files": _in_steps(table("history.files")),
        **{name: table(f"history.{name}") if has_lines else None for name in ("blame", "suspects")},
        "bodies": table("history.bodies", longest=LONGEST_BODY, room=MOST_BYTES_OF_BODIES // (1 if is_small else 3)),
        **{name: _in_steps(table(f"releases.{name}")) for name in ("releases", "unreleased")},
        "bugs": _bugs(ledger, commit_ids) if has_lines else None,
        **_notes_tables(ledger, forge, commit_ids),
        **{name: table(f"plans.{name}") for name in ("entities", "texts", "links", "stays", "state_periods", "flow")},
        "summaries": _summaries(ledger),
        "events": table("plans.events", limit=MOST_EVENTS),
    }


def table_of(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    """Turn rows into columns."""
    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    return {name: _bounded(column) for name, column in zip(columns, values, strict=True)}


def _in_steps(table: Table) -> Table:
    """Give each rising list of commits as the steps between them, which pack far better."""
    return table | {"commits": [[b - a for a, b in pairwise([0, *own])] for own in table["commits"]]}


def _times_as_differences(table: Table) -> Table:
    """Replace each known time with its difference from the known time before it, which has fewer digits."""
    differences = iter([b - a for a, b in pairwise([0, *(time for time in table["time"] if time is not None)])])
    return table | {"time": [None if time is None else next(differences) for time in table["time"]]}


def _summaries(ledger: ReleaseQuestions) -> Table | None:
    """Return the opening paragraphs of each entity. Only git has them, so without the repository this is None."""
    blobs = {number: blob for number, blob in ledger.database.rows("report/plans.documents") if blob}
    read = {}
    if blobs:
        try:
            with ledger.repository.sealed_briefly() as git:
                read = read_blobs(git, list(set(blobs.values())), _BYTES_OF_AN_OPENING, sys.maxsize)
        except NotARepositoryError:
            return None
    texts = ((number, summarise(decode_text(read.get(blob, b"")))) for number, blob in sorted(blobs.items()))
    return table_of(("entity", "text"), [(number, text) for number, text in texts if text])


def _bugs(ledger: ReleaseQuestions, commit_ids: dict[str, int]) -> Table:
    """Return which versions have the bugs of the fixes that matter most."""
    fixes = ledger.database.column("report/releases.fixes_with_versions", limit=MOST_FIXES_WITH_VERSIONS)
    rows = [
        (
            commit_ids[fix],
            bug.possible,
            bug.likely,
            [(each.is_likely, commit_ids[each.origin], each.evidence, each.line) for each in bug.beginnings],
            bug.summary,
        )
        for fix, bug in find_affected_versions(ledger, fixes).items()
    ]
    return table_of(("fix", "possible", "likely", "beginnings", "summary"), rows)


def _notes_tables(ledger: ReleaseQuestions, forge: Forge | None, commit_ids: dict[str, int]) -> dict[str, Table]:
    """Return the tables `notes` and `entries`. A line that several releases have is stored once."""
    people = {name: place for place, name in enumerate(ledger.database.column("report/history.people"))}

    def row(entry: NoteEntry) -> tuple[Any, ...]:
        return (
            *(entry.section, entry.feature, entry.title, entry.pull_request),
            tuple(commit_ids[each] for each in entry.hashes),
            tuple((issue, forge and forge.issue(issue)) for issue in entry.issues),
            tuple(entry.tasks),
            tuple(people[name] for name in entry.authors),
            entry.shipped_in,
            tuple(entry.advisories),
            entry.raised_minimum,
            int(is_in_doubt(entry)),
            int(bool(entry.fixes)),
        )

    columns = (
        *("section", "feature", "title", "pull_request"),
        *("commits", "issues", "tasks", "authors", "shipped_in", "advisories"),
        *("raised_minimum", "is_in_doubt", "holds_a_fix"),
    )
    rows: dict[tuple[Any, ...], int] = {}
    names = ledger.database.column("report/releases.noted", most_commits=MOST_NOTED_COMMITS)
    notes = [
        (each.folder, [rows.setdefault(row(entry), len(rows)) for entry in each.entries])
        for each in ledger.notes_of_releases(names)
    ]
    return {"notes": table_of(("folder", "entries"), notes), "entries": table_of(columns, rows)}


def _bounded(value: Any) -> Any:
    """Cut the texts that would swell the page, and say so in them."""
    if isinstance(value, list | tuple):
        return [each if type(each) is int else _bounded(each) for each in value]
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"{value[:LONGEST_TEXT]}… [cut: the whole has {len(value):,} characters]"
    return value
