"""YAML front matter as flat text attributes. Values stay as written: nothing becomes a number or date."""

import json
import re
from collections.abc import Iterator

import yaml

MAX_DEPTH = 20
MAX_CHARACTERS = 1 << 16

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML can be built without its fast parser.

# YAML reserves these at the start of a value, yet people write `assignee: @name`. Private-use
# characters take their place while the parser looks.
_HIDE, _RESTORE = str.maketrans("@`", "\U0010fffc\U0010fffd"), str.maketrans("\U0010fffc\U0010fffd", "@`")
_UNQUOTED_COLON = re.compile(r"^([\w-]+: +)([^\s\"'\[{|>&*!#].*?: .*)$", re.MULTILINE)


def parse_front_matter(text: str) -> dict[str, str]:
    """Return the attributes. Raises ValueError if the text is no mapping or exceeds a limit."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the front matter is longer than {MAX_CHARACTERS} characters")
    text = text.translate(_HIDE)
    try:
        attributes = _Flattener(text).document()
    except yaml.YAMLError:
        quoted = _UNQUOTED_COLON.sub(lambda line: line[1] + json.dumps(line[2].strip(), ensure_ascii=False), text)
        try:
            attributes = _Flattener(quoted).document()
        except yaml.YAMLError as error:
            problem = getattr(error, "problem", "it has a control character")
            raise ValueError(f"the front matter is not valid YAML: {problem}") from error
    return {key.translate(_RESTORE): value.translate(_RESTORE) for key, value in attributes.items()}


class _Flattener:
    """Turns the parser's events into text. Working on events, it can stop before aliases get out of hand."""

    def __init__(self, text: str) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, Loader=_LOADER)
        self._anchors: dict[str, str] = {}
        self._alias_allowance = MAX_CHARACTERS

    def document(self) -> dict[str, str]:
        root = next((event for event in self._events if isinstance(event, yaml.NodeEvent)), None)
        if root is None:
            return {}
        if not isinstance(root, yaml.MappingStartEvent):
            raise ValueError("the front matter is not a list of keys and values")
        return self._mapping(depth=1)

    def _mapping(self, depth: int) -> dict[str, str]:
        items = self._items(depth)
        return dict(zip(items[::2], items[1::2], strict=True))

    def _items(self, depth: int) -> list[str]:
        if depth > MAX_DEPTH:
            raise ValueError(f"the front matter is nested more than {MAX_DEPTH} deep")
        items = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            items.append(self._text(event, depth))
            if event.anchor:
                self._anchors[event.anchor] = items[-1]
        return items

    def _text(self, event: yaml.NodeEvent, depth: int) -> str:
        if isinstance(event, yaml.ScalarEvent):
            return event.value.strip()
        if isinstance(event, yaml.SequenceStartEvent):
            return ", ".join(self._items(depth + 1))
        if isinstance(event, yaml.MappingStartEvent):
            return "{" + ", ".join(map(": ".join, sorted(self._mapping(depth + 1).items()))) + "}"
        text = self._anchors.get(event.anchor or "", f"*{event.anchor}")
        self._alias_allowance -= len(text)
        if self._alias_allowance < 0:
            raise ValueError(f"the front matter's aliases expand to more than {MAX_CHARACTERS} characters")
        return text
