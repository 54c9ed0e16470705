"""A repository's text within Markdown, where it must stay text."""

import re

_SPAN = r"(?<!`)(?P<span>`[^`]+`)(?!`)"
_NAME = r"(?<![\w`])(?P<name>@[a-zA-Z\d][\w/-]*+(?:@\d+(?:[.+-]\w+)*+)?+)(?!`)"
_MARK = r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])"
_ADDRESS = r"(?P<address>\bhttps?://(?:[^\s<>`\\|\"()\[\]]|\([\w%-]*+\)|\[\w*+\])+(?<![.,;:!?'*~]))"
_MARKUP = re.compile("|".join([_SPAN, _ADDRESS, _NAME, _MARK]))
_NAME_OR_MARK = re.compile(f"{_NAME}|{_MARK}")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([#+=.)-])")


def as_text(text: str) -> str:
    """Escape what Markdown would take for markup."""
    escaped = _MARKUP.sub(_escape, text)
    return _OPENS_A_BLOCK.sub(r"\1\\\2", escaped) if not re.match(r"\d+\.\d|#\d", escaped) else escaped


def _escape(found: re.Match[str]) -> str:
    if found["address"]:  # A forge links an address by itself, and a backslash in it would break that link.
        return f"<{found[0]}>" if _NAME_OR_MARK.search(found[0]) else found[0]
    if found["name"]:  # In a code span, no forge notifies its bearer.
        return f"`{found[0]}`"
    return found["span"] or f"\\{found[0]}"


def as_code(text: str) -> str:
    """Return a code span, with more backticks around the text than it has in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def link(text: str, address: str | None) -> str:
    """Return a link, or without an address, the text alone."""
    return f"[{as_text(text)}]({address})" if address else as_text(text)
