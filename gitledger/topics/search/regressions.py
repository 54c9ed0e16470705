"""Finding the two releases between which, by a report's own words, a fault came in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gitledger.topics.search.versions import VersionMention


class NamedRelease(NamedTuple):
    """A release, as far as a report can name it."""

    height: int
    """Its place in its series, from the lowest version."""
    name: str
    hash: str
    series: str
    version: str
    is_prerelease: bool


class Regression(NamedTuple):
    """The first release that fails, and the last before it that works."""

    good: NamedRelease
    bad: NamedRelease
    is_stated: bool
    """Whether the text names both. Otherwise it says only where the fault began."""


def find_regression(claims: Sequence[VersionMention], releases: Sequence[NamedRelease], text: str) -> Regression | None:
    """Of several series that have such versions, one that the text names comes first, and then the longest."""
    by_series = defaultdict[str, list[NamedRelease]](list)
    for release in releases:
        by_series[release.series.rpartition("/")[2].lower()].append(release)
    words = set(re.findall(r"\w+(?:-[a-z]\w*)*", text.lower()))
    likeliest = sorted(by_series, key=lambda series: (series not in words, -len(by_series[series])))
    found = filter(None, (_regression_in(by_series[series], claims) for series in likeliest))
    return max(found, key=lambda each: each.is_stated, default=None)


def _regression_in(series: list[NamedRelease], claims: Sequence[VersionMention]) -> Regression | None:
    by_version = {release.version: release for release in series}
    named = defaultdict[str, set[NamedRelease]](set)
    for claim in claims:
        if release := by_version.get(claim.version) or by_version.get(f"{claim.version}.0"):
            named[claim.verdict].add(release)
    good = named["works"]
    if good and (later := [each for each in (named["fails"] | named["began"]) - good if each > min(good)]):
        bad = min(later)
        return Regression(max(each for each in good if each < bad), bad, is_stated=True)
    if began := min(named["began"] - good, default=None):
        earlier = [each for each in series if each < began and not each.is_prerelease]
        return Regression(max(earlier), began, is_stated=False) if earlier else None
    return None
