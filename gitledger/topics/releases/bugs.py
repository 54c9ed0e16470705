"""What `show` says of a commit's releases: that it has none yet, and which versions have the bug that it fixes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from gitledger.store.database import Database


def why_in_no_release(database: Database) -> str:
    """Explain why no release brings the chosen commit."""
    [(is_held, changes_a_package)] = database.rows("releases/show.standing")
    if changes_a_package:
        return "Not released yet."
    return f"{'No release brings it' if is_held else 'Not released yet'}: it changes no package that has releases."


def affected_versions(database: Database) -> tuple[list[dict[str, Any]], str]:
    """Return the ranges of versions that have the bug which the chosen commit fixes, and how sure that is."""
    database.run("releases/show.find_origin")
    if not (origins := database.rows("releases/show.origin")):
        return [], "Which versions have the bug is unknown, because it has no best suspect."
    [(suspect, confidence)] = origins
    releases = database.records("releases/show.bug_states")
    ranges = [each for _, own in groupby(releases, lambda row: row["series"]) for each in _ranges(list(own))]
    claim = "Where the affected versions begin is" if ranges else "No release has the bug. That is"
    return ranges, f"{claim} only as sure as the suspect {suspect[:7]}: {confidence:.0%}."


def _ranges(releases: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield each unbroken run of affected releases, which come in the order of their versions."""
    groups = [list(group) for _, group in groupby(releases, lambda row: row["is_cured"] is False)]
    for group, following in zip(groups, [*(group[0] for group in groups[1:]), None], strict=True):
        first, last = group[0], group[-1]
        if first["is_cured"] is not False:
            continue
        fixed = following if following and following["is_cured"] else None
        upper = f", < {fixed['version']}" if fixed else f", <= {last['version']}" if following else ""
        is_single = first is last and following and not fixed
        yield {
            "series": first["series"],
            "versions": f"= {last['version']}" if is_single else f">= {first['version']}{upper}",
            "first_affected": first["name"],
            "last_affected": last["name"],
            "fixed_in": fixed and fixed["name"],
        }
