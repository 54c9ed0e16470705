"""Which releases form a series, and which release each of them follows."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from attrs import frozen

from gitledger.topics.releases.manifests import kind_of_manifest, plain_name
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
    """Where its package was. The root is an empty string, and None means that nothing says."""
    manifest: str | None
    package: str | None
    """The name that the manifest declares."""
    is_private: bool
    needs: Sequence[str]
    """The folders of the members that the package depends on."""

    @property
    def age(self) -> tuple[Any, ...]:
        """The key for sorting by date. On one commit, `v1.0.1` comes before a `v1` that moves with each release."""
        return self.time, self.rank, -len(self.version.numbers), self.version.order, self.name


Series = dict[str, list[Release]]
"""The releases of each series, oldest first."""


def group_by_prefix(releases: Iterable[Release], aliases: Mapping[str, str]) -> Series:
    """Group releases by what stands before their versions, or by what the aliases make of that."""
    series = defaultdict[str, list[Release]](list)
    for release in sorted(releases, key=lambda each: each.age):
        series[aliases.get(release.version.series.lower(), release.version.series)].append(release)
    return dict(series)


def join_series(series: Series, aliases: Mapping[str, str]) -> Series:
    """Join the series that continue one another, under the latest name, and give tags such as `rc-1.2` to theirs."""
    stages = [name for name in series if name.lower() in STAGE_PREFIXES and name.lower() not in aliases]
    staged = [release for name in stages for release in series[name]]
    unstaged = {name: own for name, own in series.items() if name not in stages}
    joined = _join_continued(_join_by_package(unstaged, aliases), aliases)
    at_root = [(name, each) for name, own in joined.items() for each in own if not each.folder]
    for release in staged:
        lower = [(each.version.order, name) for name, each in at_root if each.version.order < release.version.order]
        insort(joined.setdefault(max(lower)[1] if lower else "", []), release, key=lambda each: each.age)
    return joined


def _join_by_package(series: Series, aliases: Mapping[str, str]) -> Series:
    """Join the series whose manifests declare one package, however their tags are spelled."""
    names = defaultdict[Hashable, list[str]](list)
    for name, own in series.items():
        last = next((each for each in reversed(own) if each.manifest), own[-1])
        is_free = last.package and aliases.get(name.lower()) != name
        names[(kind_of_manifest(last.manifest or ""), last.package, last.is_private) if is_free else name].append(name)
    return {
        max(group, key=lambda name: series[name][-1].age): sorted(
            (release for name in group for release in series[name]), key=lambda each: each.age
        )
        for group in names.values()
    }


def _join_continued(series: Series, aliases: Mapping[str, str]) -> Series:
    """Let each series take over the one that it continues. One that the aliases name is left as they say."""
    joined: Series = {}
    by_trait = defaultdict[tuple[str, str], set[str]](set)
    package_count = sum(bool(own[-1].folder) for own in series.values())
    for name, own in series.items():
        first = own[0]
        related = set().union(*(by_trait[trait] for trait in _traits(first, name)))
        # The root may also take over from the only package.
        ended = [other for other in (related if first.folder or package_count > 1 else joined) if other in joined]
        earlier = [other for other in ended if _continues(joined[other], first, is_related=other in related)]
        if candidates := [other for other in earlier if aliases.get(other.lower()) != other]:
            own = own + joined.pop(max(candidates, key=lambda other: joined[other][-1].age))
            own.sort(key=lambda each: each.age)
        joined[name] = own
        for trait in _traits(own[-1], name):
            by_trait[trait].add(name)
    return joined


def _traits(release: Release, series: str) -> list[tuple[str, str]]:
    """Return what shows that two releases are of one package: their folder, or the package's name."""
    names = filter(None, (release.package, series))
    return [("folder", release.folder or ""), *(("name", plain_name(name)) for name in names)]


def _continues(earlier: Sequence[Release], first: Release, *, is_related: bool) -> bool:
    """Tell whether a series has ended before a release, whose version is a next one after its own."""
    # The version with which one series hands over to the other may be tagged in both.
    if len(earlier) > 1 and earlier[-1].version.order == first.version.order:
        earlier = earlier[:-1]
    if (earlier[-1].time, earlier[-1].rank) >= (first.time, first.rank):
        return False
    last = highest(earlier).version
    if not last.numbers or last.order >= first.version.order:
        return False
    if not is_related and generation(last) != generation(first.version):
        return False
    pairs = list(zip_longest(last.numbers, first.version.numbers, fillvalue=0))
    raised = next((place for place, (old, new) in enumerate(pairs) if old != new), len(pairs))
    return not any(new for _, new in pairs[raised + 1 :])


def generation(version: Version) -> tuple[int, ...]:
    """Return the major version. Below 1.0, the second number has that role."""
    return version.numbers[: 1 if version.numbers[:1] != (0,) else 2]


class Succession(NamedTuple):
    """A release's place in its series."""

    release: Release
    previous: Release | None
    predecessor: Release | None
    """The release whose history it adds to: the previous one, and for a final release the previous final one."""
    is_floating: bool
    """Whether it only stands for a longer version, as a `v1` that moves with each `v1.x.y`."""


def line_up(releases: Sequence[Release]) -> Iterator[Succession]:
    """Find the highest lower version whose date is no later, for each release of a series."""
    so_far: list[Release] = []
    finals: list[Release] = []
    longer: dict[tuple[int, ...], Release] = {}
    for _, group in groupby(releases, key=lambda each: each.time):
        together = list(group)
        for release in (each for each in together if not each.version.is_prerelease):
            for numbers in (release.version.numbers[:length] for length in range(1, len(release.version.numbers))):
                longer[numbers] = max(longer.get(numbers, release), release, key=_height)
        floating = {each for each in together if each.version.numbers in longer and not each.version.is_prerelease}
        for release in (each for each in together if each not in floating):
            insort(so_far, release, key=_height)
            if not release.version.is_prerelease:
                insort(finals, release, key=_height)
        for release in together:
            meant = longer[release.version.numbers] if release in floating else release
            previous, final = (_highest_below(meant, lower) for lower in (so_far, finals))
            if meant.hash != release.hash:
                previous = final = meant
            yield Succession(
                release, previous, previous if release.version.is_prerelease else final, release in floating
            )


def highest(releases: Iterable[Release]) -> Release:
    """Return the highest final release, or if there is none, the highest."""
    return max(releases, key=lambda each: (not each.version.is_prerelease, _height(each)))


def _height(release: Release) -> tuple[Any, ...]:
    return release.version.order, release.age


def _highest_below(release: Release, by_height: Sequence[Release]) -> Release | None:
    place = bisect_left(by_height, release.version.order, key=lambda each: each.version.order)
    return by_height[place - 1] if place else None
