"""Grouping releases into series, and finding the release that each one follows.

A *series* is the releases of one package or product. Its name is the prefix of its tags: `tokio-util` for
`tokio-util-0.7.12`, and the empty string for `v1.2.0`.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from attrs import frozen

from gitledger.topics.releases.manifests import kind_of_manifest, normalised_name
from gitledger.topics.releases.tags import STAGE_PREFIXES, Version


@frozen(eq=False)
class Release:
    """A tag that is a release."""

    name: str
    hash: str
    time: int
    rank: int
    version: Version
    folder: str | None
    """The folder of its package when it was tagged. The root is an empty string, and None means unknown."""
    manifest: str | None
    package: str | None
    """The name that the manifest declares."""
    is_private: bool
    needs: Sequence[str]
    """The folders of the repository's other packages that this package depends on."""

    @property
    def date_key(self) -> tuple[Any, ...]:
        """The key for sorting oldest first. On one commit, `v1.0.1` comes before a floating `v1`."""
        return self.time, self.rank, -len(self.version.numbers), self.version.order, self.name


Series = dict[str, list[Release]]
"""The releases of each series, oldest first."""


def group_by_prefix(releases: Iterable[Release], aliases: Mapping[str, str]) -> Series:
    """Group releases by the prefix of their tags, after replacing each prefix that has an alias."""
    series = defaultdict[str, list[Release]](list)
    for release in sorted(releases, key=lambda each: each.date_key):
        series[aliases.get(release.version.series.lower(), release.version.series)].append(release)
    return dict(series)


def join_series(series: Series, aliases: Mapping[str, str]) -> Series:
    """Merge the series that are really one, under the name of the latest.

    A tag whose prefix is only a stage, such as `rc-1.2`, joins the series at the root that has the next lower version.
    """
    stages = [name for name in series if name.lower() in STAGE_PREFIXES and name.lower() not in aliases]
    staged = [release for name in stages for release in series[name]]
    unstaged = {name: releases for name, releases in series.items() if name not in stages}
    joined = _join_continued(_join_by_package(unstaged, aliases), aliases)
    at_root = [(name, each) for name, releases in joined.items() for each in releases if not each.folder]
    for release in staged:
        lower = [(each.version.order, name) for name, each in at_root if each.version.order < release.version.order]
        insort(joined.setdefault(max(lower)[1] if lower else "", []), release, key=lambda each: each.date_key)
    return joined


def _join_by_package(series: Series, aliases: Mapping[str, str]) -> Series:
    """Merge the series whose manifests declare the same package. A series that is aliased to itself stays apart."""
    names = defaultdict[Hashable, list[str]](list)
    for name, releases in series.items():
        last = next((each for each in reversed(releases) if each.manifest), releases[-1])
        may_join = last.package and aliases.get(name.lower()) != name
        names[(kind_of_manifest(last.manifest or ""), last.package, last.is_private) if may_join else name].append(name)
    return {
        max(group, key=lambda name: series[name][-1].date_key): sorted(
            (release for name in group for release in series[name]), key=lambda each: each.date_key
        )
        for group in names.values()
    }


def _join_continued(series: Series, aliases: Mapping[str, str]) -> Series:
    """Merge each series with an earlier one that it continues, as `v1.2` continues `Shop-v1.1`.

    A series that is aliased to itself is never merged into a later one.
    """
    joined: Series = {}
    by_identifier = defaultdict[tuple[str, str], set[str]](set)
    package_count = sum(bool(releases[-1].folder) for releases in series.values())
    for name, releases in series.items():
        first = releases[0]
        related = set().union(*(by_identifier[identifier] for identifier in _identifiers(first, name)))
        # If there is at most one package, a series at the root may continue any series, related or not.
        ended = [other for other in (related if first.folder or package_count > 1 else joined) if other in joined]
        earlier = [other for other in ended if _continues(joined[other], first, is_related=other in related)]
        if candidates := [other for other in earlier if aliases.get(other.lower()) != other]:
            releases = releases + joined.pop(max(candidates, key=lambda other: joined[other][-1].date_key))
            releases.sort(key=lambda each: each.date_key)
        joined[name] = releases
        for identifier in _identifiers(releases[-1], name):
            by_identifier[identifier].add(name)
    return joined


