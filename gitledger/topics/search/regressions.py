"""Finds the two releases between which a bug report says that a regression was introduced."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gitledger.topics.search.versions import VersionMention


class NamedRelease(NamedTuple):
    """A release, with the fields that are needed to match it to a version in a bug report."""

    height: int
    """Its position in its series, from the lowest version. It is the first field, so releases sort by version."""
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
    """Whether the text names both releases. If not, it names only `bad`, and `good` is the release before that."""


def find_regression(claims: Sequence[VersionMention], releases: Sequence[NamedRelease], text: str) -> Regression | None:
    """Return the last good and the first bad release according to the claims, or None if they do not tell.

    Several release series may have the claimed versions, as in a monorepo. Then a series in which both releases are
    stated wins, next one that the text names, and next the one with the most releases.
    """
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
