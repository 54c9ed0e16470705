"""Finds the versions that have the bug which a fix repairs.

There are two answers: the versions that cannot be ruled out, and those that likely have it. Each comes with its
evidence, or with the reason why it is not known.
"""

import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from attrs import Factory, frozen

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import BlobReader
from gitledger.git.text import decode_text
from gitledger.topics.questions import Questions

_LONGEST_LINE = 200
_STATED_GROUNDS = {"setting": "fixes.causes states it", "message": "the fix's message blames it"}
_DOUBTS = {
    "no release": "no tag is a release",
    "cut off": "its lines lead to history that the repository lacks",
    "restored": "its lines were copied or brought back from older code",
    "unread": "not all that the fix changes can be read as text",
    "no line": "the fix changes no code that was there before",
    "no package": "the fix changes no package that had releases of its own",
    "shallow": "a shallow clone may lack releases",
}


class VersionRange(NamedTuple):
    """A range of consecutive versions of one release series."""

    series: str
    versions: str
    """As an advisory would write it, such as `>= 1.2.0, < 1.4.1`."""
    first_affected: str
    last_affected: str
    fixed_in: str | None


class Beginning(NamedTuple):
    """The commit at which an affected range begins, and the evidence for it."""

    is_likely: bool
    origin: str
    date: datetime | None
    subject: str
    evidence: str
    """The setting or message that names the commit, or the line that was traced to it: `4f2a9c1^:lib/url.c:80`."""
    line: str | None
    """The text of the traced line. None if there is no such line, or the repository is not at hand."""


@frozen
class AffectedVersions:
    """What is known of the releases that have one bug."""

    possible: list[VersionRange] = Factory(list)
    """The versions that cannot be ruled out."""
    likely: list[VersionRange] = Factory(list)
    beginnings: list[Beginning] = Factory(list)
    doubts: list[str] = Factory(list)
    """The reasons why the versions are not known, as keys of `_DOUBTS`."""

    @property
    def summary(self) -> str:
        """How far to trust the ranges, in a sentence or two."""
        if self.doubts:
            rest = " No release that lacks the fix can be ruled out." * bool(self.possible)
            return f"Which versions have the bug is not known: {_DOUBTS[self.doubts[0]]}.{rest}"
        if any(each.evidence == _STATED_GROUNDS["setting"] for each in self.beginnings):
            opening = "Both ranges follow from" if self.possible else "No release has the bug, going by"
            return f"{opening} the cause that the setting fixes.causes states."
        if not self.possible:
            return "No release has the bug: the code that the fix mends is in none."
        if not self.likely:
            return "The bug was likely never released. But some of the code at the fix was, so that is not certain."
        return "The likely range is an estimate. To be safe, upgrade from any version that cannot be ruled out."


def find_affected_versions(ledger: Questions, fixes: Sequence[str]) -> dict[str, AffectedVersions]:
    """Return the affected versions for each fix, which may be on any ref. This needs the layer `lines`."""
    database = ledger.database
    if not database.value("lines.has_releases"):
        return {fix: AffectedVersions(doubts=["no release"]) for fix in fixes}
    bounds = database.keep("lines.bounds", fixes=database.keep("lines.asked_fixes", hashes=list(fixes)))
    stretches = database.keep("lines.stretches", bounds=bounds)
    found = {fix: AffectedVersions() for fix in fixes}
    for fix, is_likely, *rest in database.rows("lines.ranges", stretches=stretches):
        (found[fix].likely if is_likely else found[fix].possible).append(VersionRange(*rest))
    beginnings = database.rows("lines.beginnings", bounds=bounds)
    lines = _read_lines(ledger, {(blob, number) for *_, blob, number in beginnings if blob})
    for fix, is_likely, origin, date, subject, ground, place, blob, number in beginnings:
        evidence, line = place or _STATED_GROUNDS[ground], lines.get((blob, number))
        found[fix].beginnings.append(Beginning(is_likely, origin, date, subject, evidence, line))
    for fix, doubt in database.rows("lines.doubts", bounds=bounds, stretches=stretches):
        found[fix].doubts.append(doubt)
    if ledger.is_shallow():
        for each in found.values():
            if not each.possible:
                each.doubts.append("shallow")
    return found


def _read_lines(ledger: Questions, places: Collection[tuple[str, int]]) -> dict[tuple[str, int], str]:
    """Return the text at each blob and line number. Only git has that, so without the repository there is none."""
    texts = dict[tuple[str, int], bytes]()
    if places:
        with suppress(NotARepositoryError), ledger.repository.temporary_sealed_git() as git, BlobReader(git) as reader:
            for blob, own in groupby(sorted(places), itemgetter(0)):
                lines = (reader.read(blob, sys.maxsize) or b"").split(b"\n")
                texts |= {each: lines[each[1] - 1] for each in own if each[1] <= len(lines)}
    return {place: decode_text(text).strip()[:_LONGEST_LINE] for place, text in texts.items() if text}
