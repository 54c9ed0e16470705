"""Reading a tag's name as a prefix and a version."""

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
# The first of these that matches counts.
_NAMES = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE | re.ASCII)
    for pattern in (
        # A date after any other word is as likely to name a backup as a release.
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
"""Prefixes that name no series, and make the tag a pre-release of another, as in `rc-8_22_0-1`."""

Scheme = Literal["semver", "pep440"]
Order = tuple[Pep440, tuple[tuple[bool, int | str], ...]]
"""A sort key that puts lower versions first."""

_MANIFESTS_OF_SCHEMES: dict[Scheme, tuple[str, ...]] = {
    "semver": (
        *("Cargo.toml", "package.json", "deno.json", "jsr.json", "go.mod", "pubspec.yaml", "Chart.yaml", "mix.exs"),
        *("Package.swift", ".csproj", ".fsproj"),
    ),
    "pep440": ("pyproject.toml", "setup.py", "setup.cfg"),
}
_SEMVER_PRERELEASE = re.compile(r"(?P<numbers>\d{1,18}\.\d{1,18}\.\d{1,18})-(?P<identifiers>[\w.-]+)(?P<build>\+.+)?")
_AFTER_ALL_NUMBERS = "9" * 19


@frozen
class Version:
    """What a release tag's name says."""

    series: str
    """What stands before the version. Whether that continues another series is not known yet."""
    text: str
    numbers: tuple[int, ...]
    line: str | None
    is_prerelease: bool
    order: Order
    scheme: Scheme | None = None

    def under(self, scheme: Scheme | None) -> "Version":
        """Return the version as an ecosystem reads it. One that is not valid there keeps the general order.

        >>> canary, beta = read_tag("v2.0.0-canary.1", ()), read_tag("v2.0.0-beta.1", ())
        >>> canary.order < beta.order, canary.under("semver").order < beta.under("semver").order
        (True, False)
        """
        if scheme == "semver" and (found := _SEMVER_PRERELEASE.fullmatch(self.text)):
            identifiers = _sortable([*found["identifiers"].split("."), *filter(None, [found["build"]])])
            order = Pep440(f"{found['numbers']}.dev0"), identifiers
            return evolve(self, order=order, is_prerelease=True, scheme=scheme)
        if scheme == "pep440" and self.numbers and self.series.lower() not in STAGE_PREFIXES:
            with suppress(InvalidVersion):
                if (version := Pep440(self.text)).release == self.numbers:
                    return evolve(self, order=(version, ()), is_prerelease=version.is_prerelease, scheme=scheme)
        return self


def scheme_of(manifest: str) -> Scheme | None:
    """Return how the ecosystem of a manifest orders versions. The general order fits Maven's and RubyGems'."""
    return next((scheme for scheme, endings in _MANIFESTS_OF_SCHEMES.items() if manifest.endswith(endings)), None)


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


def _order(numbers: str, suffix: str, build: str, is_prerelease: bool) -> Order:
    """Order where no ecosystem says how: by PEP 440's stages, with other suffixes before or after all that it knows."""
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
    stage = re.match(r"[-._]?(alpha|beta|rc|cr|m(?=\d)|milestone)(?:(\.[a-z])|[-._]?(\d{0,18}))", suffix)
    if not stage:
        return ".dev0"
    name, word, number = stage.groups()
    return {"cr": "rc", "m": "b", "milestone": "b"}.get(name, name) + (_AFTER_ALL_NUMBERS if word else number)


def _naturally(text: str) -> tuple[tuple[bool, int | str], ...]:
    return _sortable(_NUMBER.split(text))


def _sortable(parts: Iterable[str]) -> tuple[tuple[bool, int | str], ...]:
    """Put numbers in their order and before words, as SemVer does with the parts of a pre-release."""
    return tuple((False, int(part)) if _NUMBER.fullmatch(part) else (True, part) for part in parts)
