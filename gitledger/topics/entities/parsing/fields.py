"""What the readers of all syntaxes share: the keys that matter, and the statuses that are typical of plans."""

import re
from collections.abc import Mapping
from typing import Any

from gitledger.topics.entities.parsing.values import as_text

_KNOWN_KEYS = {"id", "name", "status", "title", "type"}
_SERIES = re.compile(r"((?!code|page|part|step)[a-z]{3,4})(?:[-_ ]number)?")
_PLANNING_STATUS = re.compile(
    r"""[\W_]*(?:
        abandoned|accepted|approved|backlog|blocked|cancell?ed|closed|completed?|declined|deferred|delivered|deployed
        |doing|done|draft|dropped|final|finished|fixed|implement(?:able|ed|ing)|merged|not[-_ ]started|on[-_ ]hold|open
        |(?:in|under)[-_ ]?(?:development|discussion|progress|qa|review|testing)|paused|pending|plann(?:ed|ing)
        |postponed|proposed|provisional|qa|ready|rejected|replaced|resolved|review|shipped|started|super[sc]eded|testing
        |to[-_ ]?do|verified|waiting|wip|withdrawn|won.?t[-_ ]?(?:do|fix)|work[-_ ]in[-_ ]progress
        | (?P<ambiguous>active|archived|deprecated|new|obsolete|released)
    )(?![^\W_])""",
    re.IGNORECASE | re.VERBOSE,
)


def with_known_keys_lowered(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields, with `Status` and the like in lower case."""
    return {key.lower() if key.lower() in _KNOWN_KEYS else key: value for key, value in fields.items()}


def as_attributes(fields: Mapping[str, Any]) -> dict[str, str]:
    """Return the fields as text."""
    return dict(zip(map(as_text, fields), map(as_text, fields.values()), strict=True))


def is_planning_status(status: str, *, loosely: bool = False) -> bool:
    """Tell whether a status is typical of plans, unlike `stable`, `404` or a sentence about a project.

    `loosely` also accepts words such as `active`, which many other things have as a status. These words only decide
    what is an entity. `sql/entities/rules/states.sql` maps a status to its state, and a test compares the two lists.
    """
    found = _PLANNING_STATUS.match(status)
    return bool(found and (loosely or not found["ambiguous"]))


def numbering_key(attributes: Mapping[str, str], file_id: str) -> str | None:
    """Return the series that a field names, if its number is the file's: `pep` for `PEP: 8` in `pep-0008.rst`."""
    if number := re.search(r"\d+", file_id):
        for key, value in attributes.items():
            series = value.isdigit() and value.lstrip("0") == number[0].lstrip("0") and _SERIES.fullmatch(key.lower())
            if series:
                return series[1]
    return None
