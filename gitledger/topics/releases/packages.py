"""Which of a range's commits a release brings, in a repository that has packages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from gitledger.topics.releases.manifests import plain_name
from gitledger.topics.releases.runs import Runs, difference, holds, runs_of, within
from gitledger.topics.releases.series import Release, Series, has_numbering_of, highest

_A_YEAR = 365 * 86400


class Packages:
    """The series that have folders, and the commits that change those."""

    def __init__(self, series: Series, histories: Mapping[str, Runs], numbers: Mapping[str, int]) -> None:
        self._series, self._histories, self._numbers = series, histories, numbers
        self.folders = {
            name: folders for name, own in series.items() if (folders := {each.folder for each in own if each.folder})
        }
        """Every folder that each series has had."""
        self.given_up: dict[str, int] = {}
        """The folders that are packages no more, each with the rank of the commit that took its manifest."""
        self._changing = defaultdict[str, list[int]](list)
        self._confined: dict[int, list[list[str]]] = {}

    def note_lost_manifests(self, ranks: Mapping[str, int]) -> None:
        """Take in when some folders lost their last manifest. One that was released after that is still a package."""
        self.given_up = dict(ranks)
        for release in (each for own in self._series.values() for each in own):
            if release.folder in self.given_up and release.rank >= self.given_up[release.folder]:
                del self.given_up[release.folder]

    def note_changes(self, changes: Iterable[tuple[int, list[list[str]]]]) -> None:
        """Take in, in order, each commit that changes a package, with the packages around each file that it changes."""
        for number, places in changes:
            for folder in set().union(*places):
                self._changing[folder].append(number)
            if all(places):
                self._confined[number] = places

    def brought(self, series: str, release: Release, predecessor: Release | None, span: Runs) -> Runs:
        """Return the commits of a release's range that are its package's."""
        if not release.folder:
            return self._at_root(series, release, span)
        own = list(within(span, self._changing[release.folder]))
        if predecessor and predecessor.folder:
            own += within(span, self._changing[predecessor.folder])
        elif predecessor and own:  # The package has left the root, whose commits were its own until then.
            before = difference(span, [(own[0], span[-1][1])])
            own += (
                number for first, last in self._at_root(series, release, before) for number in range(first, last + 1)
            )
        return runs_of(own)

    def left_out(self, series: str, release: Release) -> set[str]:
        """Return the folders that a release at the root leaves to their own series."""
        if series == self._heir:
            return set()
        history = self._histories[release.hash]
        firsts = ((name, self._series[name][0]) for name in self.folders if name != series)
        return {
            folder
            for name, first in firsts
            if holds(history, self._numbers[first.hash]) or not has_numbering_of(first, release)
            for folder in self.folders[name]
        }

    def has_ended(self, series: str) -> bool:
        """Tell whether other series have taken over from one. Whether HEAD still has its package is not asked here."""
        last = highest(own := self._series[series])
        if last.folder:
            return self._heir is not None
        # A package that is finished may rest for years, so only one with no name of its own is given up.
        name = plain_name(own[-1].package or "")
        has_name = name and all(plain_name(other) != name for other in self.folders if other != series)
        if series != self._busiest_at_root or (own[-1].time < self._newest_time - _A_YEAR and not has_name):
            return True
        left_out = self.left_out(series, last)
        split_off = [name for name, folders in self.folders.items() if name != series and not folders <= left_out]
        return series != self._heir and len(split_off) > 1

    def _at_root(self, series: str, release: Release, span: Runs) -> Runs:
        if not (confined := list(within(span, self._confined_numbers))):
            return span
        left_out = self.left_out(series, release)
        theirs = (number for number in confined if not any(map(left_out.isdisjoint, self._confined[number])))
        return difference(span, runs_of(theirs))

    @cached_property
    def _confined_numbers(self) -> list[int]:
        return list(self._confined)

    @cached_property
    def _newest_time(self) -> int:
        return max(own[-1].time for own in self._series.values())

    @cached_property
    def _busiest_at_root(self) -> str | None:
        """The product's own series: of those at the root, the one with the most releases in the last two years."""

        def activity(name: str) -> tuple[int, int, str]:
            own = self._series[name]
            return sum(each.time > self._newest_time - 2 * _A_YEAR for each in own), own[-1].time, name

        return max(self._root_series(), key=activity, default=None)

    @cached_property
    def _heir(self) -> str | None:
        """The series at the root that began when all packages had ended, and so releases them together."""
        root = self._busiest_at_root
        if root is None or len(self.folders.keys() - {root}) < 2:
            return None
        began = self._series[root][0].time
        return root if all(self._series[name][-1].time < began for name in self.folders if name != root) else None

    def _root_series(self) -> Iterator[str]:
        return (name for name, own in self._series.items() if not highest(own).folder)
