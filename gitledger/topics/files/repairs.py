"""Signs of a repair in a patch: a new guard in the code, or a new entry among a changelog's fixes."""

import re

# Only in a short patch is a guard the point of the change, and longer ones would cost time to search.
_MAX_GUARDED_BYTES = 600
_GUARD = re.compile(
    rb"""\n[ \t}]*+(?: catch\b | except\b | finally\b | (?:else\ |el)?if\b.*?
        (?: null | NULL | nil | None | undefined | is_(?:none|some|empty) | isEmpty
          | \(!\w | [<>]=?\ (?:0|\S*(?:len|size)) )
    )""",
    re.VERBOSE,
)

_CHANGELOGS = ("changelog", "changes", "news", "history", "release-notes", "release_notes", "releasenotes")
_HEADING = re.compile(rb"[ +](?:#+ |=+ |\*\*\w[\w ]*\*\*:?\s*$|\w[\w ]{0,20}:?\s*$)")
_FIXES = re.compile(rb"\b(?:bug ?)?fixe[ds]\b", re.IGNORECASE)
_FIX_ENTRY = re.compile(rb"""\+\s*(?:[-*]\W*(?:bug ?)?fix|<action\b.*type=["']fix)""", re.IGNORECASE)
_ENTRY = re.compile(rb"\+\s*[-*] ")


def adds_guard(added: bytes, removed: bytes) -> bool:
    """Tell whether a few added lines have more null checks, bounds checks and handlers than the removed ones."""
    if len(added) > _MAX_GUARDED_BYTES:
        return False
    count = len(_GUARD.findall(added))
    return count > 0 and count > len(_GUARD.findall(removed))


def is_changelog(path: str) -> bool:
    """Tell a changelog by its name."""
    return path.rpartition("/")[2].partition(".")[0].lower() in _CHANGELOGS


def announces_fix(hunks: bytes) -> bool:
    """Tell whether a changelog gains an entry that calls itself a fix, or stands under a heading such as "Fixed"."""
    is_among_fixes = False
    for line in hunks.split(b"\n"):
        if line.startswith(b"@@") or _HEADING.match(line):
            is_among_fixes = bool(_FIXES.search(line))
        elif _FIX_ENTRY.match(line) or (is_among_fixes and _ENTRY.match(line)):
            return True
    return False
