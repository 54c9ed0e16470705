"""What each release ships, in a repository that has packages.

A release ships its own folder, and those of the members that it depends on and that are never tagged. It leaves out
the packages inside those that have releases of their own:

    shop/         shop-v1.2.0 ships this
    shop/macros/  but not this, which macros-v0.3.0 ships
    core/         and this, since `shop` depends on it and it has no tags

There is one exception. A root that is no package itself, such as that of a workspace, can release its members together.
It does so until their own tags take over its numbering, and from when its tags take over theirs.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from gitledger.topics.releases.runs import Runs, difference, holds, runs_of, union, within
from gitledger.topics.releases.series import Release, Series, generation, highest

_ROOT = ""

Contents = Mapping[str, bool]
"""Folders, each with whether it is shipped. The innermost one around a file decides."""


class Declared(NamedTuple):
    """When a folder had a manifest, in the numbers of commits."""

    by: Sequence[int]
    """Those that added one."""
    until: int | None
    """The one that deleted the last, if it has none now."""


class Packages:
    """The series with their folders, and the commits that change those."""

    def __init__(self, series: Series, histories: Mapping[str, Runs], numbers: Mapping[str, int]) -> None:
        self._series, self._histories, self._numbers = series, histories, numbers
        self._folders = {
            name: folders for name, own in series.items() if (folders := {each.folder for each in own if each.folder})
        }
        """Every folder that each series has had."""
        self._roots = [name for name, own in series.items() if not highest(own).folder]
        self._tagged = set[str]().union(*self._folders.values(), [_ROOT] * bool(self._roots))
        self._declared: dict[str, Declared] = {}
        self._changing = defaultdict[str, list[int]](list)
        self._places: dict[int, list[list[str]]] = {}
        self._packages_in = cache(self._find_packages_in)

    def folders(self) -> list[str]:
        """Return each folder that decides which releases a file belongs to."""
        needed = (each.needs for own in self._series.values() for each in own)
        return sorted(self._tagged.union(*needed) - {_ROOT})

    def note_manifests(self, declared: Mapping[str, Declared]) -> None:
        """Take in when folders had manifests. One that was released after it lost the last is still a package."""
        self._declared = dict(declared)
        for release in chain(*self._series.values()):
            if release.folder in self._declared and self._has_lost(release, release.folder):
                del self._declared[release.folder]

    def note_changes(self, changes: Iterable[tuple[int, list[list[str]]]]) -> None:
        """Take in, in order, the commits that change the folders, with those around each file, outermost first."""
        for number, places in changes:
            self._places[number] = places
            for folder in set().union(*places):
                self._changing[folder].append(number)

    def brought(self, series: str, release: Release, predecessor: Release | None, span: Runs) -> Runs:
        """Return the commits of a release's range that change what it ships."""
        folder, former = release.folder or _ROOT, predecessor and (predecessor.folder or _ROOT)
        own = self._shipped_changes(series, release, {folder, former or folder}, span)
        if former == _ROOT != folder and own:  # The package has left the root, whose commits were its own until then.
            before = difference(span, [(own[0][0], span[-1][1])])
            return union(own, self._shipped_changes(series, release, {_ROOT}, before))
        return own

    def contents_now(self, series: str) -> Contents:
        """Return what the next release of a series would ship, with all the folders that it has had."""
        last = highest(self._series[series])
        folders = self._folders[series] if last.folder else {_ROOT}
        if self.has_ended(series):
            return self._contents(series, last, folders)
        own = folders.union(set(last.needs) - self._tagged)
        left_out = (
            folder
            for other, folder in self._packages_in(frozenset(own))
            if other != series
            and not self.has_ended(other)
            and (folder not in self._declared or self._declared[folder].until is None)
        )
        return dict.fromkeys(left_out, False) | dict.fromkeys(own, True)

    def has_ended(self, series: str) -> bool:
        """Tell whether other series have taken over from one. Whether HEAD still has its package is not asked here."""
        if series not in self._roots:
            return series in self._taken_over
        if series != self._root:
            return True
        return len(self._successors(series, highest(self._series[series]))) > 1

    def _contents(self, series: str, release: Release, folders: set[str]) -> Contents:
        own = folders.union(set(release.needs) - self._tagged)
        together = self._successors(series, release) | (self._taken_over if series == self._root else set())
        left_out = (
            folder
            for other, folder in self._packages_in(frozenset(own))
            if other != series and other not in together and self._is_a_package(release, folder)
        )
        return dict.fromkeys(left_out, False) | dict.fromkeys(own, True)

    def _shipped_changes(self, series: str, release: Release, folders: set[str], span: Runs) -> Runs:
        """Return those of some commits that change a file which a release of some folders ships."""
        contents = self._contents(series, release, folders)
        # A folder that has lost its manifest is left out only up to that commit.
        left_out = (folder for folder in contents if not contents[folder] and folder in self._declared)
        ends = {folder: self._declared[folder].until for folder in left_out if self._has_lost(release, folder)}

        def is_shipped(number: int, place: list[str]) -> bool:
            around = (each for each in reversed(place) if each in contents and number <= (ends.get(each) or number))
            return contents.get(next(around, _ROOT), False)

        def changing(*, is_own: bool) -> set[int]:
            folders = (folder for folder in contents if contents[folder] == is_own)
            return set().union(*(within(span, self._changing[folder]) for folder in folders))

        others = {
            number
            for number in changing(is_own=False)
            if not any(is_shipped(number, place) for place in self._places[number])
        }
        return difference(span if _ROOT in contents else runs_of(changing(is_own=True)), runs_of(others))

    def _find_packages_in(self, folders: frozenset[str]) -> list[tuple[str, str]]:
        """Return each series that has had a folder inside one of these, with that folder."""
        starts = tuple(f"{folder}/".lstrip("/") for folder in folders)
        return [(name, folder) for name, own in self._folders.items() for folder in own if folder.startswith(starts)]

    def _is_a_package(self, release: Release, folder: str) -> bool:
        """Tell whether a package's folder had got its manifest by a release. One that never has any needs none."""
        if folder not in self._declared:
            return True
        return any(holds(self._histories[release.hash], each) for each in self._declared[folder].by)

    def _has_lost(self, release: Release, folder: str) -> bool:
        until = self._declared[folder].until
        return until is not None and holds(self._histories[release.hash], until)

    @cached_property
    def _root(self) -> str | None:
        """The one living series at the root. One tag may be a stray, so each goes by the date of its last but one."""

        def recency(name: str) -> tuple[bool, list[int], str]:
            times = [each.time for each in self._series[name][-2:]]
            return len(times) > 1, times, name

        return max(self._roots, key=recency, default=None)

    @cached_property
    def _taken_over(self) -> set[str]:
        """The packages that the root's series has begun to release together."""
        if self._root is None or not self._is_for_members(self._root):
            return set()
        first = self._series[self._root][0]
        ended = {name for name in self._folders if self._takes_over(first, self._series[name][-1])} - {self._root}
        return ended if len(ended) > 1 else set()

    def _successors(self, series: str, release: Release) -> set[str]:
        """Return the packages whose own tags go on from a release of the root, which therefore released them."""
        if release.folder or not self._is_for_members(series):
            return set()
        return {name for name in self._folders if name != series and self._takes_over(self._series[name][0], release)}

    def _is_for_members(self, series: str) -> bool:
        last = self._series[series][-1]
        return not last.folder and (last.is_private or not last.package)

    def _takes_over(self, later: Release, earlier: Release) -> bool:
        """Tell whether a release comes after another, and goes on from its numbering."""
        is_next = (generation(later.version), later.time) > (generation(earlier.version), earlier.time)
        return is_next and not holds(self._histories[earlier.hash], self._numbers[later.hash])
