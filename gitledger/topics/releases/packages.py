"""Which folders and commits each release ships, in a repository that has several packages.

A release ships its own folder, and the folders of the packages that it depends on and that are never tagged. It leaves
out any package inside those folders that has releases of its own:

    shop/         shop-v1.2.0 ships this
    shop/macros/  but not this, which macros-v0.3.0 ships
    core/         and this, since `shop` depends on it and it has no tags

There is one exception. The root of a workspace, which is not a package itself, can release its members together, even
though they have tags of their own at another time. That is so before their tags continue its version numbers, as when
`v5.90.2` is followed by `@shop/cart@5.90.3`. It is also so after the root's tags continue theirs.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from gitledger.topics.releases.runs import Runs, contains, difference, runs_of, union, within
from gitledger.topics.releases.series import Release, Series, highest, major_version

_ROOT = ""

ShippedFolders = Mapping[str, bool]
"""Folders, each with whether it is shipped. For a file, the innermost of these folders that contains it decides."""


class ManifestHistory(NamedTuple):
    """The commits at which a folder gained and lost its manifests, by their numbers."""

    added_in: Sequence[int]
    """The commits that added a manifest to the folder."""
    deleted_in: int | None
    """The commit that deleted the folder's last manifest. None if the folder still has one."""


class Packages:
    """The folders of all series, and the commits that change those folders.

    Call `set_manifest_histories` and `add_changes` before asking what a release ships, unless `folders` is empty.
    """

    def __init__(self, series: Series, histories: Mapping[str, Runs]) -> None:
        self._series, self._histories = series, histories
        self._folders = {
            name: folders for name, own in series.items() if (folders := {each.folder for each in own if each.folder})
        }
        """Every folder that each series has had."""
        self._roots = [name for name, own in series.items() if not highest(own).folder]
        self._tagged_folders = set[str]().union(*self._folders.values(), [_ROOT] * bool(self._roots))
        self._manifest_histories: dict[str, ManifestHistory] = {}
        self._commits_by_folder = defaultdict[str, list[int]](list)
        self._enclosing_folders: dict[int, list[list[str]]] = {}
        self._packages_in = cache(self._find_packages_in)

    def folders(self) -> list[str]:
        """Return the folders of all tagged packages and of the packages that they depend on, without the root."""
        needed = (each.needs for own in self._series.values() for each in own)
        return sorted(self._tagged_folders.union(*needed) - {_ROOT})

    def set_manifest_histories(self, manifest_histories: Mapping[str, ManifestHistory]) -> None:
        """Record when each folder had a manifest.

        If a folder was still released after its manifest was deleted, it evidently needs none. Its history is dropped,
        so that it always counts as a package.
        """
        self._manifest_histories = dict(manifest_histories)
        for release in chain(*self._series.values()):
            if release.folder in self._manifest_histories and self._has_lost_manifest(release, release.folder):
                del self._manifest_histories[release.folder]

    def add_changes(self, changes: Iterable[tuple[int, list[list[str]]]]) -> None:
        """Record the commits that change any of `folders`, which must come in the order of their numbers.

        Each commit comes with a list for each changed file: the package folders that contain the file, outermost first.
        """
        for number, folders_of_files in changes:
            self._enclosing_folders[number] = folders_of_files
            for folder in set().union(*folders_of_files):
                self._commits_by_folder[folder].append(number)

    def package_range(self, series: str, release: Release, predecessor: Release | None, commit_range: Runs) -> Runs:
        """Return the commits of a release's range that change a file which the release ships."""
        folder, former = release.folder or _ROOT, predecessor and (predecessor.folder or _ROOT)
        own = self._shipped_changes(series, release, {folder, former or folder}, commit_range)
        # If the package has just moved out of the root, the root's commits before the move are its own too.
        if former == _ROOT != folder and own:
            before = difference(commit_range, [(own[0][0], commit_range[-1][1])])
            return union(own, self._shipped_changes(series, release, {_ROOT}, before))
        return own

    def folders_now(self, series: str) -> ShippedFolders:
        """Return the folders that the next release of a series would ship, including its package's former folders."""
        last = highest(self._series[series])
        folders = self._folders[series] if last.folder else {_ROOT}
        if self.has_ended(series):
            return self._shipped_folders(series, last, folders)
        own = folders.union(set(last.needs) - self._tagged_folders)
        left_out = (
            folder
            for other, folder in self._packages_in(frozenset(own))
            if other != series
            and not self.has_ended(other)
            and (folder not in self._manifest_histories or self._manifest_histories[folder].deleted_in is None)
        )
        return dict.fromkeys(left_out, False) | dict.fromkeys(own, True)

    def has_ended(self, series: str) -> bool:
        """Tell whether other series have replaced this one. This does not check whether HEAD still has its package."""
        if series not in self._roots:
            return series in self._taken_over
        if series != self._living_root:
            return True
        return len(self._successors(series, highest(self._series[series]))) > 1

    def _shipped_folders(self, series: str, release: Release, folders: set[str]) -> ShippedFolders:
        """Return what a release ships, given the folders of its own package."""
        own = folders.union(set(release.needs) - self._tagged_folders)
        together = self._successors(series, release) | (self._taken_over if series == self._living_root else set())
        left_out = (
            folder
            for other, folder in self._packages_in(frozenset(own))
            if other != series and other not in together and self._had_become_a_package(release, folder)
        )
        return dict.fromkeys(left_out, False) | dict.fromkeys(own, True)

    def _shipped_changes(self, series: str, release: Release, folders: set[str], commit_range: Runs) -> Runs:
        """Return the commits in a range that change a shipped file, given the folders of the release's own package."""
        contents = self._shipped_folders(series, release, folders)
        # A nested package whose manifest was deleted is left out only until that commit. Then it is an ordinary folder.
        left_out = (folder for folder in contents if not contents[folder] and folder in self._manifest_histories)
        ends = {
            folder: self._manifest_histories[folder].deleted_in
            for folder in left_out
            if self._has_lost_manifest(release, folder)
        }

        def is_shipped(number: int, enclosing: list[str]) -> bool:
            around = (each for each in reversed(enclosing) if each in contents and number <= (ends.get(each) or number))
            return contents.get(next(around, _ROOT), False)

        def changing(*, is_own: bool) -> set[int]:
            folders = (folder for folder in contents if contents[folder] == is_own)
            return set().union(*(within(commit_range, self._commits_by_folder[folder]) for folder in folders))

        others = {
            number
            for number in changing(is_own=False)
            if not any(is_shipped(number, enclosing) for enclosing in self._enclosing_folders[number])
        }
        return difference(commit_range if _ROOT in contents else runs_of(changing(is_own=True)), runs_of(others))

    def _find_packages_in(self, folders: frozenset[str]) -> list[tuple[str, str]]:
        """Return a pair (series, folder) for each package that has ever been inside one of these folders."""
        starts = tuple(f"{folder}/".lstrip("/") for folder in folders)
        return [(name, folder) for name, own in self._folders.items() for folder in own if folder.startswith(starts)]

    def _had_become_a_package(self, release: Release, folder: str) -> bool:
        """Tell whether a folder had gained its manifest before a release. True for a package that never has one."""
        if folder not in self._manifest_histories:
            return True
        return any(contains(self._histories[release.hash], each) for each in self._manifest_histories[folder].added_in)

    def _has_lost_manifest(self, release: Release, folder: str) -> bool:
        """Tell whether a release contains the commit that deleted a folder's last manifest."""
        deleted_in = self._manifest_histories[folder].deleted_in
        return deleted_in is not None and contains(self._histories[release.hash], deleted_in)

    @cached_property
    def _living_root(self) -> str | None:
        """The one series at the root that is still being released.

        Series are compared by the date of their second-latest release, because a single tag may be a stray one.
        """

        def recency(name: str) -> tuple[bool, list[int], str]:
            times = [each.time for each in self._series[name][-2:]]
            return len(times) > 1, times, name

        return max(self._roots, key=recency, default=None)

    @cached_property
    def _taken_over(self) -> set[str]:
        """The series of packages that the root now releases together. It takes at least two to count."""
        if self._living_root is None or not self._is_workspace_root(self._living_root):
            return set()
        first = self._series[self._living_root][0]
        packages = self._folders.keys() - {self._living_root}
        ended = {name for name in packages if self._continues_numbering(first, self._series[name][-1])}
        return ended if len(ended) > 1 else set()

    def _successors(self, series: str, release: Release) -> set[str]:
        """Return the series of packages whose first tags continue the numbering of a release at the root.

        That release is taken to have shipped those packages.
        """
        if release.folder or not self._is_workspace_root(series):
            return set()
        return {
            name
            for name in self._folders
            if name != series and self._continues_numbering(self._series[name][0], release)
        }

    def _is_workspace_root(self, series: str) -> bool:
        """Tell whether a series is at the root, and the root is not itself a package that can be published."""
        last = self._series[series][-1]
        return not last.folder and (last.is_private or not last.package)

    def _continues_numbering(self, later: Release, earlier: Release) -> bool:
        """Tell whether `later` has a higher major version than `earlier`, or the same and a later date.

        It must also not be an ancestor of `earlier`.
        """
        is_next = (major_version(later.version), later.time) > (major_version(earlier.version), earlier.time)
        _, number = self._histories[later.hash][-1]  # A commit has the highest number in its own history.
        return is_next and not contains(self._histories[earlier.hash], number)
