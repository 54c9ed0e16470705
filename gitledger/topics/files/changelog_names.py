"""Telling a changelog, and a file that holds one entry for it, by their paths."""

import re
from functools import lru_cache

from gitledger.topics.files.languages import language_of

CHANGELOG_NAME = r"change(?:log|s)|news|history|rel(?:ease[-_]?)?notes|whatsnew"
"""What a changelog is called, in lower case and without its ending."""

_NAMED = re.compile(rf"(?:{CHANGELOG_NAME})(?:\.|$)")
_FOLDERS_OF_ENTRIES = ("changelog", "changelog.d", "changes", "news", "newsfragments", ".changeset")
_NAMED_FOR_MANY_ENTRIES = re.compile(rf"{CHANGELOG_NAME}|release|unreleased|v?\d+\.\d")


@lru_cache(maxsize=8192)
def holds_release_notes(path: str) -> bool:
    """Tell a changelog by its name, and a file of entries by the folder that collects them.

    >>> holds_release_notes("docs/NEWS.rst"), holds_release_notes(".changeset/a.md"), holds_release_notes("history.rs")
    (True, True, False)
    """
    folder, _, name = path.lower().rpartition("/")
    if _NAMED.match(name):
        return language_of(name).grammar is None  # `history.rs` is code, but `history.html` may be a changelog.
    return folder.rpartition("/")[2] in _FOLDERS_OF_ENTRIES and language_of(name).kind == "prose"


def is_fragment(path: str) -> bool:
    """Tell whether a file of release notes is one entry. That is named for its issue or at random."""
    return not _NAMED_FOR_MANY_ENTRIES.match(path.rpartition("/")[2].lower())
