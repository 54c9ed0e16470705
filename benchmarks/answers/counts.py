"""Laws about what `show` and `notes` count."""

from collections.abc import Iterator
from itertools import chain

from benchmarks.answers.sample import Comparison, Sample

# For each kind of thing: the names to choose from, each with its commits and fixes as the views count them.
_VIEWS = {
    "file": "select path, commit_count, fix_count from hotspots order by commit_count desc, path",
    "feature": "select feature, commit_count, fix_count from features order by commit_count desc, feature",
    "folder": """
        select folder, count(distinct hash) as commit_count, count(distinct fix_key)
        from (
            select hash, unnest([regexp_extract(current_path, '^(([^/]+/){' || depth || '})', 1) for depth in [1, 2]])
            from file_history
        ) as below(hash, folder)
        semi join (from staging.commits where not is_routine) using (hash)
        left join fixes using (hash)
        where folder != ''
        group by folder
        order by commit_count desc, folder""",
    "release": """
        select release, count(*), count(distinct fix_key)
        from release_commits
        join (select name as release, date as released_at from releases) using (release)
        left join fixes using (hash)
        group by release
        order by max(released_at) desc, release""",
}


def counts_equal_lists_and_views(sample: Sample) -> Iterator[Comparison]:
    """A count in `show` equals its list's total, the rows of that list, and what the views count."""
    for kind, query in _VIEWS.items():
        for name, *in_views in sample.pick(query):
            found = sample.show(kind, name)
            for fact, part, in_view in zip(("commit_count", "fix_count"), ("commits", "fixes"), in_views, strict=True):
                distinct_rows = len({row["hash"] for row in found.parts[part]})
                counts = {"its count": found.facts[fact], "its total": found.totals[part], "its rows": distinct_rows}
                yield f"the {part} of the {kind} {name}", {**counts, "the view": in_view}
            if kind == "release":
                in_notes = sample.ledger.notes(name).commit_count
                yield f"the commits of {name}", {"show": found.facts["commit_count"], "notes": in_notes}


def keys_tell_rows_apart(sample: Sample) -> Iterator[Comparison]:
    """No two rows of a view have the same key, or an export of changes could not say which it means."""
    unbuilt = sample.ledger.unbuilt_views()
    for each in (each for each in sample.ledger.schema() if each.view not in unbuilt):
        key = ", ".join(f'"{name}"' for name in each.key)
        [(rows, keys)] = sample.rows(f"select count(*), count(distinct row({key})) from {each.view}")
        yield each.view, {"rows": rows, "keys": keys}


def commits_are_those_of_git(sample: Sample) -> Iterator[Comparison]:
    """The notes of a range and `show` of a commit name what git does."""
    pairs = """select earlier.hash || '..' || own.hash from releases as own
        join releases as earlier on earlier.name = own.previous order by own.date desc, own.name"""
    for (span,) in sample.pick(pairs):
        notes, listed = sample.ledger.notes(span), set(sample.git("rev-list", span).split())
        noted = set(chain.from_iterable(entry.hashes for entry in notes.entries))
        yield f"the size of {span}", {"notes": notes.commit_count, "git": len(listed)}
        yield f"the commits with a line in {span}", {"notes": noted, "those that git lists": noted & listed}
    for (commit,) in sample.pick("select hash from fixes semi join file_changes using (hash) order by date desc, hash"):
        paths = sample.git("diff-tree", "-r", "-M", "-z", "--root", "--no-commit-id", "--name-only", commit)
        shown = {row["path"] for row in sample.show("commit", commit).parts["files"]}
        yield f"the files of {commit}", {"show": shown, "git": set(paths.split("\0")[:-1])}
