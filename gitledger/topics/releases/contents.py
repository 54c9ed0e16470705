"""Computing the tables of the derivation `releases`: each release's predecessor, and its sets of commits.

All the sets follow from the histories of the tags, which `runs.py` explains. In its example, v1.0.0 has the commits 0
and 1, the backport v1.0.1 adds commit 5, and the later v2.0.0 adds 2 to 4 but lacks 5:

>>> v1_0_0, v1_0_1, v2_0_0 = [(0, 1)], [(0, 1), (5, 5)], [(0, 4)]

The *range* of v2.0.0 is its history without that of its predecessor, v1.0.1. If the repository has packages, the
*package range* keeps only those of these commits that change the release's package.

>>> difference(v2_0_0, v1_0_1)
[(2, 4)]

The commits that it *first shipped* are those that no older release of the series has. Here they are the same. They
would be fewer if an older release other than the predecessor, such as v2.0.0-rc1, had some of them.

>>> difference(v2_0_0, union(v1_0_0, v1_0_1))
[(2, 4)]

Its *history steps* are what it gains and what it loses against the next lower version:

>>> difference(v2_0_0, v1_0_1), difference(v1_0_1, v2_0_0)
([(2, 4)], [(5, 5)])
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gitledger import sqlfiles
from gitledger.store.database import Database
from gitledger.topics.releases.derived.packages import MANIFEST_KINDS
from gitledger.topics.releases.guesses import guess_folders, without_bindings
from gitledger.topics.releases.manifests import MANIFEST_PATTERN, kind_of_manifest
from gitledger.topics.releases.packages import ManifestHistory, Packages
from gitledger.topics.releases.runs import Runs, difference, histories, number_commits, union
from gitledger.topics.releases.series import (
    Release,
    Series,
    find_predecessors,
    group_by_prefix,
    highest,
    join_series,
    version_key,
)
from gitledger.topics.releases.tags import read_tag

_SQL = "releases/derived/releases"
_Row = tuple[str, dict[str, Any]]
"""A table's name in the schema `derived`, and a value for each of its columns."""


def store_releases(database: Database) -> None:
    """Empty and refill the tables of the derivation `releases`."""
    for table in sqlfiles.created_tables(sqlfiles.read(_SQL)):
        database.run_template(f"{_SQL}.clear", {"table": table})
    database.run(f"{_SQL}.follow_tags")
    aliases = dict[str, str](database.rows(f"{_SQL}.aliases"))
    if not (releases := list(_read_releases(database, aliases))):
        return
    history_of = _number_histories(database, releases)
    series = group_by_prefix(releases, aliases)
    if any(name and releases_of_series[-1].folder is None for name, releases_of_series in series.items()):
        series = guess_folders(series, dict(database.rows(f"{_SQL}.first_changes")))
    series = without_bindings(join_series(series, aliases))
    packages = Packages(series, history_of)
    if folders := packages.folders():
        rows = database.rows(f"{_SQL}.declared_folders", manifest_pattern=MANIFEST_PATTERN)
        packages.set_manifest_histories(
            {folder: ManifestHistory(added_in, deleted_in) for folder, added_in, deleted_in in rows}
        )
        packages.add_changes(database.stream(f"{_SQL}.changed_packages", folders=folders).rows)
    tables = defaultdict[tuple[str, tuple[str, ...]], list[tuple[Any, ...]]](list)
    for name in series:
        rows_of_releases = (*_release_rows(name, series, history_of, packages), *_step_rows(name, series, history_of))
        for table, row in (*_series_rows(name, series, packages), *rows_of_releases):
            tables[table, tuple(row)].append(tuple(row.values()))
    for (table, columns), rows in tables.items():
        database.append(f"derived.{table}", columns, rows)


