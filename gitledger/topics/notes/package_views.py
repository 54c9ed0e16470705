"""Decides what each commit means to each package, in a repository that releases several."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve

from gitledger.store.database import Database
from gitledger.topics.notes.contributions import NotedCommit
from gitledger.topics.notes.formats.common import WrittenEntry
from gitledger.topics.notes.fragments import Fragment
from gitledger.topics.notes.records import Scope
from gitledger.topics.releases.manifests import normalised_name

_UNSHIPPED_ROLES = {"test", "example", "doc"}


class PackageFacts:
    """The package names of each series, and the roles of the files that each commit changes in each folder."""

    def __init__(self, database: Database, scopes: Sequence[Scope], hashes: list[str]) -> None:
        self.names = {series: set(map(normalised_name, own)) for series, own in database.rows("notes.package_names")}
        self.all_names = set[str]().union(*self.names.values())
        folders = list({scope.folder for scope in scopes if scope.folder})
        rows = database.rows("notes.roles_in_folders", hashes=hashes, folders=folders) if folders else []
        self.roles: dict[tuple[str, str | None], list[str]] = {(commit, folder): own for commit, folder, own in rows}


class PackageView:
    """The commits as one scope's package sees them. `minimums` has the commits that raise its minimum versions."""

    def __init__(
        self, packages: PackageFacts, scope: Scope, fragments: Iterable[Fragment], minimums: Mapping[str, str]
    ) -> None:
        self._packages, self._folder, self._minimums = packages, scope.folder, minimums
        self._names = packages.names.get(scope.series, set())
        changesets = [(each.added_by, entry) for each in fragments for entry in each.entries if entry.package]
        self._concerning = {commit for commit, entry in changesets if self._names and self.is_for_it(entry)}
        self._concerning.update(minimums)
        self._naming_others = {commit for commit, entry in changesets if not self.is_for_it(entry)}
        self.own_hashes = self._concerning.union(scope.hashes)
        """The commits that change the package, name it in a changeset, or raise a minimum that it inherits."""

    def is_for_it(self, entry: WrittenEntry) -> bool:
        """Tell whether an entry counts here. A changeset is for the packages that it names, or else for the root."""
        if not entry.package or not self._names:
            return True
        name = normalised_name(entry.package)
        return name in self._names or not (self._folder or name in self._packages.all_names)

    def as_seen(self, commit: NotedCommit) -> NotedCommit:
        """Return a commit with what it means to this package."""
        if commit.hash in self._concerning:
            return evolve(commit, raised_minimum=self._minimums.get(commit.hash))
        # There are no roles if the package was somewhere else at the time, or the commit changes what it depends on.
        if (roles := self._packages.roles.get((commit.hash, self._folder))) is None:
            return commit
        if commit.hash in self._naming_others or (commit.touches_source and _UNSHIPPED_ROLES.issuperset(roles)):
            return evolve(commit, is_breaking=False, touches_source="source" in roles, is_about_others=True)
        return commit
