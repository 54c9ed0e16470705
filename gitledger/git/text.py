"""Decoding git's bytes as text, and encoding that text again."""

import re


def decode_text(raw: bytes) -> str:
    """Decode text to show. Git has already converted a commit that declares an encoding."""
    return raw.decode(errors="replace")


def decode_path(raw: bytes) -> str:
    """Decode a path or ref name. Bytes that are not UTF-8 become hex escapes, so different names stay different."""
    return raw.decode(errors="backslashreplace")


def decode_lines(raw: bytes) -> str:
    """Decode lines of a file. Bytes that are not UTF-8 become hex escapes, so a change to one of them shows."""
    return decode_path(raw)


def encode_path(path: str) -> bytes:
    """Undo `decode_path`."""
    return re.sub(rb"\\x([89a-f][0-9a-f])", _byte_of_escape, path.encode())


def decode_person(raw: bytes) -> str:
    """Decode a name or address reversibly, because the mailmap matches bytes.

    A byte that is not UTF-8, such as 0xE9, becomes U+FFFD followed by `[e9]`.
    """
    text = raw.decode(errors="surrogateescape")
    return text if text.isascii() else re.sub("[\udc80-\udcff]", lambda byte: f"\ufffd[{ord(byte[0]) & 0xFF:x}]", text)


def encode_person(text: str) -> bytes:
    """Undo `decode_person`."""
    return re.sub(rb"\xef\xbf\xbd\[([89a-f][0-9a-f])\]", _byte_of_escape, text.encode())


def unquote_path(raw: bytes) -> str:
    """Decode a path from a patch's header, where git quotes unusual ones as C does."""
    if raw.startswith(b'"'):
        raw = raw[1:-1].decode("unicode_escape").encode("latin-1")
    return decode_path(raw)


def _byte_of_escape(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)])
