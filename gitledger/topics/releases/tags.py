"""Reading a tag's name as a series and a version."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from attrs import frozen

_PRERELEASE = r"(?:alpha|beta|canary|cr|dev|milestone|next|nightly|pre(?:view)?|rc|snapshot|[abm](?=\d))"
_VERSION = re.compile(
    rf"""(?P<series>.*?)
    (?P<numbers> (?<![a-z])v\.?\d+(?:[._]\d+)* | (?<![\d.])\d+(?:[._]\d+)+ )
    (?: [a-z] | [-.]?(?:final|ga|release|(?:post|p|sp)\d+)
      | (?P<pre>[-._]?{_PRERELEASE}[-.\w]* | (?<=\d)-[\w.-]+) )?
    (?:\+[\w.-]+)?""",
    re.IGNORECASE | re.VERBOSE,
)


@frozen
class Version:
    """What a release tag's name says."""

    series: str
    is_prerelease: bool
    order: tuple[tuple[int, ...], bool, list[str | int]]
    """A sort key that puts lower versions first."""


def read_tag(name: str, globs: Sequence[str]) -> Version | None:
    """Return None for a tag that is no release: one that no glob matches, or with no globs, one without a version."""
    if globs and not any(fnmatchcase(name, glob) for glob in globs):
        return None
    naturally = [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", name))]
    if found := _VERSION.fullmatch(name):
        numbers = tuple(map(int, re.findall(r"\d{1,18}", found["numbers"])))
        return Version(found["series"].rstrip("-/@"), bool(found["pre"]), (numbers, not found["pre"], naturally))
    series = re.split(r"\d", name)[0].rstrip("-/@") if len(naturally) > 1 else ""
    return Version(series, False, ((), True, naturally)) if globs else None
