"""Parsing a tag's name into a prefix and a version, and ordering versions."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Literal

from attrs import evolve, frozen
from packaging.version import InvalidVersion
from packaging.version import Version as Pep440

_STAGE = r"(?:alpha|beta|canary|cr|dev|milestone|next|nightly|pre(?:view)?|rc|snapshot|[abcm](?=\d))"
_SUFFIX = rf"""(?P<suffix>
    [a-z] | [-.]?(?:final|ga|release|stable|(?:post|p|sp)\d+)
    | (?P<pre> (?:\.?post\d+)?[-._]?{_STAGE}[-.\w]* | (?<=\d)-[\w.-]+ )
)?(?P<build>\+[\w.-]+)?"""
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"[0-3]\d"
# These are tried in order: a date, a dotted .NET name, a version with several numbers, and a lone number after `v`.
_TAG_PATTERNS = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE | re.ASCII)
    for pattern in (
        # A date counts only alone or after these words. After any other, it is as likely to name a backup as a release.
        rf"""(?P<prefix>(?:release|rel|stable|version)[-/_.]?|)v?
        (?P<numbers>(?:{_YEAR}-{_MONTH}-{_DAY}|{_YEAR}{_MONTH}{_DAY})(?:[-.]\d{{1,2}})?){_SUFFIX}(?<!-\d{{4}})""",
        # The name of a package for .NET may end in a digit, as in `Shop.S3.1.0.0`.
        rf"(?P<prefix>[a-z]\w*(?:\.(?!v\d)[a-z]\w*)+\.)(?P<numbers>\d+(?:\.\d+){{2,}}){_SUFFIX}",
        rf"(?P<prefix>.*?)(?P<numbers>(?:(?<![a-z])v\.?|(?<![\d.])|(?<=[a-z]\.))\d+(?:[._]\d+)+){_SUFFIX}",
        rf"(?P<prefix>.*?)(?P<numbers>(?<![a-z])v\.?\d+){_SUFFIX}",
    )
]
_NUMBER = re.compile(r"(\d{1,18})")
_SEPARATORS = "-/@_."
STAGE_PREFIXES = ("rc", "alpha", "beta", "pre", "preview", "candidate")
"""Prefixes that are not the name of a series. They make the tag a pre-release, as in `rc-8_22_0-1`."""

Scheme = Literal["semver", "pep440"]
Order = tuple[Pep440, tuple[tuple[bool, int | str], ...]]
"""A sort key that puts lower versions first."""

_SEMVER_PRERELEASE = re.compile(r"(?P<numbers>\d{1,18}\.\d{1,18}\.\d{1,18})-(?P<identifiers>[\w.-]+)(?P<build>\+.+)?")
_AFTER_ALL_NUMBERS = "9" * 19


@frozen
class Version:
    """The parts of a release tag's name."""

    series: str
    """The prefix before the version. `series.py` may later merge it into a series with another name."""
    text: str
    """The version as an advisory would write it: `8.22.0` for the tag `curl-8_22_0`."""
    numbers: tuple[int, ...]
    line: str | None
    """The release line, which is the first two numbers, such as `7.2`. None if the tag has no version."""
    is_prerelease: bool
    order: Order
    scheme: Scheme | None = None

    def under(self, scheme: Scheme | None) -> "Version":
        """Return this version ordered by an ecosystem's scheme. If it is not valid there, it keeps the general order.

        >>> canary, beta = read_tag("v2.0.0-canary.1", ()), read_tag("v2.0.0-beta.1", ())
        >>> canary.order < beta.order, canary.under("semver").order < beta.under("semver").order
        (True, False)
        """
        if scheme == "semver" and (found := _SEMVER_PRERELEASE.fullmatch(self.text)):
            identifiers = _identifiers_key([*found["identifiers"].split("."), *filter(None, [found["build"]])])
            order = Pep440(f"{found['numbers']}.dev0"), identifiers
            return evolve(self, order=order, is_prerelease=True, scheme=scheme)
        if scheme == "pep440" and self.numbers and self.series.lower() not in STAGE_PREFIXES:
            with suppress(InvalidVersion):
                if (version := Pep440(self.text)).release == self.numbers:
                    return evolve(self, order=(version, ()), is_prerelease=version.is_prerelease, scheme=scheme)
        return self


def read_tag(name: str, globs: Sequence[str]) -> Version | None:
    """Parse a tag's name, or return None if the tag is not a release.

    If there are globs, a release is a tag that matches one. Otherwise it is a tag that ends in a version.

    >>> version = read_tag("tokio-util-0.7.12-rc.1", globs=())
    >>> version.series, version.numbers, version.is_prerelease
    ('tokio-util', (0, 7, 12), True)
    """
    if globs and not any(fnmatchcase(name, glob) for glob in globs):
        return None
    if found := next(filter(None, (pattern.fullmatch(name) for pattern in _TAG_PATTERNS)), None):
        series, digits = found["prefix"].rstrip(_SEPARATORS), _NUMBER.findall(found["numbers"])
        is_prerelease = bool(found["pre"]) or series.lower() in STAGE_PREFIXES
        text = ".".join(digits) if "_" in found["numbers"] else found["numbers"].lstrip("vV.")
        order = _general_order(".".join(digits), found["suffix"] or "", found["build"] or "", is_prerelease)
        text += name[found.end("numbers") :]
        return Version(series, text, tuple(map(int, digits)), ".".join(digits[:2]), is_prerelease, order)
    series = re.split(r"\d", name)[0].rstrip(_SEPARATORS) if _NUMBER.search(name) else ""
    return Version(series, name, (), None, False, (Pep440("0"), _natural_key(name))) if globs else None


def _general_order(numbers: str, suffix: str, build: str, is_prerelease: bool) -> Order:
    """Return the sort key of a version whose ecosystem is not known.

    This is the order of PEP 440. A suffix that PEP 440 lacks is sorted with the nearest stage that it has.
    """
    try:
        version = Pep440(numbers + suffix + build)
        # PEP 440 takes 1.0.0-1 for a post-release and 1.1.1a for a pre-release. In tags they are the opposite.
        if version.is_prerelease == is_prerelease:
            return version, ()
    except InvalidVersion:
        pass
    if not is_prerelease and suffix.lower().lstrip("-.") in ("", "final", "ga", "release", "stable"):
        return Pep440(numbers), ()
    return Pep440(numbers + _nearest_stage(suffix.lower(), is_prerelease)), _natural_key(suffix.lower())


def _nearest_stage(suffix: str, is_prerelease: bool) -> str:
    """Translate a suffix into one of PEP 440: `-cr2` gives `rc2`, and an unknown pre-release gives `.dev0`."""
    if not is_prerelease:
        return ".post0"
    stage = re.match(r"[-._]?(alpha|beta|rc|cr|m(?=\d)|milestone)(?:(\.[a-z])|[-._]?(\d{0,18}))", suffix)
    if not stage:
        return ".dev0"
    name, word, number = stage.groups()
    return {"cr": "rc", "m": "b", "milestone": "b"}.get(name, name) + (_AFTER_ALL_NUMBERS if word else number)


def _natural_key(text: str) -> tuple[tuple[bool, int | str], ...]:
    """Return a sort key that compares the numbers in a text by value, so that `build9` comes before `build10`."""
    return _identifiers_key(_NUMBER.split(text))


def _identifiers_key(parts: Iterable[str]) -> tuple[tuple[bool, int | str], ...]:
    """Return a sort key by SemVer's rule for pre-release identifiers: numbers compare by value, and before words."""
    return tuple((False, int(part)) if _NUMBER.fullmatch(part) else (True, part) for part in parts)
