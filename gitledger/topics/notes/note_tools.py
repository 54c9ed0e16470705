"""Collects what a project has declared itself about its releases: in fragments, changelogs and manifests."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

from gitledger.store.database import Database
from gitledger.topics.notes.contribution_finder import ContributionFinder
from gitledger.topics.notes.contributions import Contribution
from gitledger.topics.notes.formats.common import WrittenEntry
from gitledger.topics.notes.fragments import SETTINGS_FILES, BlobChange, Fragment, FragmentReader
from gitledger.topics.notes.minimums import Minimums, RaisedMinimums
from gitledger.topics.notes.project_files import ProjectFiles
from gitledger.topics.notes.records import Scope
from gitledger.topics.notes.written_lines import ChangelogItem, ChangelogLines, WrittenLine, lines_of_fragments
from gitledger.topics.releases.manifests import MANIFEST_PATTERN, kind_of_manifest

_START_OF_AN_ITEM = 70
_NUMBERS = re.compile(r"\d{1,18}(?:\.\d{1,18})*")
_Row = TypeVar("_Row", BlobChange, ChangelogItem)


class NoteToolFinder:
    """Finds the note tools that each scope uses, and reads the edits to their files.

    Each scope must have its commits oldest first. `hashes` are the commits of all scopes, and `releasing` are the
    release commits among them.
    """

    def __init__(
        self,
        database: Database,
        files: ProjectFiles,
        scopes: Sequence[Scope],
        hashes: list[str],
        releasing: Container[str],
    ) -> None:
        def edits_to(pattern: str) -> list[BlobChange]:
            return list(map(BlobChange._make, database.rows("notes.edits", hashes=hashes, pattern=pattern)))

        self._database, self._files, self._releasing = database, files, releasing
        places = {"", *(f"{scope.folder}/" for scope in scopes if scope.folder)}
        settings = [place + name for place in places for name in SETTINGS_FILES]
        known = set(database.column("notes.known_files", paths=settings, manifest_pattern=MANIFEST_PATTERN))
        self._reader = FragmentReader(files, known)
        self._formats = {
            (scope.series, scope.name): self._reader.formats_at(scope.all_hashes[-1], scope.folder)
            for scope in scopes
            if scope.all_hashes
        }
        folders = {folder for formats in self._formats.values() for tool in formats.tools for folder in tool.folders}
        self._edits = _by_commit(edits_to(f"(?i)(^|/)({'|'.join(map(re.escape, sorted(folders)))})/[^/]+$"))
        self._items = _by_commit(map(ChangelogItem._make, database.rows("notes.changelog_items", hashes=hashes)))
        root_manifests = (path for path in known if "/" not in path and kind_of_manifest(path))
        self._minimums = Minimums(files, edits_to(MANIFEST_PATTERN), root_manifests)

    def raised_minimums(self, scope: Scope) -> RaisedMinimums:
        """Return the minimum versions that a scope's commits raise for its package."""
        own = set(scope.hashes)
        hashes = [each for each in scope.all_hashes if scope.folder or each in own]
        return self._minimums.raised_by(hashes, scope.folder)

    def fragments(self, scope: Scope) -> list[Fragment]:
        """Return the fragments that a scope adds, except those that it deletes again without publishing them."""
        edits = [edit for commit in scope.all_hashes for edit in self._edits[commit]]
        added = self._reader.fragments(self._formats[scope.series, scope.name], edits) if edits else []
        return [each for each in added if (by := each.deleted_by) is None or by in self._releasing or self._items[by]]

    def lines(
        self,
        scope: Scope,
        contributions: Sequence[Contribution],
        fragments: Sequence[Fragment],
        is_wanted: Callable[[WrittenEntry], bool],
        shipped_earlier: Container[str],
    ) -> list[WrittenLine]:
        """Return the lines that the project wrote about a scope. Changelog items made from fragments are skipped."""
        finder = ContributionFinder(contributions)
        lines = list(lines_of_fragments(finder, fragments, is_wanted))
        collecting = {each.deleted_by for each in fragments}
        items = [
            item
            for commit in scope.all_hashes
            if commit not in collecting and not (fragments and commit in self._releasing)
            for item in self._items[commit]
            if _is_its_changelog(scope, item.path)
        ]
        if not items:
            return lines
        covered = {finder.by_commit.get(each.added_by) for each in fragments}.union(
            *(each.contributions for each in lines)
        )
        changelogs = ChangelogLines(finder, self._present_in(scope.all_hashes[-1]), self._older_than(scope))
        return lines + [
            line for line in changelogs.of(items, shipped_earlier) if covered.isdisjoint(line.contributions)
        ]

    def _present_in(self, commit: str) -> Callable[[ChangelogItem], bool | None]:
        """Return a test for whether a commit's changelog still has an item. It gives None if git lacks the file."""

        @cache
        def words_of(path: str) -> str:
            return " ".join((self._files.text(f"{commit}:{path}") or "").split())

        # The ledger has an item only when its first line changes, so the rest may have been edited since.
        return cache(lambda item: item.text[:_START_OF_AN_ITEM] in words if (words := words_of(item.path)) else None)

    def _older_than(self, scope: Scope) -> Callable[[ChangelogItem], bool]:
        """Return a test for whether an item is under the heading of a version from before the scope."""
        inside, own = set(scope.all_hashes), _numbers_of(scope.version)
        outside = (
            _numbers_of(version)
            for series, version, commit in self._final_versions
            if scope.series in (None, series) and commit not in inside
        )
        last = max((numbers for numbers in outside if not own or numbers < own), default=())
        return lambda item: () < _numbers_of(item.version) <= last

    @cached_property
    def _final_versions(self) -> list[Any]:
        return self._database.rows("notes.final_versions")


@cache
def _numbers_of(version: str | None) -> tuple[int, ...]:
    """Return the numbers of a version, padded with zeros to at least three."""
    numbers = tuple(map(int, found[0].split("."))) if (found := _NUMBERS.match(version or "")) else ()
    return numbers and numbers + (0,) * (3 - len(numbers))


def _is_its_changelog(scope: Scope, path: str) -> bool:
    """Tell whether a changelog lies in a package's folder, or at the root or in its docs."""
    return not scope.folder or path.startswith((f"{scope.folder}/", "doc/", "docs/")) or "/" not in path


def _by_commit(rows: Iterable[_Row]) -> defaultdict[str, list[_Row]]:
    found = defaultdict[str, list[_Row]](list)
    for row in rows:
        found[row.hash].append(row)
    return found
