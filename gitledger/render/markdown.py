"""A repository's text within Markdown, where it must stay text."""

import re

# A code span shows its text as it is, so it may stay. A name goes into one, so that no forge notifies its bearer.
_SPAN_OR_MARK = re.compile(
    r"(?<!`)(`[^`]+`)(?!`)|(?<![\w`])(@[a-zA-Z\d][\w/-]*+(?:@\d+(?:[.+-]\w+)*+)?+)(?!`)"
    r"|([\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_]))"
)
_OPENS_A_BLOCK = re.compile(r"^(\d*)([#+=.)-])")


def as_text(text: str) -> str:
    """Escape what Markdown would take for markup."""
    escaped = _SPAN_OR_MARK.sub(lambda found: found[1] or (f"`{found[2]}`" if found[2] else f"\\{found[3]}"), text)
    return _OPENS_A_BLOCK.sub(r"\1\\\2", escaped) if not re.match(r"\d+\.\d|#\d", escaped) else escaped


def as_code(text: str) -> str:
    """Return a code span, with more backticks around the text than it has in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def link(text: str, address: str | None) -> str:
    """Return a link, or without an address, the text alone."""
    return f"[{as_text(text)}]({address})" if address else as_text(text)
