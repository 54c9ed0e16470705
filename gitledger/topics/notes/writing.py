"""Writes the notes of many scopes at once. Each query runs only once, because the report asks for hundreds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from gitledger.store.database import Database, KeptRows
from gitledger.topics.notes.contributions import NotedCommit, gather_contributions
from gitledger.topics.notes.entries import write_entries
from gitledger.topics.notes.note_tools import NoteToolFinder
from gitledger.topics.notes.package_views import PackageFacts, PackageView
from gitledger.topics.notes.project_files import ProjectFiles
from gitledger.topics.notes.records import Notes, Scope
from gitledger.topics.questions import Questions


class _Shipped(NamedTuple):
    """The commits of a scope that a lower release has already shipped, either themselves or as copies."""

    releases: dict[str, str]
    """The first such release, by hash."""
    on_own_line: set[str]
    """The commits that the previous release of the same line already has. The notes leave them out."""


def write_notes_of(ledger: Questions, scopes: Sequence[Scope]) -> list[Notes]:
    """Return the notes of each scope."""
    database, hashes = ledger.database, list({each for scope in scopes for each in scope.all_hashes})
    with ProjectFiles(ledger) as files:
        with database.rows_in_parallel("notes.features", hashes=hashes) as grouped:
            reverts = database.keep("notes.reverts")
            rows = database.records("notes.commits", hashes=hashes, reverts=reverts)
            ages = {row["hash"]: age for age, row in enumerate(rows)}
            scopes = [scope.oldest_first(ages) for scope in scopes]
            shipped, is_cut_off = _shipped_earlier(database, scopes, reverts), ledger.is_shallow()
            packages = PackageFacts(database, scopes, hashes)
            tools = NoteToolFinder(
                database, files, scopes, hashes, {row["hash"] for row in rows if row["category"] == "release"}
            )
        features = {commit: (feature, is_by_scope) for commit, feature, is_by_scope in grouped.result()}
        commits = {}
        for row in rows:
            feature, is_by_scope = features.get(row["hash"], (None, False))
            commits[row["hash"]] = NotedCommit(**row, feature=feature, is_grouped_by_scope=is_by_scope)
        return [
            _notes_of(scope, commits, shipped[scope.series, scope.name], packages, tools, is_cut_off=is_cut_off)
            for scope in scopes
        ]


def _notes_of(
    scope: Scope,
    commits: Mapping[str, NotedCommit],
    shipped: _Shipped,
    packages: PackageFacts,
    tools: NoteToolFinder,
    *,
    is_cut_off: bool,
) -> Notes:
    fragments, minimums = tools.fragments(scope), tools.raised_minimums(scope)
    view = PackageView(packages, scope, fragments, minimums.by_commit)
    seen = [view.as_seen(commits[each]) for each in scope.all_hashes]
    contributions = gather_contributions(seen, view.own_hashes - shipped.on_own_line)
    lines = tools.lines(scope, contributions, fragments, view.is_for_it, shipped.releases)
    entries = write_entries(contributions, lines, shipped.releases)
    return Notes(
        title=scope.name or "Unreleased" + (f" in {scope.folder}/" if scope.folder else ""),
        date=scope.date,
        commit_count=len(scope.hashes),
        folder=scope.folder,
        entries=[evolve(entry, series=scope.series) for entry in entries],
        contributors=sorted({person for entry in entries for person in entry.authors}, key=str.casefold),
        task_paths={task["id"]: task["path"] for commit in seen for task in commit.tasks},
        is_cut_off=is_cut_off,
        left_out_count=scope.left_out_count,
        unreadable_manifests=sorted(minimums.unreadable_manifests),
    )


def _shipped_earlier(
    database: Database, scopes: Sequence[Scope], reverts: KeptRows
) -> Mapping[tuple[str | None, str], _Shipped]:
    """Return what was shipped before each scope, by its series and name."""
    rows = database.rows(
        "notes.shipped_earlier",
        series=[scope.series for scope in scopes],
        names=[scope.name for scope in scopes],
        hashes=[" ".join(scope.hashes) for scope in scopes],
        reverts=reverts,
    )
    found = defaultdict[tuple[str | None, str], _Shipped](lambda: _Shipped({}, set()))
    for series, name, commit, release, is_on_own_line in rows:
        found[series, name].releases[commit] = release
        if is_on_own_line:
            found[series, name].on_own_line.add(commit)
    return found
