"""Cutting text into words: runs of ASCII letters, digits and underscores."""

import re

_WORD_BYTES = re.compile(rb"\w")
_OTHERS_AS_SPACES = bytes(byte if _WORD_BYTES.match(bytes([byte])) else 32 for byte in range(256))
_CHANGED_RUN = re.compile(rb"\n[-+].*+(?:\n[-+].*+)*+")


def cut_words(text: bytes) -> set[bytes]:
    """Return the words of any text."""
    return set(text.translate(_OTHERS_AS_SPACES).split())


def changed_words(hunks: bytes) -> set[bytes]:
    """Return the words of the lines that some hunks add or remove."""
    return cut_words(b"".join(_CHANGED_RUN.findall(hunks)))
