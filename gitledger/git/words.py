"""Cutting text into words: runs of ASCII letters, digits and underscores."""

import re

_WORD_BYTES = re.compile(rb"\w")
_OTHERS_AS_SPACES = bytes(byte if _WORD_BYTES.match(bytes([byte])) else 32 for byte in range(256))
_CHANGED_RUN = re.compile(rb"\n[-+].*+(?:\n[-+].*+)*+")


def cut_words(text: bytes) -> set[bytes]:
    """Return the words of any text."""
    return set(text.translate(_OTHERS_AS_SPACES).split())


def add_changed_words(words: set[bytes], hunks: bytes) -> set[bytes] | None:
    """Add those of the added and removed lines. A piece that starts within a line leaves them unknown, and None."""
    words |= cut_words(b"".join(_CHANGED_RUN.findall(hunks)))
    return words if hunks[:1] in b"\n" else None
