"""Where git's bytes become text."""

import re


def decode_text(raw: bytes) -> str:
    """Decode a name or message. Git has already converted those that declare an encoding."""
    return raw.decode(errors="replace")


def decode_path(raw: bytes) -> str:
    """Decode a path or ref name. Stray bytes are spelled out, so different names stay different."""
    return raw.decode(errors="backslashreplace")


def encode_path(path: str) -> bytes:
    """Undo `decode_path`."""
    return re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), path.encode())


def unquote_path(raw: bytes) -> str:
    """Decode a path from a patch's header, where git quotes unusual ones as C does."""
    if raw.startswith(b'"'):
        raw = raw[1:-1].decode("unicode_escape").encode("latin-1")
    return decode_path(raw)