def _number_histories(database: Database, releases: Iterable[Release]) -> dict[str, Runs]:
    """Store a number for each released commit, and return the history of each tagged commit in those numbers."""
    parents = dict[str, list[str]](database.stream(f"{_SQL}.parents").rows)
    tips = dict.fromkeys(each.hash for each in sorted(releases, key=lambda each: each.date_key, reverse=True))
    numbers = number_commits(tips, parents)
    database.append("derived.commit_numbers", ["hash", "number"], list(numbers.items()))
    return histories(tips, numbers, parents)


def _read_releases(database: Database, aliases: Mapping[str, str]) -> Iterator[Release]:
    """Yield the tags that are releases. A folder from the setting `packages` overrides that of the manifest."""
    globs = database.column(f"{_SQL}.globs")
    chosen = dict[str, str](database.rows(f"{_SQL}.chosen_folders"))
    rows = database.records(f"{_SQL}.tags")
    tags = [(version, row) for row in rows if (version := read_tag(row["name"], globs))]
    # All tags with one prefix must be ordered by the same scheme, so the manifest of the latest tag decides.
    schemes = {
        version.series: MANIFEST_KINDS[kind].scheme
        for version, row in tags
        if (kind := kind_of_manifest(row["manifest"] or ""))
    }
    for version, row in tags:
        prefix = version.series.lower()
        folder = chosen.get(prefix, chosen.get(aliases.get(prefix, prefix).lower()))
        if folder is not None:
            row |= {"manifest": None, "needs": []}
        elif row["manifest"]:
            folder = posixpath.dirname(row["manifest"])
        yield Release(**row, version=version.under(schemes.get(version.series)), folder=folder)


def _series_rows(name: str, series: Series, packages: Packages) -> Iterator[_Row]:
    """Yield the rows of `series` and `series_folders` for one series."""
    last, has_ended = highest(series[name]), packages.has_ended(name)
    yield "series", {"series": name, "folder": last.folder or None, "manifest": last.manifest, "has_ended": has_ended}
    for folder, is_own in packages.folders_now(name).items():
        if folder or last.folder:
            yield "series_folders", {"series": name, "folder": folder, "is_own": is_own}


def _release_rows(name: str, series: Series, history_of: Mapping[str, Runs], packages: Packages) -> Iterator[_Row]:
    """Yield the row of each release of a series, and the runs of its four sets of commits."""
    heights = {release: height for height, release in enumerate(_by_version(series[name]))}
    shipped: Runs = []
    for release, previous, predecessor, is_floating in find_predecessors(series[name]):
        facts = {
            "name": release.name,
            "series": name,
            "previous": previous and previous.name,
            "is_prerelease": release.version.is_prerelease,
            "folder": release.folder or None,
            "line": release.version.line,
            "predecessor": predecessor and predecessor.name,
            "version": release.version.text,
            "height": heights[release],
            "is_floating": is_floating,
            "scheme": release.version.scheme,
        }
        yield "releases", facts
        history = history_of[release.hash]
        commit_range = difference(history, history_of[predecessor.hash]) if predecessor else history
        sets = {
            "release_histories": history,
            "release_ranges": commit_range,
            "package_ranges": packages.package_range(name, release, predecessor, commit_range),
            "first_shipped": difference(history, shipped),
        }
        shipped = union(shipped, history)
        for table, runs in sets.items():
            for first, last in runs:
                yield table, {"series": name, "release": release.name, "first_number": first, "last_number": last}


def _step_rows(name: str, series: Series, history_of: Mapping[str, Runs]) -> Iterator[_Row]:
    """Yield the rows of `history_steps`: the commits that each version gains and loses against the next lower one."""
    below: Runs = []
    for height, release in enumerate(_by_version(series[name])):
        history = history_of[release.hash]
        for step, runs in (1, difference(history, below)), (-1, difference(below, history)):
            for first, last in runs:
                place = {"series": name, "height": height, "step": step}
                yield "history_steps", place | {"first_number": first, "last_number": last}
        below = history


def _by_version(releases: Iterable[Release]) -> list[Release]:
    return sorted(releases, key=version_key)
