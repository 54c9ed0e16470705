"""Laws about what releases bring."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from benchmarks.answers.sample import Comparison, Sample
from gitledger.topics.releases.tags import Scheme, read_tag


class _Release(NamedTuple):
    name: str
    series: str
    hash: str
    date: datetime
    is_prerelease: bool
    folder: str | None
    scheme: Scheme | None
    needs: list[str]

    @property
    def ref(self) -> str:
        return f"refs/tags/{self.name}"


def releases_bring_gits_range(sample: Sample) -> Iterator[Comparison]:
    """Every release's commits are those of `git rev-list` from its predecessor that belong to its package."""
    brought = defaultdict(set, sample.rows("select release, list(hash) from release_commits group by release"))
    folders = package_folders(sample)
    paths = _changed_paths(sample) if folders else {}
    for release, predecessor in _with_predecessors(sample):
        listed = set(sample.git("rev-list", release.ref, *([f"^{predecessor.ref}"] if predecessor else [])).split())
        others = set().union(*(own for series, own in folders.items() if series != release.series))
        if release.folder:
            own = {release.folder, *set(release.needs).difference(others, [""])}
            nested = {folder for folder in others if is_in(folder, own)}
            inside = {each: [path for path in paths[each] if is_in(path, own)] for each in listed}
            wanted = {each for each in listed if inside[each] and not keeps_to(inside[each], nested)}
            confined = {each for each in listed - wanted if inside[each]}
            begun = nested & _begun_folders(sample, release) if confined else set()
            undecided = {each for each in confined if not keeps_to(inside[each], begun)}
            # What a package brings from before it moved, or from a root that it needs, cannot be told from folders.
            if (predecessor and predecessor.folder != release.folder) or _needs_an_untagged_root(sample, release):
                undecided = listed - wanted
        else:
            confined = {each for each in listed if others and keeps_to(paths[each], others)}
            # The root may have released a package before that had releases of its own.
            begun = _begun_folders(sample, release) if confined else set()
            wanted, undecided = listed - confined, {each for each in confined if not keeps_to(paths[each], begun)}
        answers = {"release_commits": set(brought[release.name]) - undecided, "git": wanted}
        yield f"the commits of {release.name}", answers


def changed_source_has_notes(sample: Sample) -> Iterator[Comparison]:
    """If a release leaves a source file of its package other than it was, its notes have more than upkeep."""
    touching = """select release, list(distinct path) from release_commits join file_changes using (hash)
        join (select name as release, coalesce(folder || '/', '') as folder from releases) using (release)
        where role = 'source' and starts_with(path, folder) group by release"""
    touched, releases = dict(sample.rows(touching)), list(_with_predecessors(sample))
    for (release, predecessor), notes in zip(
        releases, sample.ledger.notes_of_releases([each.name for each, _ in releases]), strict=True
    ):
        if not (sources := touched.get(release.name)):
            continue
        has_lines = any(entry.section != "upkeep" for entry in notes.entries)
        if not has_lines and predecessor:  # All may have been reverted.
            differing = sample.git("diff", "-z", "--name-only", f"{predecessor.ref}...{release.ref}").split("\0")
            sources = set(sources).intersection(differing)
        yield f"whether {release.name} has news", {"notes": has_lines, "git": bool(sources)}


def _with_predecessors(sample: Sample) -> Iterator[tuple[_Release, _Release | None]]:
    """Find each predecessor by its definition, the slow way. A tag such as `v1` that moves is no part of this."""
    listing = """select name, series, hash, date, is_prerelease, folder, scheme, coalesce(needs, []) from releases
        join (select name, scheme from derived.releases where not is_floating) using (name)
        left join derived.tagged_manifests using (name)"""
    globs, by_series = sample.ledger.config.releases, defaultdict(list)
    for release in (_Release(*row) for row in sample.rows(listing)):
        by_series[release.series].append((read_tag(release.name, globs).under(release.scheme).order, release))
    for own in by_series.values():
        for order, release in own:
            lower = [
                (other_order, other.date, other.name, other)
                for other_order, other in own
                if other_order < order
                and other.date <= release.date
                and (release.is_prerelease or not other.is_prerelease)
            ]
            yield release, max(lower)[-1] if lower else None


def _needs_an_untagged_root(sample: Sample, release: _Release) -> bool:
    return "" in release.needs and not sample.column("from derived.series where folder is null")


def package_folders(sample: Sample) -> dict[str, set[str]]:
    """Return the folders of each series that is not the root's."""
    rows = sample.rows("select series, list(folder) from releases where folder is not null group by series")
    return {series: set(folders) for series, folders in rows}


def _begun_folders(sample: Sample, root: _Release) -> set[str]:
    """Return the folders that are surely packages in the release of a folder around them.

    They have a release in its history and still their manifest, and packages were released since its series began.
    """
    begun = """select distinct folder, manifest from releases left join derived.tagged_manifests using (name)
        where folder is not null and series != $series and name in (select unnest($tags::varchar[]))
            and (select max(date) from releases where folder is not null)
                >= (select min(date) from releases where series = $series)"""
    rows = sample.rows(begun, series=root.series, tags=sample.git("tag", "--merged", root.ref).split())
    files = set(sample.git("ls-tree", "-r", "-z", "--name-only", root.ref).split("\0"))
    return {folder for folder, manifest in rows if manifest is None or manifest in files}


def _changed_paths(sample: Sample) -> dict[str, list[str]]:
    log = sample.git("log", "--tags", "--root", "-c", "--no-renames", "--name-only", "-z", "--format=%x01%H")
    entries = (entry.replace("\0\n", "\0").split("\0") for entry in log.split("\x01")[1:])
    return {commit: list(filter(None, paths)) for commit, *paths in entries}


def is_in(path: str, folders: Collection[str]) -> bool:
    return path.startswith(tuple(f"{folder}/" for folder in folders))


def keeps_to(paths: Collection[str], folders: Collection[str]) -> bool:
    return bool(paths) and all(is_in(path, folders) for path in paths)
