"""The data that goes into the page, and the limits on its size.

`page/data.js` describes each table. Wherever a limit cuts something, the page says so.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import read_blobs
from gitledger.git.text import decode_text
from gitledger.render.forge import Forge
from gitledger.topics.entities.parsing.summary import summarise
from gitledger.topics.lines.affected import find_affected_versions
from gitledger.topics.notes.questions import ReleaseQuestions
from gitledger.topics.notes.records import NoteEntry
from gitledger.topics.notes.text import is_in_doubt

if TYPE_CHECKING:
    from gitledger.store.database import Database, KeptRows

Table = dict[str, list[Any]]
"""Rows as the page gets them: one list for each column. That names each column only once, and compresses well."""

MOST_COMMITS_TO_BUILD_LINES = 10_000
MOST_FULL_HASHES = 20_000
MOST_NAMED_COMMITS = 90_000
MOST_NOTED_COMMITS = 15_000
MOST_EVENTS = 100_000
MOST_FIXES_WITH_VERSIONS = 1000
MOST_BYTES_OF_BODIES = 600_000
LONGEST_BODY = 2000
LONGEST_TEXT = 20_000
_BYTES_READ_FOR_A_SUMMARY = 8192
_FULL_DIGITS, _SHORT_DIGITS = 64, 12


def gather(ledger: ReleaseQuestions) -> dict[str, Any]:
    """Return the page's data, from an open ledger."""
    # This comes first, because building a layer opens a new connection.
    has_lines = ledger.has_lines(MOST_COMMITS_TO_BUILD_LINES)
    database, forge = ledger.database, ledger.forge()
    commits, people, fixes, releases = (
        database.keep(f"report/numbering.{name}") for name in ("commits", "people", "fixes", "releases")
    )
    commit_ids = {
        hash_: number for number, hash_ in enumerate(database.column("report/history.hashes", commits=commits))
    }
    history = _history_tables(database, commits, people, fixes, releases, len(commit_ids), has_lines=has_lines)
    with_notes = database.column("report/releases.with_notes", releases=releases, most_commits=MOST_NOTED_COMMITS)
    return {
        "head": database.value("report/history.head", commits=commits),
        "is_shallow": ledger.is_shallow(),
        "forge": forge and {"commit": forge.commit(""), "pull_request": forge.pull_request(""), "file": forge.file("")},
        **history,
        **_pull_request_tables(database, commits, people, len(commit_ids)),
        "releases": _commits_as_differences(_table(database, "releases.releases", commits=commits, releases=releases)),
        "unreleased": _commits_as_differences(_table(database, "releases.unreleased", commits=commits)),
        "bugs": _affected_versions(ledger, commits, fixes, commit_ids) if has_lines else None,
        **_notes_tables(ledger, with_notes, forge, commit_ids, database.column("report/history.names", people=people)),
        **_entity_tables(ledger, commits, releases),
    }


def _history_tables(
    database: Database,
    commits: KeptRows,
    people: KeptRows,
    fixes: KeptRows,
    releases: KeptRows,
    commit_count: int,
    *,
    has_lines: bool,
) -> dict[str, Table | None]:
    """Return the tables of commits, and of the people, features, fixes and files that they have."""
    is_small = commit_count <= MOST_FULL_HASHES
    features = database.keep("report/numbering.features")
    files = database.keep("report/numbering.files", commits=commits)
    suspects = (
        database.keep("report/numbering.suspects", fixes=fixes)
        if has_lines
        else database.keep("report/numbering.no_suspects")
    )
    commit_table = _table(
        database,
        "history.commits",
        commits=commits,
        people=people,
        features=features,
        releases=releases,
        digits=_FULL_DIGITS if is_small else _SHORT_DIGITS,
        first_named=commit_count - MOST_NAMED_COMMITS,
    )
    room = MOST_BYTES_OF_BODIES if is_small else MOST_BYTES_OF_BODIES // 3
    return {
        "commits": _times_as_differences(commit_table),
        "people": _table(database, "history.people", people=people),
        "features": _table(database, "history.features", features=features),
        "fixes": _table(database, "history.fixes", commits=commits, fixes=fixes),
        "problems": _table(database, "history.problems", commits=commits),
        "files": _commits_as_differences(_table(database, "history.files", files=files)),
        "blame": _table(database, "history.blame", commits=commits, files=files) if has_lines else None,
        "suspects": _table(database, "history.suspects", commits=commits, suspects=suspects) if has_lines else None,
        "bodies": _table(
            database, "history.bodies", commits=commits, fixes=fixes, suspects=suspects, longest=LONGEST_BODY, room=room
        ),
    }


def _pull_request_tables(
    database: Database, commits: KeptRows, people: KeptRows, commit_count: int
) -> dict[str, Table]:
    """Return the pull requests, and the commits that belong to each."""
    first_named = commit_count - MOST_NAMED_COMMITS
    requests = _table(database, "pull_requests.pull_requests", commits=commits, people=people, first_named=first_named)
    return {
        "pull_requests": _times_as_differences(requests),
        "pull_request_members": _commits_as_differences(_table(database, "pull_requests.members", commits=commits)),
    }


