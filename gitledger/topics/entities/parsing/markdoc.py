"""The Markdoc tag that opens a file, such as `{% work id="WORK-1" status="ready" %}`."""

import re

MAX_CHARACTERS = 1 << 14

_OPENING = re.compile(r"\{%\s*([A-Za-z][\w-]*)")
_CLOSING = re.compile(r"\s*/?%\}")
_ATTRIBUTE = re.compile(
    r"""\s*+(?P<name>[\w-]++)\s*+=\s*+(?:
        "(?P<straight>(?:\\.|[^"\\])*+)"
        | ["“”„](?P<curly>[^"“”]*+)["“”]
        | ['‘’](?P<single>[^'‘’]*+)['‘’]
        | \[(?P<list>[^]]*+)\]
        | (?P<bare>\{[^%]*?\}|[^\s"“”%]+?)
    )(?=\s|/?%\})
    | \s++[.\#][\w-]++  # The shorthand for a class or an anchor, which we pass over.
    """,
    re.VERBOSE,
)
_LIST_ITEM = re.compile(r"""["“”']([^"“”']*)["“”']|([^\s,]+)""")


def parse_tag(text: str) -> tuple[str, dict[str, str], str]:
    """Return the tag's name, its attributes and the text after it. Raises ValueError if it is broken."""
    opening = _OPENING.match(text)
    if not opening:
        raise ValueError("the opening tag has no name")
    attributes, position = {}, opening.end()
    while match := _ATTRIBUTE.match(text, position, MAX_CHARACTERS):
        if match["name"]:
            attributes[match["name"]] = _value(match)
        position = match.end()
    closing = _CLOSING.match(text, position)
    if not closing:
        raise ValueError(f"the opening tag cannot be read from {text[position : position + 20]!r} on")
    return opening[1], attributes, text[closing.end() :]


def _value(match: re.Match[str]) -> str:
    if match["list"] is not None:
        return ", ".join(quoted or bare for quoted, bare in _LIST_ITEM.findall(match["list"]))
    if match["straight"] is not None:
        return re.sub(r'\\(["\\])', r"\1", match["straight"]).strip()
    return (match["curly"] or match["single"] or match["bare"] or "").strip()
