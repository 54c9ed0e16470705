"""Constants of Python that SQL or the report's script need too, so that each is written once.

Inside a string of SQL or JavaScript, `{python: people.letters.STROKED}` stands for that constant of a topic's module.
"""

import re
from collections.abc import Callable
from importlib import import_module

_MENTION = re.compile(r"\{python: ([\w.]+)\.(\w+)\}")


def fill_in_constants(text: str, escape: Callable[[str], str]) -> str:
    """Replace each mention by its value, escaped for the inside of a string."""
    return _MENTION.sub(lambda found: escape(str(getattr(import_module(_module(found[1])), found[2]))), text)


def modules_mentioned(text: str) -> list[str]:
    """Return the modules whose constants a text mentions."""
    return sorted({_module(name) for name, _ in _MENTION.findall(text)})


def _module(name: str) -> str:
    return f"gitledger.topics.{name}"
