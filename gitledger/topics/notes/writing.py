"""Writing the notes of some scopes. All that they need is asked for once, since the report wants hundreds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import evolve

from gitledger.topics.notes.change_finder import ChangeFinder
from gitledger.topics.notes.changes import Change, NotedCommit, gather_changes
from gitledger.topics.notes.entries import write_entries
from gitledger.topics.notes.formats.common import OwnEntry
from gitledger.topics.notes.fragments import SETTINGS_FILES, FileEdit, Fragment, FragmentReader
from gitledger.topics.notes.minimums import Minimums
from gitledger.topics.notes.own_lines import ChangelogItem, OwnLine, lines_of_changelogs, lines_of_fragments
from gitledger.topics.notes.project_files import ProjectFiles
from gitledger.topics.notes.records import Notes, Scope
from gitledger.topics.questions import Questions
from gitledger.topics.releases.manifests import MANIFEST_PATTERN, kind_of_manifest, short_name

_UNSHIPPED_ROLES = {"test", "example", "doc"}
_Row = TypeVar("_Row", FileEdit, ChangelogItem)


def write_notes_of(ledger: Questions, scopes: Sequence[Scope]) -> list[Notes]:
    """Return the notes of each scope."""
    with ProjectFiles(ledger) as files:
        writer = _Writer(ledger, scopes, files)
        return [writer.notes(scope) for scope in scopes]


class _Writer:
    """What the ledger and the project's files say about the commits of some scopes."""

    def __init__(self, ledger: Questions, scopes: Sequence[Scope], files: ProjectFiles) -> None:
        self._database = database = ledger.database
        hashes = list({each for scope in scopes for each in scope.all_hashes})
        with database.alongside("notes.features", hashes=hashes) as grouped:
            database.run("notes.relate")
            rows = database.records("notes.commits", hashes=hashes)
            self._ages = {row["hash"]: age for age, row in enumerate(rows)}
            self._earlier, self._is_cut_off = self._shipped_earlier(scopes), ledger.is_shallow()
            self._package_names, self._roles = self._packages(scopes, hashes)
            self._read_files(scopes, hashes, files)
        features = {commit: (feature, is_by_scope) for commit, feature, is_by_scope in grouped.result()}
        self._commits = {}
        for row in rows:
            feature, is_by_scope = features.get(row["hash"], (None, False))
            self._commits[row["hash"]] = NotedCommit(**row, feature=feature, is_grouped_by_scope=is_by_scope)

    def notes(self, scope: Scope) -> Notes:
        """Return the notes of one of the scopes."""
        hashes = sorted(scope.all_hashes, key=self._ages.__getitem__)
        edits = [edit for commit in hashes for edit in self._edits[commit]]
        fragments = self._fragments.fragments(self._formats[scope.series, scope.name], edits) if hashes else []
        naming, only_others = self._by_package(scope, fragments)
        own = naming.union(scope.hashes)
        raising = self._minimums.raised_by(own, scope.folder)
        commits = [self._as_seen_from(scope, each, naming, only_others, raising) for each in hashes]
        earlier, had_before = self._earlier[scope.series, scope.name]
        changes = gather_changes(commits, own - had_before)
        entries = write_entries(changes, self._own_lines(scope, hashes, changes, fragments), earlier)
        return Notes(
            title=scope.name or "Unreleased" + (f" in {scope.folder}/" if scope.folder else ""),
            date=scope.date,
            commit_count=len(scope.hashes),
            folder=scope.folder,
            entries=[evolve(entry, series=scope.series) for entry in entries],
            contributors=sorted({person for entry in entries for person in entry.authors}, key=str.casefold),
            task_paths={task["id"]: task["path"] for commit in commits for task in commit.tasks},
            is_cut_off=self._is_cut_off,
            left_out_count=scope.left_out_count,
        )

    def _own_lines(
        self, scope: Scope, hashes: Iterable[str], changes: Sequence[Change], fragments: Sequence[Fragment]
    ) -> list[OwnLine]:
        """Return what the project wrote about a scope's changes. A changelog made from fragments adds nothing."""
        finder = ChangeFinder(changes)
        lines = list(lines_of_fragments(finder, fragments, lambda entry: self._is_for(scope, entry)))
        settled = {finder.by_commit.get(each.added_by) for each in fragments}.union(*(each.changes for each in lines))
        collecting = {each.deleted_by for each in fragments}
        items = [item for commit in hashes if commit not in collecting for item in self._items[commit]]
        written = lines_of_changelogs(
            finder, [each for each in items if _is_its_changelog(scope, each.path)], scope.version
        )
        return lines + [line for line in written if settled.isdisjoint(line.changes)]

    def _read_files(self, scopes: Sequence[Scope], hashes: list[str], files: ProjectFiles) -> None:
        """Find each scope's tools, and then the edits to their fragments, to manifests and to changelogs."""
        wanted = [f"{folder}/{name}".lstrip("/") for folder in {"", *_folders(scopes)} for name in SETTINGS_FILES]
        known = set(self._database.column("notes.known_files", paths=wanted, manifest_pattern=MANIFEST_PATTERN))
        self._fragments = FragmentReader(files, known)
        self._formats = {
            (scope.series, scope.name): self._fragments.formats_at(
                max(scope.all_hashes, key=self._ages.__getitem__), scope.folder
            )
            for scope in scopes
            if scope.all_hashes
        }
        folders = {folder for formats in self._formats.values() for each in formats.tools for folder in each.folders}
        pattern = f"(?i)(^|/)({'|'.join(map(re.escape, sorted(folders)))})/[^/]+$"
        self._edits = _by_commit(self._find_edits(hashes, pattern))
        root_manifests = (path for path in known if "/" not in path and kind_of_manifest(path))
        self._minimums = Minimums(files, self._find_edits(hashes, MANIFEST_PATTERN), root_manifests)
        self._items = _by_commit(map(ChangelogItem._make, self._database.rows("notes.changelog_items", hashes=hashes)))

    def _find_edits(self, hashes: list[str], pattern: str) -> list[FileEdit]:
        edits = map(FileEdit._make, self._database.rows("notes.edits", hashes=hashes, pattern=pattern))
        return sorted(edits, key=lambda edit: self._ages[edit.hash])

    def _is_for(self, scope: Scope, entry: OwnEntry) -> bool:
        """Tell whether an entry counts for a scope. A changeset counts for the packages that it names."""
        own = self._package_names.get(scope.series)
        if not entry.package or not own:
            return True
        name = short_name(entry.package)
        return name in own or not (scope.folder or any(name in others for others in self._package_names.values()))

    def _by_package(self, scope: Scope, fragments: Iterable[Fragment]) -> tuple[set[str], set[str]]:
        """Return the commits whose changesets name a scope's package, and those whose changesets name only others."""
        naming, others = set[str](), set[str]()
        for fragment in fragments if self._package_names.get(scope.series) else ():
            for entry in (each for each in fragment.entries if each.package):
                (naming if self._is_for(scope, entry) else others).add(fragment.added_by)
        return naming, others - naming

    def _as_seen_from(
        self, scope: Scope, hash: str, naming: Collection[str], only_others: Collection[str], raising: Collection[str]
    ) -> NotedCommit:
        """Return a commit as one package sees it."""
        commit = evolve(self._commits[hash], raises_a_minimum=True) if hash in raising else self._commits[hash]
        # There are no roles if the package was somewhere else at the time, or the commit changes what it depends on.
        if hash in naming or (roles := self._roles.get((hash, scope.folder))) is None:
            return commit
        if hash in only_others or (commit.touches_source and _UNSHIPPED_ROLES.issuperset(roles)):
            return evolve(commit, is_breaking=False, touches_source="source" in roles, is_about_others=True)
        return commit

    def _packages(
        self, scopes: Sequence[Scope], hashes: list[str]
    ) -> tuple[Mapping[str | None, set[str]], Mapping[tuple[str, str | None], list[str]]]:
        """Return the packages that each series has declared, and by hash and folder, the roles of the changed files."""
        names = {series: set(map(short_name, own)) for series, own in self._database.rows("notes.package_names")}
        if not (folders := _folders(scopes)):
            return names, {}
        rows = self._database.rows("notes.roles_in_folders", hashes=hashes, folders=folders)
        return names, {(commit, folder): own for commit, folder, own in rows}

    def _shipped_earlier(
        self, scopes: Sequence[Scope]
    ) -> Mapping[tuple[str | None, str], tuple[dict[str, str], set[str]]]:
        """Return, by a scope's series and name, the release that first shipped each commit or a copy of it.

        With that come those of the commits that are no news at all, since the scope's own line has shipped a copy.
        """
        rows = self._database.rows(
            "notes.shipped_earlier",
            series=[scope.series for scope in scopes],
            names=[scope.name for scope in scopes],
            hashes=[" ".join(scope.hashes) for scope in scopes],
        )
        found = defaultdict[tuple[str | None, str], tuple[dict[str, str], set[str]]](lambda: ({}, set()))
        for series, name, commit, release, was_had_before in rows:
            found[series, name][0][commit] = release
            found[series, name][1].update([commit] * was_had_before)
        return found


def _is_its_changelog(scope: Scope, path: str) -> bool:
    """Tell whether a changelog lies in a package's folder, or at the root or in its docs."""
    return not scope.folder or path.startswith((f"{scope.folder}/", "doc/", "docs/")) or "/" not in path


def _folders(scopes: Iterable[Scope]) -> list[str]:
    return list({scope.folder for scope in scopes if scope.folder})


def _by_commit(rows: Iterable[_Row]) -> defaultdict[str, list[_Row]]:
    found = defaultdict[str, list[_Row]](list)
    for row in rows:
        found[row.hash].append(row)
    return found
