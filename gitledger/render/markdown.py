"""Escaping text from a repository for Markdown."""

import re

_CODE_SPAN = r"(?<!`)(?P<span>`[^`]+`)(?!`)"
_MENTION = r"(?<![\w`])(?P<name>@[a-zA-Z\d][\w/-]*+(?:@\d+(?:[.+-]\w+)*+)?+)(?!`)"
_SPECIAL_CHARACTER = r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])"
_ADDRESS = (
    r"(?P<address>(?i:(?<![a-z])(?:https?|ftp)://|\bwww\.)"
    r"(?:[^\s<>`\\|\"()\[\]]|\([\w%-]*+\)|\[\w*+\])+(?<![.,;:!?'*~]))"
)
_MARKUP = re.compile("|".join([_CODE_SPAN, _ADDRESS, _MENTION, _SPECIAL_CHARACTER]))
_MARKUP_IN_THE_WORD = re.compile(rf"\S*?(?:{_MENTION}|{_SPECIAL_CHARACTER})")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([#+=.)-])")


def as_text(text: str) -> str:
    """Escape what Markdown would take for markup."""
    escaped = _MARKUP.sub(_escape, text)
    return _OPENS_A_BLOCK.sub(r"\1\\\2", escaped) if not re.match(r"\d+\.\d|#\d", escaped) else escaped


def _escape(found: re.Match[str]) -> str:
    if address := found["address"]:
        # A forge links a bare URL up to the next space, and would make our backslashes a part of the link.
        if not _MARKUP_IN_THE_WORD.match(found.string, found.start()):
            return address
        return f"`{address}`" if address[:4].lower() == "www." else f"<{address}>"
    if found["name"]:  # Inside a code span, an @mention notifies nobody.
        return f"`{found[0]}`"
    return found["span"] or f"\\{found[0]}"


def as_code(text: str) -> str:
    """Return a code span. Its fence is longer than any run of backticks in the text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def link(text: str, address: str | None) -> str:
    """Return a link, or without an address, the text alone."""
    return f"[{as_text(text)}]({address})" if address else as_text(text)
