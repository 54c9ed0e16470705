"""The parts of a title, such as "fix(parser)!: handle tabs" or "[abc-12] sync: add a lock"."""

import re
from typing import NamedTuple

from gitledger.topics.patterns import Pattern

CONVENTIONAL_TYPES = frozenset(
    """feat feature fix bugfix hotfix perf refactor revert release wip types dx workflow deps
    chore ci build docs doc style test tests""".split()
)
FIX_TYPES = ("fix", "bugfix", "hotfix")
FEATURE_TYPES = ("feat", "feature")

_GITMOJIS = {
    "fix": "🐛 🚑 🩹 :bug: :ambulance: :adhesive_bandage:",
    "feat": "✨ :sparkles:",
    "docs": "📝 💡 ✏ :memo: :pencil: :pencil2: :bulb:",
    "refactor": "♻ 🚚 ⚰ :recycle: :truck: :coffin:",
    "perf": "⚡ :zap:",
    "test": "✅ 🧪 :white_check_mark: :test_tube:",
    "style": "🚨 :rotating_light:",
    "ci": "👷 💚 :construction_worker: :green_heart:",
    "deps": "⬆ ⬇ 📌 :arrow_up: :arrow_down: :pushpin:",
    "release": "🔖 :bookmark:",
    "revert": "⏪ :rewind:",
}
_TYPE_OF_GITMOJI = {gitmoji: kind for kind, gitmojis in _GITMOJIS.items() for gitmoji in gitmojis.split()}

_TAGS = Pattern(
    r"^(?:\[[^\]]*\]:?|(?:[a-z][a-z0-9_]*[a-z]-|bug )\d+\b[.:,]?|#\d+:?|:\w+:"
    r"|[^\w\x{c0}-\x{1fff}\x{3000}-\x{d7ff}])+"
)
_OPENING_WORD = re.compile(r"(?!bug \d)\w++(?!-\d)", re.ASCII)
_PREFIX = re.compile(r"([\w./+-]++(?:, ?[\w./+-]++)*+)(?: ?\(([^)]*+)\))?!?:(?: ++|\Z)", re.ASCII)
_ALL_PREFIXES = Pattern(r"^(?:[^ :]+(?:, [^ :]+)*(?: ?\([^)]*\))?!?: +)+")

_BREAKING_PREFIX = Pattern(r"^[\w./+-]+(\([^)]*\))?!:|^breaking( changes?)?( ?\([^)]*\))?:")
_BREAKING_TAG = Pattern(r"[\[(]breaking([- ]changes?)?[\])]")
# It counts only among the opening tags. At the end of a title, a bot uses it for the version of a dependency.
_MAJOR_TAG = Pattern(r"\[(semver-)?major\]")
_BREAKING_LINE = Pattern(r"(?m)^[ *]*(BREAKING[- ]CHANGES?\b|(?i:breaking([- ]changes?)?):)|\[breaking-change\]")
_NOTHING_BREAKS = Pattern(r"(?i)breaking([- ]changes?)?\W+(none|no|n/a)\s*(\n|$)")
_UPDATE = Pattern(r"\bdeps\b|\b(bump|update|upgrade)[sd]?\b")
QUOTED_NOTES = Pattern(r"(?ism)(<details|<blockquote|^\W*(release notes|changelog)\W*$|^\W*sourced from).*")
"""Matches the part of a body from where it starts to quote another project's release notes."""


class Prefix(NamedTuple):
    """The "type(scope): " or "area: " that opens a title. An area may be a path, or a list such as "io, net"."""

    word: str
    scope: str
    rest: str
    """What follows the prefix."""


def split_prefix(title: str) -> Prefix | None:
    """Return the prefix that opens a title, if one does.

    >>> split_prefix("fix(parser)!: handle tabs")
    Prefix(word='fix', scope='parser', rest='handle tabs')
    """
    found = _PREFIX.match(title)
    return found and Prefix(found[1], found[2] or "", title[found.end() :])


def without_tags(title: str) -> str:
    """Remove the leading tags, tickets and emojis from a title, which must be in lower case."""
    return title if _OPENING_WORD.match(title) else title.removeprefix(_TAGS.first(title) or "")


def after_prefixes(title: str) -> str:
    """Return what a title says that the change does, after any number of prefixes."""
    return title.removeprefix(_ALL_PREFIXES.first(title) or "") if ": " in title else title


def gitmoji_type(title: str) -> str | None:
    """Return the conventional type that an opening gitmoji stands for."""
    opening = title[: title.find(":", 1) + 1] if title.startswith(":") else title[:1]
    return _TYPE_OF_GITMOJI.get(opening)


def declares_breaking(title: str, body: str, *, is_by_a_bot: bool) -> bool:
    """Tell whether the author says that the change breaks what users rely on. The title is in lower case."""
    if title.startswith(("💥", ":boom:")) or ("major]" in title and _MAJOR_TAG.is_in(_TAGS.first(title) or "")):
        return True
    if ("!:" in title or "breaking" in title) and (
        _BREAKING_PREFIX.is_in(without_tags(title)) or _BREAKING_TAG.is_in(title)
    ):
        return True
    if ("BREAKING" not in body and "reaking" not in body) or _NOTHING_BREAKS.is_in(body):
        return False
    # A dependency update quotes that project's release notes, whose breaking changes are not ours. If a bot wrote it,
    # the whole body is such a quotation.
    if _UPDATE.is_in(without_tags(title)):
        return not is_by_a_bot and _BREAKING_LINE.is_in(QUOTED_NOTES.remove(body))
    return _BREAKING_LINE.is_in(body)
