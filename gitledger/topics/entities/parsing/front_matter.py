"""Reads front matter: the YAML or TOML between two marker lines at the start of a document."""

import re
from typing import Any, NamedTuple

from gitledger.topics.entities.parsing.values import load_toml, load_yaml

MAX_CHARACTERS = 1 << 16

_START = re.compile(r"(---|\+\+\+)[ \t]*\n")
_END = {"---": re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE), "+++": re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE)}
_KEY = re.compile(r"""(?:^|[{,] ?)["']?([\w-]+)["']?[ \t\xa0]*[:=]""", re.MULTILINE)


class FrontMatter(NamedTuple):
    """Front matter that is not parsed yet, so that errors in files that are not entities are never reported."""

    marker: str
    text: str
    is_closed: bool

    def keys(self) -> set[str]:
        """Return its probable keys in lower case, found without parsing it."""
        return set(_KEY.findall(self.text[:MAX_CHARACTERS].lower()))

    def fields(self) -> dict[str, Any]:
        """Parse the keys and values. Raises ValueError if the text is not a mapping or exceeds a limit."""
        if not self.is_closed:
            raise ValueError("the front matter is never closed")
        if len(self.text) > MAX_CHARACTERS:
            raise ValueError(f"the front matter is longer than {MAX_CHARACTERS} characters")
        try:
            [root, *_] = [load_toml(self.text)] if self.marker == "+++" else load_yaml(self.text) or [{}]
        except ValueError as error:
            raise ValueError(f"the front matter is {error.args[0]}") from error
        if not isinstance(root, dict):
            raise ValueError("the front matter is not a list of keys and values")
        return root


def split_front_matter(text: str) -> tuple[FrontMatter | None, str]:
    """Return the front matter, if there is any, and the rest."""
    if not (start := _START.match(text)):
        return None, text
    if end := _END[start[1]].search(text, start.end()):
        return FrontMatter(start[1], text[start.end() : end.start()], True), text[end.end() :]
    return FrontMatter(start[1], text[start.end() :], False), text[start.end() :]
