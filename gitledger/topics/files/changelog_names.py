"""Recognises changelogs and changelog fragments by their paths.

A fragment is a file with the entry for a single change. Tools such as towncrier collect them at release time.
"""

import re
from functools import lru_cache

from gitledger.topics.files.changelog_entries import section_of
from gitledger.topics.files.languages import language_of

CHANGELOG_NAME = r"change(?:log|s)|news|history|rel(?:ease[-_]?)?notes|whatsnew"
"""Matches the file name of a changelog, in lower case and without its extension."""
TOWNCRIERS_FOLDERS = ("changelog", "changelog.d", "changes", "news", "newsfragments")
"""Where projects keep towncrier's fragments, in lower case."""
SCRIVS_FOLDER, CHANGESETS_FOLDER, ANSIBLES_FOLDER = "changelog.d", ".changeset", "changelogs/fragments"

_CHANGELOG_FILE = re.compile(rf"(?:{CHANGELOG_NAME})(?:\.|$)")
_NAMED_FOR_MANY_ENTRIES = re.compile(rf"{CHANGELOG_NAME}|release|unreleased|v?\d+\.\d")
_TYPE_IN_A_NAME = re.compile(r".+?\.([a-z]+)(?:\.\d+)?(?:\.(?:adoc|markdown|md|rst|txt))?")


@lru_cache(maxsize=8192)
def holds_release_notes(path: str) -> bool:
    """Tell whether a file is a changelog, judging by its name, or a fragment, judging by its folder.

    >>> holds_release_notes("docs/NEWS.rst"), holds_release_notes(".changeset/a.md"), holds_release_notes("history.rs")
    (True, True, False)
    """
    folder, _, name = path.lower().rpartition("/")
    if _CHANGELOG_FILE.match(name):
        return language_of(name).grammar is None  # `history.rs` is code, but `history.html` may be a changelog.
    is_in_a_folder_of_entries = folder.rpartition("/")[2] in (*TOWNCRIERS_FOLDERS, CHANGESETS_FOLDER)
    return (is_in_a_folder_of_entries and language_of(name).kind == "prose") or is_surely_a_fragment(path)


def is_fragment(path: str) -> bool:
    """Tell whether a file of release notes is a fragment, which describes a single change.

    A fragment is named after its issue or at random, and other such files have names like `NEWS` or `v1.2.md`.
    """
    folder, _, name = path.lower().rpartition("/")
    return folder.endswith(CHANGESETS_FOLDER) or is_surely_a_fragment(path) or not _NAMED_FOR_MANY_ENTRIES.match(name)


def is_surely_a_fragment(path: str) -> bool:
    """Tell whether a path follows towncrier's or Ansible's convention for fragments, and so can be nothing else.

    >>> is_surely_a_fragment("CHANGES/12.1.bugfix"), is_surely_a_fragment("changes/apply.test.py")
    (True, False)
    """
    folder, _, name = path.lower().rpartition("/")
    if folder.rpartition("/")[2] in TOWNCRIERS_FOLDERS:
        return bool((found := _TYPE_IN_A_NAME.fullmatch(name)) and section_of(found[1]))
    return f"/{folder}".endswith(f"/{ANSIBLES_FOLDER}") and name.endswith((".yml", ".yaml"))
