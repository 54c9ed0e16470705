"""Recognises a bot by its name or its e-mail address."""

from functools import lru_cache

from gitledger.topics.patterns import Pattern, lower

_NAME = Pattern(
    r"\[bot\]|[-_ ](ro)?bot$|^(ro)?bot$|^(dependabot|renovate|greenkeeper|github[- ]actions?|bors$|semantic-release"
    r"|imgbot|snyk-|pre-commit-ci|(hosted )?weblate)"
)
_ADDRESS = Pattern(r"\[bot\]|(^|[-_.+])bot@|^actions?@github\.com$")


@lru_cache(maxsize=4096)
def has_a_bots_name(name: str, email: str) -> bool:
    """Tell whether a name or an address looks like a bot's, as `dependabot[bot]` and `release-bot@example.com` do."""
    return _NAME.is_in(lower(name)) or _ADDRESS.is_in(lower(email))
