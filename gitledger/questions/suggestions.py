"""Hints for a mistyped name."""

from collections.abc import Sequence
from difflib import get_close_matches


def suggest(name: str, known: Sequence[str]) -> str | None:
    """Return a hint that names the known names nearest to a mistyped one."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    containing = [candidate for candidate in by_lower_case if name.lower() in candidate]
    near = [by_lower_case[match] for match in get_close_matches(name.lower(), by_lower_case) or containing[:3]]
    return f"Did you mean {', '.join(near)}?" if near else None
