"""Where git's bytes become text."""

import re


def decode_text(raw: bytes) -> str:
    """Decode text to show. Git has already converted a commit that declares an encoding."""
    return raw.decode(errors="replace")


def decode_path(raw: bytes) -> str:
    """Decode a path or ref name. Stray bytes are spelled out, so different names stay different."""
    return raw.decode(errors="backslashreplace")


def decode_lines(raw: bytes) -> str:
    """Decode lines of a file. Stray bytes are spelled as in a path, so a change to one of them shows."""
    return decode_path(raw)


def encode_path(path: str) -> bytes:
    """Undo `decode_path`."""
    return re.sub(rb"\\x([89a-f][0-9a-f])", _spelled_byte, path.encode())


def decode_person(raw: bytes) -> str:
    """Decode a name or address for the mailmap, which matches bytes. A stray one becomes U+FFFD and `[e9]`."""
    text = raw.decode(errors="surrogateescape")
    return text if text.isascii() else re.sub("[\udc80-\udcff]", lambda byte: f"\ufffd[{ord(byte[0]) & 0xFF:x}]", text)


def encode_person(text: str) -> bytes:
    """Undo `decode_person`."""
    return re.sub(rb"\xef\xbf\xbd\[([89a-f][0-9a-f])\]", _spelled_byte, text.encode())


def unquote_path(raw: bytes) -> str:
    """Decode a path from a patch's header, where git quotes unusual ones as C does."""
    if raw.startswith(b'"'):
        raw = raw[1:-1].decode("unicode_escape").encode("latin-1")
    return decode_path(raw)


def _spelled_byte(spelling: re.Match[bytes]) -> bytes:
    return bytes([int(spelling[1], 16)])
