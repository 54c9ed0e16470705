"""Values as JSON and as text."""

import json
import math
import re
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

# Controls, line separators, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNPRINTABLE_IN_A_FILE = re.compile(f"(?![\t\n\f]|\r\n){_UNPRINTABLE.pattern}")
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_PLAIN_TYPES = (str, int, bool, type(None))


def printable(text: str) -> str:
    """Escape the characters that a terminal would act on, as in a Python string literal."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: repr(found[0])[1:-1], text)


def printable_in_a_file(text: str) -> str:
    """Escape like `printable`, but keep tabs, form feeds and line endings."""
    return _UNPRINTABLE_IN_A_FILE.sub(lambda found: printable(found[0]), text)


def to_json(value: Any) -> str:
    """Return one line of JSON that is exact and safe to print."""
    text = _ENCODER.encode(to_plain(value))
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def to_text(value: Any) -> str:
    """Return a value as JSON, but without the quotes if it is a string, a date or the like."""
    plain = to_plain(value)
    return str(plain) if type(plain) in (str, int) else to_json(plain)


def to_plain(value: Any) -> Any:
    """Return a value made of JSON's types alone."""
    if type(value) in _PLAIN_TYPES:
        return value
    match value:
        case dict():
            return {key if type(key) is str else to_text(key): to_plain(item) for key, item in value.items()}
        case list() | tuple():
            return [to_plain(item) for item in value]
        case date() | time():
            return value.isoformat()
        case timedelta():
            return _iso_duration(value)
        case float():
            return value if math.isfinite(value) else None
        case Decimal() if Decimal(repr(float(value))) == value:
            return float(value)
        case bytes():
            return value.hex()
    return str(value)


def _iso_duration(duration: timedelta) -> str:
    length = abs(duration)
    minutes, seconds = divmod(length.seconds, 60)
    fraction = f".{length.microseconds:06}" if length.microseconds else ""
    return f"{'-' * (duration < length)}P{length.days}DT{minutes // 60}H{minutes % 60}M{seconds}{fraction}S"


def counted(count: int, singular: str, plural: str = "") -> str:
    """Return a number with its noun."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def some_of(names: list[str], most: int = 3) -> str:
    """Return the first names of a list, and how many more it has."""
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def utc_timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
