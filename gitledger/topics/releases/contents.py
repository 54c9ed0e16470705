"""Working out every release's place in its series, and the commits that it holds, brings and is the first to ship."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gitledger import sqlfiles
from gitledger.store.database import Database
from gitledger.topics.releases.guesses import guess_folders, without_bindings
from gitledger.topics.releases.manifests import MANIFEST_PATTERN
from gitledger.topics.releases.packages import Declared, Packages
from gitledger.topics.releases.runs import Runs, difference, histories, number_commits, union
from gitledger.topics.releases.series import Release, Series, group_by_prefix, highest, join_series, line_up
from gitledger.topics.releases.tags import read_tag, scheme_of

_SQL = "releases/derived/releases"
_Row = tuple[str, dict[str, Any]]
"""A table's name in the schema `derived`, and a value for each of its columns."""


def store_releases(database: Database) -> None:
    """Fill the tables of the derivation `releases` anew."""
    for table in sqlfiles.created_tables(sqlfiles.read(_SQL)):
        database.run_template(f"{_SQL}.clear", {"table": table})
    database.run(f"{_SQL}.follow_tags")
    aliases = dict[str, str](database.rows(f"{_SQL}.aliases"))
    if not (releases := list(_read_releases(database, aliases))):
        return
    parents = dict[str, list[str]](database.stream(f"{_SQL}.parents").rows)
    tips = dict.fromkeys(each.hash for each in sorted(releases, key=lambda each: each.age, reverse=True))
    numbers = number_commits(tips, parents)
    database.append("derived.commit_numbers", ["hash", "number"], list(numbers.items()))
    held = histories(tips, numbers, parents)
    series = group_by_prefix(releases, aliases)
    if any(name and own[-1].folder is None for name, own in series.items()):
        series = guess_folders(series, dict(database.rows(f"{_SQL}.first_changes")))
    series = without_bindings(join_series(series, aliases))
    packages = Packages(series, held, numbers)
    if folders := packages.folders():
        rows = database.rows(f"{_SQL}.declared_folders", manifest_pattern=MANIFEST_PATTERN)
        packages.note_manifests({folder: Declared(by, until) for folder, by, until in rows})
        packages.note_changes(database.stream(f"{_SQL}.changed_packages", folders=folders).rows)
    tables = defaultdict[tuple[str, tuple[str, ...]], list[tuple[Any, ...]]](list)
    for name in series:
        rows_of_releases = (*_release_rows(name, series, held, packages), *_step_rows(name, series, held))
        for table, row in (*_series_rows(name, series, packages), *rows_of_releases):
            tables[table, tuple(row)].append(tuple(row.values()))
    for (table, columns), rows in tables.items():
        database.append(f"derived.{table}", columns, rows)


def _read_releases(database: Database, aliases: Mapping[str, str]) -> Iterator[Release]:
    globs = database.column(f"{_SQL}.globs")
    chosen = dict[str, str](database.rows(f"{_SQL}.chosen_folders"))
    rows = database.records(f"{_SQL}.tags")
    tags = [(version, row) for row in rows if (version := read_tag(row["name"], globs))]
    # All the tags with one prefix must be in one order, so the last manifest decides.
    schemes = {version.series: scheme_of(row["manifest"]) for version, row in tags if row["manifest"]}
    for version, row in tags:
        prefix = version.series.lower()
        folder = chosen.get(prefix, chosen.get(aliases.get(prefix, prefix).lower()))
        if folder is not None:
            row |= {"manifest": None, "needs": []}
        elif row["manifest"]:
            folder = posixpath.dirname(row["manifest"])
        yield Release(**row, version=version.under(schemes.get(version.series)), folder=folder)


def _series_rows(name: str, series: Series, packages: Packages) -> Iterator[_Row]:
    last, has_ended = highest(series[name]), packages.has_ended(name)
    yield "series", {"series": name, "folder": last.folder or None, "manifest": last.manifest, "has_ended": has_ended}
    for folder, is_own in packages.contents_now(name).items():
        if folder or last.folder:
            yield "series_folders", {"series": name, "folder": folder, "is_own": is_own}


def _release_rows(name: str, series: Series, held: Mapping[str, Runs], packages: Packages) -> Iterator[_Row]:
    heights = {release: height for height, release in enumerate(_by_version(series[name]))}
    shipped: Runs = []
    for release, previous, predecessor, is_floating in line_up(series[name]):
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
        history = held[release.hash]
        span = difference(history, held[predecessor.hash]) if predecessor else history
        sets = {
            "release_histories": history,
            "release_ranges": span,
            "package_ranges": packages.brought(name, release, predecessor, span),
            "first_shipped": difference(history, shipped),
        }
        shipped = union(shipped, history)
        for table, runs in sets.items():
            for first, last in runs:
                yield table, {"series": name, "release": release.name, "first_number": first, "last_number": last}


def _step_rows(name: str, series: Series, held: Mapping[str, Runs]) -> Iterator[_Row]:
    below: Runs = []
    for height, release in enumerate(_by_version(series[name])):
        history = held[release.hash]
        for step, runs in (1, difference(history, below)), (-1, difference(below, history)):
            for first, last in runs:
                place = {"series": name, "height": height, "step": step}
                yield "history_steps", place | {"first_number": first, "last_number": last}
        below = history


def _by_version(releases: Iterable[Release]) -> list[Release]:
    return sorted(releases, key=lambda each: (each.version.order, each.age))
