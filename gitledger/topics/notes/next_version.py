"""The version that Semantic Versioning implies for what is unreleased."""

from collections.abc import Sequence
from typing import NamedTuple

from gitledger.topics.notes.formats.common import only_deprecates
from gitledger.topics.notes.records import NextVersion, NoteEntry
from gitledger.topics.releases.tags import read_tag

_MAJOR, _MINOR, _PATCH = range(3)
_RAISES = {"breaking": _MAJOR, "feature": _MINOR}
_FIRST_YEAR = 1900

_Numbers = tuple[int, ...]


class Tagged(NamedTuple):
    """A release of a series."""

    name: str
    is_prerelease: bool
    on_head: bool
    year: int | None = None


def find_next_version(entries: Sequence[NoteEntry], releases: Sequence[Tagged]) -> NextVersion | None:
    """Return the latest release on HEAD, bumped for the most serious entry.

    Return None if there is nothing to release, or if the project does not use Semantic Versioning.
    """
    news = [entry for entry in entries if entry.section != "upkeep" and not entry.shipped_in]
    finals = [_numbers(each.name) for each in releases if not each.is_prerelease]
    finals_on_head = [_numbers(each.name) for each in releases if not each.is_prerelease and each.on_head]
    prereleases = [_numbers(each.name) for each in releases if each.is_prerelease and each.on_head]
    if not news or _counts_years(releases) or not any(finals_on_head or finals or prereleases):
        return None
    place = _place_raised_by(deciding := min(news, key=_place_raised_by))
    implied = _raised(max(finals_on_head or finals), place) if any(finals_on_head or finals) else ()
    if implied in finals:  # That version was already released from another branch, so HEAD is on the next release line.
        implied = _raised(max(finals), min(place, _MINOR))
    return NextVersion(".".join(map(str, max([implied, *prereleases]))), deciding)


def _counts_years(releases: Sequence[Tagged]) -> bool:
    """Tell whether the project uses calendar versions: its two highest major numbers are years, as in 25.1 and 26.1."""
    began: dict[int, int] = {}
    for numbers, year in ((_numbers(each.name), each.year) for each in releases):
        if numbers and year:
            began[numbers[_MAJOR]] = min(year, began.get(numbers[_MAJOR], year))
    return [began[major] % 100 == major for major in sorted(began)[-2:]] == [True, True]


def _place_raised_by(entry: NoteEntry) -> int:
    """Return which number an entry bumps: major, minor or patch. SemVer treats a deprecation like a feature."""
    deprecates = entry.section == "change" and only_deprecates(entry.title)
    return _MINOR if deprecates else _RAISES.get(entry.section, _PATCH)


def _numbers(tag: str) -> _Numbers:
    """Return a tag's major, minor and patch, or nothing for a date or another scheme."""
    version = read_tag(tag, ["*"])
    numbers = version.numbers if version else ()
    return (*numbers, 0, 0)[:3] if 0 < len(numbers) <= 3 and numbers[0] < _FIRST_YEAR else ()


def _raised(numbers: _Numbers, place: int) -> _Numbers:
    """Raise one number. Below 1.0, a breaking change raises the minor one.

    >>> _raised((1, 4, 2), _MAJOR), _raised((0, 4, 2), _MAJOR), _raised((1, 4, 2), _PATCH)
    ((2, 0, 0), (0, 5, 0), (1, 4, 3))
    """
    place = place if numbers[_MAJOR] else max(place, _MINOR)
    return (*numbers[:place], numbers[place] + 1, 0, 0)[:3]
