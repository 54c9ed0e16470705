"""Which versions have the bug that a fix mends: two ranges, the evidence for each, and what is not known."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import Factory, frozen

from gitledger.store.database import Database

_DOUBTS = {
    "cut off": "its lines lead to history that the repository lacks",
    "unread": "git cannot tell all that the fix changes",
    "no line": "the fix changes no code that was there before",
    "no package": "the fix changes no package that had releases of its own",
    "shallow": "a shallow clone may lack releases",
}


class VersionRange(NamedTuple):
    """An unbroken run of one series' versions."""

    series: str
    versions: str
    """As an advisory would write it, such as `>= 1.2.0, < 1.4.1`."""
    first_affected: str
    last_affected: str
    fixed_in: str | None


class Beginning(NamedTuple):
    """The commit at which a range begins, and what points to it."""

    is_likely: bool
    origin: str
    date: datetime | None
    subject: str
    ground: str
    """`setting`, `message` or `line`. The rest is known for a line."""
    traced: str | None
    """The fix, or the copy of it, whose parent has the line."""
    path: str | None
    line_number: int | None
    blob: str | None


@frozen
class AffectedVersions:
    """What is known of the releases that have one bug."""

    possible: list[VersionRange] = Factory(list)
    """Those that cannot be ruled out."""
    likely: list[VersionRange] = Factory(list)
    beginnings: list[Beginning] = Factory(list)
    doubts: list[str] = Factory(list)

    @property
    def summary(self) -> str:
        """How far to trust the ranges, in a sentence or two."""
        if self.doubts:
            rest = " No release that lacks the fix can be ruled out." * bool(self.possible)
            return f"Which versions have the bug is not known: {_DOUBTS[self.doubts[0]]}.{rest}"
        if any(each.ground == "setting" for each in self.beginnings):
            opening = "Both ranges follow from" if self.possible else "No release has the bug, going by"
            return f"{opening} the cause that the setting fixes.causes states."
        if not self.possible:
            return "No release has the bug: the code that the fix mends is in none."
        if not self.likely:
            return "The bug was likely never released. But some of the code at the fix was, so that is not certain."
        return "The likely range is an estimate. To be safe, upgrade from any version that cannot be ruled out."


def find_affected_versions(
    database: Database, fixes: Sequence[str], *, is_shallow: bool
) -> dict[str, AffectedVersions]:
    """Return what is known for each of some fixes, on any ref. It needs the layer `lines`."""
    database.run("lines.find_fixes", hashes=list(fixes))
    database.run("lines.find_bounds")
    found = {fix: AffectedVersions() for fix in fixes}
    for fix, is_likely, *rest in database.rows("lines.ranges"):
        (found[fix].likely if is_likely else found[fix].possible).append(VersionRange(*rest))
    for fix, *rest in database.rows("lines.beginnings"):
        found[fix].beginnings.append(Beginning(*rest))
    for fix, doubt in database.rows("lines.doubts"):
        found[fix].doubts.append(doubt)
    for each in found.values():
        if is_shallow and not each.possible:
            each.doubts.append("shallow")
    return found
