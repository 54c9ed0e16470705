"""The names by which people refer to an entity, and the entities that a written link may mean."""

import posixpath
from collections.abc import Iterator

from gitledger.topics.messages.ids import plain_id
from gitledger.topics.messages.issues import is_ticket
from gitledger.topics.patterns import Pattern, lower

_DATE = Pattern(r"^(\d{4}-\d\d?-\d\d?\b|\d{8}).*")
_PREFIX_AND_NUMBER = Pattern(r"(?:^|/)([a-z]+-)?(\d+(?:\.\d+)*[a-z]?)(?:[-_. ][^/]*)?$")
_OPENING_NAME = Pattern(r"^\W*([A-Za-z]+-\d+)\b")
_AFTER_THE_AREAS = Pattern(r"[/.]([a-z]+-\d[^/]*)$")
_LAST_PART = Pattern(r"/([^/]+)$")

_SIBLINGS_PART = Pattern(r"[^./]*$")
_FILE_ENDING = Pattern(r"\.[A-Za-z]+$")
_FILE_OR_FOLDER = Pattern(r"([^/]+?)(?:/(?i:readme|spec|index|kep))?(?:\.[A-Za-z]+)?/?$")
_CAPITALISED_WORD = Pattern("^[A-Z][a-z]")


def short_names(
    entity_id: str, entity_type: str, *, designation: str | None, file: str | None, is_folder: bool
) -> Iterator[tuple[str, int]]:
    """Yield the names by which an entity may be called besides its id, each with its remoteness.

    When several entities share a name, the one with the lowest remoteness is meant. 0 and 1 are kept for current and
    former ids. The number alone has 3, and these have 2:

    - the id's prefix or the entity's type, with the number: `work-12` or `adr-8`;
    - the name in its header (the `designation`), as in `Proposal: SE-0008`;
    - its file's name without the extension;
    - its id without leading folders or enclosing records: `login` for `mobile/login`.

    >>> list(short_names("0008-use-x", "decision", designation=None, file=None, is_folder=False))
    [('adr-8', 2), ('8', 3)]
    """
    name = plain_id(entity_id)
    prefix, number = _PREFIX_AND_NUMBER.groups(_DATE.remove(name)) or ("", "")  # A date is no number.
    designated = plain_id(_OPENING_NAME.first(designation or "", 1) or "")
    near = (
        prefix and prefix + number,
        number and f"{lower(entity_type).replace('decision', 'adr')}-{number}",
        designated.endswith(f"-{number}") and designated,
        file and plain_id(posixpath.splitext(posixpath.basename(file))[0]),
        _AFTER_THE_AREAS.first(name, 1),
        is_folder and _LAST_PART.first(name, 1),
    )
    yield from ((each, 2) for each in near if each)
    if number:
        yield number, 3


def readings_of(target: str, record_id: str | None) -> list[str | None]:
    """Return the four names that a link's target may stand for, the likeliest first. One that does not apply is None.

    A link in a record (`record_id`) may leave out the prefix of the target's id. So the readings are: a sibling of that
    record, a record in the same top-level list, the target as written, and the file or folder if the target is a path.

    >>> readings_of("3", record_id="auth/1.2")
    ['auth/1.3', 'auth/3', '3', None]
    """
    readings = [None, None, target, None]
    if record_id is not None:
        readings[0] = record_id.removesuffix(_SIBLINGS_PART.first(record_id) or "") + target
        readings[1] = record_id[: record_id.rfind("/") + 1] + target
    if "/" in target or _FILE_ENDING.is_in(target):
        readings[3] = _FILE_OR_FOLDER.first(target, 1)
    return [each and plain_id(each) for each in readings]


def is_surely_an_id(target: str) -> bool:
    """Tell whether a link's target was meant as an id, and not as a file or a section such as "Step-1"."""
    return is_ticket(target) and not _CAPITALISED_WORD.is_in(target)
