"""Extracts cheap facts from a patch, such as whether it adds a test or changes only comments.

The rules that classify commits use them. They come from regular expressions, and no language is parsed.
"""

import re
from hashlib import blake2b
from typing import Literal, NamedTuple

from gitledger.git.text import decode_text
from gitledger.topics.files.changelog_entries import COMMENT, lines_of_added_entries
from gitledger.topics.files.changelog_names import holds_release_notes, is_fragment
from gitledger.topics.files.code_lines import CHANGED_CODE
from gitledger.topics.files.comments import changes_only_comments
from gitledger.topics.files.fingerprints import fingerprint_lines
from gitledger.topics.files.inline_tests import (
    count_inline_test_lines,
    measure_inline_test_growth,
    without_inline_tests,
)
from gitledger.topics.files.languages import LANGUAGES, language_of
from gitledger.topics.files.layout import compare_layout, strip_layout

# Describing patches is the most expensive step of indexing. So it skips larger patches, and also prose, translations
# and data, about which it would tell nothing.
_MAX_DESCRIBED_BYTES = 1 << 17
# Nearly every fix changes a file by a smaller patch, and fingerprinting larger ones would cost time and space.
_MAX_FINGERPRINTED_BYTES = 1 << 14

_ADDED_RUN = re.compile(rb"\n\+.*+(?:\n\+.*+)*+")
_REMOVED_RUN = re.compile(rb"\n-.*+(?:\n-.*+)*+")
_LAYOUT_BYTES = b" \t\r\n,"  # Formatters add and remove trailing commas.
# The test patterns of all languages apply to every file, because templates and generators contain code in other
# languages.
_TEST = "|".join(sorted({pattern for language in LANGUAGES.values() for pattern in language.tests}))
_PUBLIC_NAME = (
    r"pub (?:\w+ )?(?:fn|struct|enum|trait|mod|type)\b|impl\b.* for \w|export |public (?!void test)"
    r"|func (?:\([^)\n]*\) )?[A-Z]|def [a-z]|async def [a-z]|class [A-Z]"
)
# Matches the declaration of a test or of a public name. The group is empty for a public name.
_DECLARATION = re.compile(rf"\n[ \t]*+(?:({_TEST})|{_PUBLIC_NAME})".encode())
# A guard is a null check, a bounds check or an exception handler. It is the point of a change only if the patch is
# short, and searching longer patches would cost time.
_MAX_BYTES_SEARCHED_FOR_GUARDS = 600
_GUARD = re.compile(
    rb"""\n[ \t}]*+(?: catch\b | except\b | finally\b | (?:else\ |el)?if\b.*?
        (?: null | NULL | nil | None | undefined | is_(?:none|some|empty) | isEmpty
          | \(!\w | [<>]=?\ (?:0|\S*(?:len|size)) )
    )""",
    re.VERBOSE,
)

_HEADING = re.compile(rb"[ +](?:#+ |=+ |\*\*\w[\w ]*\*\*:?\s*$|\w[\w ]{0,20}:?\s*$)")
_COMMENT = re.compile(COMMENT.encode())
_FIXES = re.compile(rb"(?:\b|_)(?:bug ?)?fixe[ds]\b", re.IGNORECASE)
_FIX_ENTRY = re.compile(rb"""\+\s*(?:[-*]\W*(?:bug ?)?fix|<action\b.*type=["']fix)""", re.IGNORECASE)
_ENTRY = re.compile(rb"\+\s*[-*] ")
# A commit that adds more than this to a changelog is writing the notes of a whole release, and not of one change.
_MAX_NOTE_BYTES = 2000
_WORD = re.compile(rb"[A-Za-z0-9\x80-\xff]+")
# An added line rewords a removed line if it keeps at least this many of its words, and this share of them.
_FEWEST_KEPT_WORDS = 4
_LEAST_KEPT_SHARE = 0.75


Edit = Literal["layout", "indentation", "comments", "code"]


class Content(NamedTuple):
    """Facts about the changed lines of one file. A field is None where it does not apply.

    The fields are columns of `raw.file_changes`, and `sql/files/layer.sql` describes them.
    """

    edit: Edit | None = None
    adds_test: bool | None = None
    test_lines: int | None = None
    test_growth: int | None = None
    adds_api: bool | None = None
    digest: int | None = None
    written_prints: list[int] | None = None
    """The fingerprints of the added lines. This field and the next are named after their stored columns."""
    removed_prints: list[int] | None = None
    adds_guard: bool | None = None
    announces_fix: bool | None = None
    added_notes: str | None = None
    entry_lines: list[int] | None = None
    """The line numbers at which a changelog gains entries. They are not stored, but tell the layer what to parse."""


NO_CONTENT = Content()


