"""What `show` says of a commit's releases: that it has none yet, and which versions have the bug that it fixes."""

from typing import Any

from gitledger.store.database import Database


def why_in_no_release(database: Database) -> str:
    """Explain why no release brings the chosen commit."""
    return str(database.value("show/release.standing"))


def affected_versions(database: Database) -> tuple[list[dict[str, Any]], str]:
    """Return the ranges of versions that have the bug which the chosen commit fixes, and how sure that is."""
    database.run("show/release.find_origin")
    if not (origins := database.rows("show/release.origin")):
        return [], "Which versions have the bug is unknown, because it has no best suspect."
    [(suspect, confidence)] = origins
    ranges = database.records("show/release.bug_ranges")
    claim = "Where the affected versions begin is" if ranges else "No release has the bug. That is"
    return ranges, f"{claim} only as sure as the suspect {suspect[:7]}: {confidence:.0%}."
