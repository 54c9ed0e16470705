"""Reading a tag's name as a prefix and a version."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from attrs import frozen
from packaging.version import InvalidVersion
from packaging.version import Version as Pep440

_STAGE = r"(?:alpha|beta|canary|cr|dev|milestone|next|nightly|pre(?:view)?|rc|snapshot|[abcm](?=\d))"
_SUFFIX = rf"""(?P<suffix>
    [a-z] | [-.]?(?:final|ga|release|stable|(?:post|p|sp)\d+)
    | (?P<pre> (?:\.?post\d+)?[-._]?{_STAGE}[-.\w]* | (?<=\d)-[\w.-]+ )
)?(?P<build>\+[\w.-]+)?"""
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"[0-3]\d"
# The first of these that matches counts.
_NAMES = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE | re.ASCII)
    for pattern in (
        # A date after any other word is as likely to name a backup as a release.
        rf"""(?P<prefix>(?:release|rel|stable|version)[-/_.]?|)v?
        (?P<numbers>(?:{_YEAR}-{_MONTH}-{_DAY}|{_YEAR}{_MONTH}{_DAY})(?:[-.]\d{{1,2}})?){_SUFFIX}(?<!-\d{{4}})""",
        rf"(?P<prefix>.*?)(?P<numbers>(?:(?<![a-z])v\.?|(?<![\d.]))\d+(?:[._]\d+)+){_SUFFIX}",
        rf"(?P<prefix>.*?)(?P<numbers>(?<![a-z])v\.?\d+){_SUFFIX}",
    )
]
_NUMBER = re.compile(r"(\d{1,18})")
_SEPARATORS = "-/@_"
STAGE_PREFIXES = ("rc", "alpha", "beta", "pre", "preview", "candidate")
"""Prefixes that name no series, and make the tag a pre-release of another, as in `rc-8_22_0-1`."""


@frozen
class Version:
    """What a release tag's name says."""

    series: str
    """What stands before the version. Whether that continues another series is not known yet."""
    text: str
    numbers: tuple[int, ...]
    line: str | None
    is_prerelease: bool
    order: tuple[Pep440, tuple[str | int, ...]]
    """A sort key that puts lower versions first."""


def read_tag(name: str, globs: Sequence[str]) -> Version | None:
    """Return None for a tag that is no release: one that no glob matches, or with no globs, one without a version."""
    if globs and not any(fnmatchcase(name, glob) for glob in globs):
        return None
    if found := next(filter(None, (pattern.fullmatch(name) for pattern in _NAMES)), None):
        series, digits = found["prefix"].rstrip(_SEPARATORS), _NUMBER.findall(found["numbers"])
        is_prerelease = bool(found["pre"]) or series.lower() in STAGE_PREFIXES
        text = ".".join(digits) if "_" in found["numbers"] else found["numbers"].lstrip("vV.")
        order = _order(".".join(digits), found["suffix"] or "", found["build"] or "", is_prerelease)
        text += name[found.end("numbers") :]
        return Version(series, text, tuple(map(int, digits)), ".".join(digits[:2]), is_prerelease, order)
    series = re.split(r"\d", name)[0].rstrip(_SEPARATORS) if _NUMBER.search(name) else ""
    return Version(series, name, (), None, False, (Pep440("0"), _naturally(name))) if globs else None


def _order(numbers: str, suffix: str, build: str, is_prerelease: bool) -> tuple[Pep440, tuple[str | int, ...]]:
    """Order as PEP 440 does, which also fits most of SemVer. Other suffixes go before or after all that it knows."""
    try:
        version = Pep440(numbers + suffix + build)
        if version.is_prerelease == is_prerelease:  # It reads 1.0.0-1 as later than 1.0.0, and 1.1.1a as earlier.
            return version, ()
    except InvalidVersion:
        pass
    if not is_prerelease and suffix.lower().lstrip("-.") in ("", "final", "ga", "release", "stable"):
        return Pep440(numbers), ()
    return Pep440(numbers + _nearest_stage(suffix.lower(), is_prerelease)), _naturally(suffix.lower())


def _nearest_stage(suffix: str, is_prerelease: bool) -> str:
    if not is_prerelease:
        return ".post0"
    stage = re.match(r"[-._]?(alpha|beta|rc|cr|m(?=\d)|milestone)[-._]?(\d{0,18})", suffix)
    return {"cr": "rc", "m": "b", "milestone": "b"}.get(stage[1], stage[1]) + stage[2] if stage else ".dev0"


def _naturally(text: str) -> tuple[str | int, ...]:
    return tuple(int(part) if index % 2 else part for index, part in enumerate(_NUMBER.split(text)))