def _entity_tables(ledger: ReleaseQuestions, commits: KeptRows, releases: KeptRows) -> dict[str, Table | None]:
    """Return the tables of tasks and other entities. If history has none, the tables have no columns either."""
    database = ledger.database
    if not database.value("report/plans.has_entities"):  # Even with no rows, these views are slow to plan.
        names = ("entities", "summaries", "texts", "links", "stays", "state_periods", "flow", "events")
        return {name: {} for name in names}
    entities = database.keep("report/numbering.entities")
    periods = database.keep("report/numbering.state_periods", commits=commits, entities=entities)
    events = database.keep("report/numbering.events", commits=commits, entities=entities)
    texts = database.keep("report/numbering.texts", events=events)
    return {
        "entities": _table(
            database,
            "plans.entities",
            commits=commits,
            releases=releases,
            entities=entities,
            state_periods=periods,
            events=events,
            texts=texts,
        ),
        "summaries": _summaries(ledger, entities),
        "texts": _table(database, "plans.texts", texts=texts),
        "links": _table(database, "plans.links", entities=entities),
        "stays": _table(database, "plans.stays", entities=entities),
        "state_periods": _table(database, "plans.state_periods", state_periods=periods),
        "flow": _table(database, "plans.flow"),
        "events": _table(database, "plans.events", events=events, texts=texts, limit=MOST_EVENTS),
    }


def _table(database: Database, name: str, /, **parameters: KeptRows | int) -> Table:
    """Run a statement of `sql/report`, and return its rows as a table of the page."""
    result = database.stream(f"report/{name}", **parameters)
    return table_of(result.columns, result.rows)


def table_of(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    """Turn rows into columns."""
    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    return {name: _bounded(column) for name, column in zip(columns, values, strict=True)}


def _commits_as_differences(table: Table) -> Table:
    """Replace each rising list of commit numbers with the differences between them, which compress far better."""
    return table | {"commits": [[b - a for a, b in pairwise([0, *own])] for own in table["commits"]]}


def _times_as_differences(table: Table) -> Table:
    """Replace each known time with its difference from the known time before it, which has fewer digits."""
    differences = iter([b - a for a, b in pairwise([0, *(time for time in table["time"] if time is not None)])])
    return table | {"time": [None if time is None else next(differences) for time in table["time"]]}


def _summaries(ledger: ReleaseQuestions, entities: KeptRows) -> Table | None:
    """Return the opening paragraphs of each entity. Only git has them, so without the repository this is None."""
    documents = ledger.database.rows("report/plans.documents", entities=entities)
    blobs = {number: blob for number, blob in documents if blob}
    read = {}
    if blobs:
        try:
            with ledger.repository.temporary_sealed_git() as git:
                read = read_blobs(git, list(set(blobs.values())), _BYTES_READ_FOR_A_SUMMARY, sys.maxsize)
        except NotARepositoryError:
            return None
    texts = ((number, summarise(decode_text(read.get(blob, b"")))) for number, blob in sorted(blobs.items()))
    return table_of(("entity", "text"), [(number, text) for number, text in texts if text])


def _affected_versions(
    ledger: ReleaseQuestions, commits: KeptRows, fixes: KeptRows, commit_ids: dict[str, int]
) -> Table:
    """Return which versions have the bug, for the security fixes and the newest others."""
    chosen = ledger.database.column(
        "report/releases.fixes_with_versions", commits=commits, fixes=fixes, limit=MOST_FIXES_WITH_VERSIONS
    )
    rows = [
        (
            commit_ids[fix],
            bug.possible,
            bug.likely,
            [(each.is_likely, commit_ids[each.origin], each.evidence, each.line) for each in bug.beginnings],
            bug.summary,
        )
        for fix, bug in find_affected_versions(ledger, chosen).items()
    ]
    return table_of(("fix", "possible", "likely", "beginnings", "summary"), rows)


def _notes_tables(
    ledger: ReleaseQuestions, releases: list[str], forge: Forge | None, commit_ids: dict[str, int], people: list[str]
) -> dict[str, Table]:
    """Return the tables `notes` and `entries` for some releases. An entry that several of them have is stored once."""
    person_ids = {name: number for number, name in enumerate(people)}

    def row(entry: NoteEntry) -> tuple[Any, ...]:
        return (
            *(entry.section, entry.feature, entry.title, entry.pull_request),
            tuple(commit_ids[each] for each in entry.hashes),
            tuple((issue, forge and forge.issue(issue)) for issue in entry.issues),
            tuple(entry.tasks),
            tuple(person_ids[name] for name in entry.authors),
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
    notes = [
        (each.folder, [rows.setdefault(row(entry), len(rows)) for entry in each.entries])
        for each in ledger.notes_of_releases(releases)
    ]
    return {"notes": table_of(("folder", "entries"), notes), "entries": table_of(columns, rows)}


def _bounded(value: Any) -> Any:
    """Cut each text in a value that is longer than `LONGEST_TEXT`, and end it with a remark that says so."""
    if isinstance(value, list | tuple):
        return [each if type(each) is int else _bounded(each) for each in value]
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"{value[:LONGEST_TEXT]}… [cut: the whole has {len(value):,} characters]"
    return value
