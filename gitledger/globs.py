"""Globs in the settings, which read like lines of a `.gitignore`."""

import re
from collections.abc import Callable, Sequence

# Matching backtracks at each wildcard, and settings may be hostile.
MAX_WILDCARDS = 5


def compile_globs(globs: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether a path matches. Raises ValueError for a bad glob."""
    if not globs:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # Slow to import, and most repositories have no globs.

    for glob in globs:
        if len(re.findall(r"\*+", glob)) > MAX_WILDCARDS:
            raise ValueError(f"{glob!r} has more than {MAX_WILDCARDS} wildcards")
    try:
        return GitIgnoreSpec.from_lines(
            glob.removeprefix(".") if glob[:2] == "./" else glob for glob in globs
        ).match_file
    except re.error as error:
        raise ValueError(f"not a valid glob: {error}") from error
