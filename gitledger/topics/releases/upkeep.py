"""The derivation `releases`: the tags that are releases, and the commits that each was the first to ship."""

from collections import defaultdict

from gitledger.store.database import Database
from gitledger.topics.derivation import Change
from gitledger.topics.releases.tags import Tag, read_tag, ship

_RELEASE_COLUMNS = ["name", "series", "previous", "is_prerelease"]


def keep_up_releases(database: Database, _change: Change | None) -> None:
    """Work again through each series in which a tag has come, moved or gone."""
    if not (moved := database.column("releases/derived/releases.moved_tags")):
        return
    globs = database.column("releases/derived/releases.globs")
    touched = {version.series for name in moved if (version := read_tag(name, globs))}
    database.run("releases/derived/releases.follow_tags")
    if not touched:
        return
    database.run("releases/derived/releases.number_commits")
    series, dates = defaultdict[str, list[Tag]](list), {}
    for name, commit, *date in database.rows("releases/derived/releases.tags"):
        dates[name] = date
        if (version := read_tag(name, globs)) and version.series in touched:
            series[version.series].append(Tag(name, commit, version))
    parents = dict[int, list[int]](database.stream("releases/derived/releases.parents").rows)
    releases, runs = [], []
    for name, tags in series.items():
        for shipment in ship(sorted(tags, key=lambda tag: (dates[tag.name], *_among_twins(tag))), parents):
            releases.append((shipment.tag.name, name, shipment.previous, shipment.tag.version.is_prerelease))
            runs += [(name, shipment.tag.name, *run) for run in shipment.runs]
    for table in ("derived.releases", "derived.shipments"):
        database.run_template("releases/derived/releases.forget", {"table": table}, series=list(touched))
    database.append("derived.releases", _RELEASE_COLUMNS, releases)
    database.append("derived.shipments", ["series", "release", "first_number", "last_number"], runs)


def _among_twins(tag: Tag) -> tuple[object, ...]:
    """Return the sort key among tags of one commit: `v1.0.1` comes before a `v1` that moves with each release."""
    return -len(tag.version.order[0]), tag.version.order
