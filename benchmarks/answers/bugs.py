"""Laws about which releases have a bug."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.answers.releases import is_in, keeps_to, package_folders
from benchmarks.answers.sample import Comparison, Sample

_PLAIN_FIXES = """
with involved as (
    select hash from derived.copy_groups union select hash from staging.carriers
    union select earlier_hash from staging.undoings
),
mending as materialized (from staging.fixing_commits anti join involved using (hash)),
bounds as materialized (from staging.bug_bounds('mending'))
select hash, list(distinct origin)
from bounds join commits using (hash)
where hash not in (select hash from staging.series_at_risk('bounds') where left_with is not null)
group by hash, date
having not bool_or(coalesce(origin in (from involved), false))
order by date desc, hash"""
_BACKPORTED_FIXES = """
with mending as materialized (from staging.fixing_commits)
select hash, list(copy)
from staging.copies_of('mending') join commits using (hash)
where copy in (select hash from release_commits)
group by hash, date
having count(*) > 1 and not bool_or(copy in (select earlier_hash from staging.undoings))
order by date desc, hash"""
_VERSIONS = "select name, series, line, height from derived.releases where not is_floating order by height"


def affected_releases_are_gits(sample: Sample) -> Iterator[Comparison]:
    """Without a copy, a revert or a move between packages, the listed tags hold an origin and lack the fix."""
    sample.ledger.require_layer("lines")  # Only a view would ask for it, and the bounds are read from a step.
    picked, series_of = sample.pick(_PLAIN_FIXES), dict(sample.rows("select name, series from releases"))
    affected = _affected(sample, [fix for fix, _ in picked])
    other_roots = sample.git("rev-list", "--max-parents=0", "--tags", "^HEAD").split()
    at_root = set(sample.column("select series from releases where folder is null"))
    for fix, origins in picked:
        listed = {series_of[name] for name in affected[fix]}
        # A series may also count for having had the package at the root, or as the package had none of its own yet.
        counted = (own | (at_root & listed)) if (own := _released_series_changed_by(sample, fix)) else listed
        held = [] if None in origins else [f"--contains={origin}" for origin in origins + other_roots]
        theirs = {
            tag for tag in sample.git("tag", *held, "--no-contains", fix).split() if series_of.get(tag) in counted
        }
        yield f"the releases with the bug of {fix}", {"affected_releases": set(affected[fix]), "git": theirs}


def a_line_that_got_a_fix_had_the_bug(sample: Sample) -> Iterator[Comparison]:
    """A line of releases with a copy of a backported fix has an affected release, unless it began with the fix."""
    picked, lines = sample.pick(_BACKPORTED_FIXES), defaultdict[tuple[str, str], list[str]](list)
    for name, series, line, _ in sample.rows(_VERSIONS):
        lines[series, line].append(name)
    affected = _affected(sample, [fix for fix, _ in picked])
    for fix, copies in picked:
        fixed = set(sample.git("tag", *(f"--contains={copy}" for copy in copies)).split())
        own = _released_series_changed_by(sample, fix)
        mended = {
            line for line, names in lines.items() if line[0] in own and fixed & set(names) and names[0] not in fixed
        }
        with_the_bug = {line for line in mended if affected[fix].keys() & lines[line]}
        yield f"the lines that got {fix}", {"affected_releases": with_the_bug, "git": mended}


def likely_lies_within_listed(sample: Sample) -> Iterator[Comparison]:
    """The likely ranges of `show` lie within its others, and both are those of `affected_releases`."""
    newest = (
        "select hash from fixes where on_head and exists (from releases) order by is_security desc, date desc, hash"
    )
    fixes, versions = [fix for (fix,) in sample.pick(newest)], sample.rows(_VERSIONS)
    affected, places = _affected(sample, fixes), {name: (series, height) for name, series, _, height in versions}

    def within(ranges: Sequence[dict[str, Any]]) -> set[str]:
        ends = [(places[each["first_affected"]], places[each["last_affected"]]) for each in ranges]
        return {name for name, place in places.items() if any(first <= place <= last for first, last in ends)}

    for fix in fixes:
        parts = sample.show("commit", fix).parts
        listed, likely = within(parts["affected"]), within(parts["likely_affected"])
        in_view = {name: is_likely for name, is_likely in affected[fix].items() if name in places}
        yield (
            f"the listed releases of {fix}",
            {"show": listed, "with the likely": listed | likely, "view": set(in_view)},
        )
        yield f"the likely releases of {fix}", {"show": likely, "view": set(filter(in_view.get, in_view))}


def _affected(sample: Sample, fixes: list[str]) -> dict[str, dict[str, bool]]:
    """Return each fix's listed releases, each with whether it is likely."""
    found = defaultdict[str, dict[str, bool]](dict)
    query = "select hash, release, is_likely from affected_releases where hash in (select unnest($fixes::varchar[]))"
    for fix, release, is_likely in sample.rows(query, fixes=fixes):
        found[fix][release] = is_likely
    return found


def _released_series_changed_by(sample: Sample, fix: str) -> set[str]:
    """Return the series whose package a fix changes, and which were being released then."""
    folders = package_folders(sample)
    paths = sample.git("diff-tree", "-r", "-c", "-z", "--no-commit-id", "--name-only", fix).split("\0")[:-1]
    begun = """select series, series.folder is null and max(own.rank) < (
            select max(rank) from releases join derived.commits using (hash) where rank < fix.rank)
        from releases join derived.commits as own using (hash) join derived.series using (series),
            derived.commits as fix
        where fix.hash = $fix group by series, series.folder, fix.rank having min(own.rank) < fix.rank"""
    changes_root = not keeps_to(paths, set().union(*folders.values()))
    around = ([each for own in folders.values() for each in own if is_in(path, [each])] for path in paths)
    innermost = {max(each, key=len) for each in around if each}
    overtaken = {
        series: is_overtaken
        for series, is_overtaken in sample.rows(begun, fix=fix)
        if (innermost & folders[series] if series in folders else changes_root)
    }
    current = {series for series, is_overtaken in overtaken.items() if not is_overtaken}
    return set(overtaken) if current - set(folders) else current