def _identifiers(release: Release, series: str) -> list[tuple[str, str]]:
    """Return the folder and the names of a release's package. Two series that share one of these are *related*."""
    names = filter(None, (release.package, series))
    return [("folder", release.folder or ""), *(("name", normalised_name(name)) for name in names)]


def _continues(earlier: Sequence[Release], first: Release, *, is_related: bool) -> bool:
    """Tell whether the series that starts with `first` continues the releases in `earlier`.

    Those must all be older, and the version of `first` must be a bump of their highest: one number goes up and the
    later ones are 0. After 1.4.2, that may be 1.5.0 but not 1.5.1. Unrelated series must also share the major version.
    """
    # The version at which the prefix changed may be tagged with both prefixes.
    if len(earlier) > 1 and earlier[-1].version.order == first.version.order:
        earlier = earlier[:-1]
    if (earlier[-1].time, earlier[-1].rank) >= (first.time, first.rank):
        return False
    last = highest(earlier).version
    if not last.numbers or last.order >= first.version.order:
        return False
    if not is_related and major_version(last) != major_version(first.version):
        return False
    pairs = list(zip_longest(last.numbers, first.version.numbers, fillvalue=0))
    raised = next((index for index, (old, new) in enumerate(pairs) if old != new), len(pairs))
    return not any(new for _, new in pairs[raised + 1 :])


def major_version(version: Version) -> tuple[int, ...]:
    """Return the numbers that a breaking change raises: (2,) for 2.4.1, and (0, 4) for 0.4.1."""
    return version.numbers[: 1 if version.numbers[:1] != (0,) else 2]


class ReleaseLinks(NamedTuple):
    """A release, with the earlier releases of its series that it follows."""

    release: Release
    previous: Release | None
    """The highest lower version whose date is no later, which may be a pre-release."""
    predecessor: Release | None
    """The release that its changes are counted from. It is `previous`, but a final release skips pre-releases."""
    is_floating: bool
    """Whether the tag is only an alias of a longer version, like a `v1` that is moved to each new `v1.x.y`."""


def find_predecessors(releases: Sequence[Release]) -> Iterator[ReleaseLinks]:
    """Yield each release of a series with the releases that it follows. `releases` must be sorted oldest first.

    A release follows the highest lower version whose date is no later. So 2.0.0 follows 1.4.0, and not a 1.4.1 that was
    backported after it. No release follows a floating tag.
    """
    so_far: list[Release] = []
    finals: list[Release] = []
    highest_with_prefix: dict[tuple[int, ...], Release] = {}
    for _, group in groupby(releases, key=lambda each: each.time):
        same_time = list(group)
        for release in (each for each in same_time if not each.version.is_prerelease):
            for numbers in (release.version.numbers[:length] for length in range(1, len(release.version.numbers))):
                highest_with_prefix[numbers] = max(highest_with_prefix.get(numbers, release), release, key=version_key)
        floating = {
            each for each in same_time if each.version.numbers in highest_with_prefix and not each.version.is_prerelease
        }
        for release in (each for each in same_time if each not in floating):
            insort(so_far, release, key=version_key)
            if not release.version.is_prerelease:
                insort(finals, release, key=version_key)
        for release in same_time:
            target = highest_with_prefix[release.version.numbers] if release in floating else release
            previous, final = (_highest_below(target, lower) for lower in (so_far, finals))
            if target.hash != release.hash:
                previous = final = target
            yield ReleaseLinks(
                release, previous, previous if release.version.is_prerelease else final, release in floating
            )


def highest(releases: Iterable[Release]) -> Release:
    """Return the final release with the highest version, or the highest pre-release if there is no final one."""
    return max(releases, key=lambda each: (not each.version.is_prerelease, version_key(each)))


def version_key(release: Release) -> tuple[Any, ...]:
    """Return the key for sorting releases by version, and equal versions by date."""
    return release.version.order, release.date_key


def _highest_below(release: Release, by_version: Sequence[Release]) -> Release | None:
    index = bisect_left(by_version, release.version.order, key=lambda each: each.version.order)
    return by_version[index - 1] if index else None