def describe_content(path: str, hunks: bytes) -> Content | None:
    """Describe one file's patch, or return None if it is too large. In `hunks`, a newline precedes every line."""
    if len(hunks) > _MAX_DESCRIBED_BYTES:
        return None
    notes = _describe_notes(path, hunks) if holds_release_notes(path) else NO_CONTENT
    if (language := language_of(path)).kind in ("prose", "data"):
        return notes
    added, removed = _changed_lines(hunks)
    new_stripped, old_stripped = added.translate(None, _LAYOUT_BYTES), removed.translate(None, _LAYOUT_BYTES)
    layout = compare_layout(path, hunks) if strip_layout(new_stripped) == strip_layout(old_stripped) else None
    code_line = None if layout else CHANGED_CODE.search(hunks)
    changes_code = code_line and not changes_only_comments(language, hunks, code_line.end(), added, removed)
    new = _DECLARATION.findall(added)
    old = _DECLARATION.findall(removed) if new else []
    test_lines = count_inline_test_lines(hunks) if language.has_inline_tests else 0
    if test_lines:  # The digest leaves tests out, because a backport often has the same code but a different test.
        stripped_code = [lines.translate(None, _LAYOUT_BYTES) for lines in _changed_lines(without_inline_tests(hunks))]
        new_stripped, old_stripped = stripped_code if any(stripped_code) else (new_stripped, old_stripped)
    edit: Edit = layout or ("code" if changes_code else "comments")
    written_fingerprints, removed_fingerprints = _fingerprints(hunks, edit)
    return Content(
        edit=edit,
        adds_test=len(new) - new.count(b"") > len(old) - old.count(b""),
        test_lines=test_lines,
        test_growth=test_lines and measure_inline_test_growth(hunks),
        adds_api=new.count(b"") > old.count(b""),
        digest=int.from_bytes(blake2b(old_stripped + b"\0" + new_stripped, digest_size=8).digest(), signed=True),
        written_prints=written_fingerprints,
        removed_prints=removed_fingerprints,
        adds_guard=adds_guard(added, removed),
        announces_fix=notes.announces_fix,
        added_notes=notes.added_notes,
        entry_lines=notes.entry_lines,
    )


def _describe_notes(path: str, hunks: bytes) -> Content:
    entry_lines = None if is_fragment(path) else lines_of_added_entries(hunks)
    hunks = _COMMENT.sub(b"", hunks)
    return Content(announces_fix=announces_fix(hunks), added_notes=added_notes(hunks), entry_lines=entry_lines)


def _fingerprints(hunks: bytes, edit: Edit) -> tuple[list[int], list[int]] | tuple[None, None]:
    """Return the fingerprints of the added and of the removed lines, or None for both if the patch is too large.

    Only the fingerprints of fixes are ever used. They are still computed for every commit, because a later rule or
    setting can turn any commit into a fix when the repository is no longer available. Having git diff the fixes a
    second time would also cost more than it saves.
    """
    if len(hunks) > _MAX_FINGERPRINTED_BYTES:
        return None, None
    return ([], []) if edit in ("layout", "comments") else fingerprint_lines(hunks)


def _changed_lines(hunks: bytes) -> tuple[bytes, bytes]:
    added, removed = b"".join(_ADDED_RUN.findall(hunks)), b"".join(_REMOVED_RUN.findall(hunks))
    return added.replace(b"\n+", b"\n"), removed.replace(b"\n-", b"\n")


def adds_guard(added: bytes, removed: bytes) -> bool:
    """Tell whether a few added lines have more null checks, bounds checks and handlers than the removed ones."""
    if len(added) > _MAX_BYTES_SEARCHED_FOR_GUARDS:
        return False
    count = len(_GUARD.findall(added))
    return count > 0 and count > len(_GUARD.findall(removed))


def added_notes(hunks: bytes) -> str | None:
    """Return the lines that a patch adds to a changelog, except moved and reworded ones. None if it adds too much."""
    added, removed = _changed_lines(hunks)
    moved = set(removed.split(b"\n"))
    new = [line for line in added.split(b"\n") if line.strip() and line not in moved]
    if sum(map(len, new)) + len(new) > _MAX_NOTE_BYTES:
        return None
    gone = [set(_WORD.findall(line)) for line in moved.difference(added.split(b"\n"))]
    return decode_text(b"\n".join(line for line in new if not _rewords_one_of(line, gone))) or None


def _rewords_one_of(line: bytes, others: list[set[bytes]]) -> bool:
    """Tell whether a line keeps most of the words of one of the `others`, and so still describes the same change."""
    words = set(_WORD.findall(line))
    return any(len(words & other) >= max(_FEWEST_KEPT_WORDS, _LEAST_KEPT_SHARE * len(other)) for other in others)


def announces_fix(hunks: bytes) -> bool:
    """Tell whether a changelog gains an entry that calls itself a fix, or stands under a heading such as "Fixed"."""
    is_among_fixes = False
    for line in hunks.split(b"\n"):
        if line.startswith(b"@@") or _HEADING.match(line):
            is_among_fixes = bool(_FIXES.search(line))
        elif _FIX_ENTRY.match(line) or (is_among_fixes and _ENTRY.match(line)):
            return True
    return False
