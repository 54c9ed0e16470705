"""YAML, TOML and JSON as plain values. A scalar stays as written: nothing becomes a number or a date."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml

MAX_DEPTH = 20
MAX_ALIAS_CHARACTERS = 1 << 16

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML can be built without its fast parser.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_NEXT_VALUE = re.compile(r"\S")

# YAML reserves these at the start of a value, yet people write `assignee: @name`. Private-use
# characters take their place while the parser looks.
_HIDE, _RESTORE = str.maketrans("@`", "\U0010fffc\U0010fffd"), str.maketrans("\U0010fffc\U0010fffd", "@`")
_MISSING_SPACE = re.compile(
    r"^([\w-]+| *(?:- )?(?:id|status|title)) *:(?=[^\s/\xa0])|^( *(?:- )?[\w-]+)(?:\xa0: ?|:\xa0)", re.MULTILINE
)
_UNQUOTED = re.compile(
    r"^( *(?:- )?[\w-]+: +)([^\s\"'\[{|>&*!#].*?: .*|\[[^]\n]*\] *[^\s#,\]].*|\*\*.*)$", re.MULTILINE
)
# JSON escapes an emoji as a UTF-16 surrogate pair, which the YAML parser refuses.
_SURROGATE_ESCAPES = re.compile(r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+")


def load_yaml(text: str) -> list[Any]:
    """Return the YAML documents, forgiving common mistakes such as `status:todo`. Raises ValueError(what, where)."""
    try:
        documents = _YamlBuilder(text).documents()
        if not any(isinstance(document, str) for document in documents) and "\xa0" not in text:
            return documents
    except yaml.YAMLError:
        pass
    spaced = _MISSING_SPACE.sub(r"\1\2: ", _SURROGATE_ESCAPES.sub(_decode_surrogates, text))
    quoted = _UNQUOTED.sub(lambda line: line[1] + json.dumps(line[2].strip(), ensure_ascii=False), spaced)
    for attempt in (spaced, quoted):
        try:
            return _YamlBuilder(attempt.translate(_HIDE)).documents()
        except yaml.YAMLError as error:
            problem, mark = (
                getattr(error, "problem", "it has a control character"),
                getattr(error, "problem_mark", None),
            )
    raise ValueError(f"not valid YAML: {problem}", *([f"on line {mark.line + 1}"] if mark else []))


def _decode_surrogates(escapes: re.Match[str]) -> str:
    return escapes[0] if escapes[0] == "\\\\" else as_text(json.loads(f'"{escapes[0]}"'))


def load_toml(text: str) -> dict[str, Any]:
    """Return a table, with its numbers and dates as text. Raises ValueError."""
    try:
        table: dict[str, Any] = _JSON.decode(json.dumps(tomllib.loads(text, parse_float=str), default=str))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"not valid TOML: {error}") from error
    return table


def load_json(text: str) -> list[Any]:
    """Return the values, of which JSON Lines has many. Raises ValueError."""
    values, position = [], 0
    try:
        while following := _NEXT_VALUE.search(text, position):
            value, position = _JSON.raw_decode(text, following.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not valid JSON: {error}") from error
    return values


def as_text(value: Any, depth: int = 0) -> str:
    """Return a value as the text of an attribute. A list becomes its items joined by a comma and a space."""
    if isinstance(value, str):  # JSON can escape a lone surrogate, which the database would refuse.
        return (value if value.isascii() else value.encode(errors="replace").decode()).strip()
    if depth > MAX_DEPTH:
        return "…"
    if isinstance(value, list):
        return ", ".join(as_text(item, depth + 1) for item in value)
    if isinstance(value, dict):
        pairs = sorted((as_text(key), as_text(item, depth + 1)) for key, item in value.items())
        return "{" + ", ".join(map(": ".join, pairs)) + "}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


class _YamlBuilder:
    """Builds values from the YAML parser's events. Working on events lets it stop aliases that expand too far."""

    def __init__(self, text: str) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, Loader=_LOADER)
        self._anchors: dict[str, Any] = {}
        self._alias_allowance = MAX_ALIAS_CHARACTERS

    def documents(self) -> list[Any]:
        roots = (self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent))
        return [root for root in roots if root != ""]

    def _items(self, depth: int) -> list[Any]:
        if depth > MAX_DEPTH:
            raise ValueError(f"nested more than {MAX_DEPTH} deep")
        items = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            items.append(self._value(event, depth))
            if event.anchor:
                self._anchors[event.anchor] = items[-1]
        return items

    def _value(self, event: yaml.NodeEvent, depth: int) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.value.isascii() else event.value.translate(_RESTORE)
        if isinstance(event, yaml.SequenceStartEvent):
            return self._items(depth + 1)
        if isinstance(event, yaml.MappingStartEvent):
            items = self._items(depth + 1)
            mapping = dict(zip(map(as_text, items[::2]), items[1::2], strict=True))
            return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping
        value = self._anchors.get(event.anchor or "", f"*{event.anchor}")
        self._alias_allowance -= len(as_text(value)) + 1
        if self._alias_allowance < 0:
            raise ValueError(f"too long: its aliases expand to more than {MAX_ALIAS_CHARACTERS} characters")
        return value
