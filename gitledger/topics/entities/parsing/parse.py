"""Turns a file's content into the entities in it, choosing the reader by the file's extension."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from gitledger.topics.entities.model import Snapshot, Unreadable
from gitledger.topics.entities.parsing.documents import Outliner, read_document
from gitledger.topics.entities.parsing.locations import locate
from gitledger.topics.entities.parsing.markdown import read_markdown
from gitledger.topics.entities.parsing.plain_markup import read_plain_markup
from gitledger.topics.entities.parsing.records import Record, read_records
from gitledger.topics.entities.parsing.values import load_json, load_toml, load_yaml

Contents = Mapping[str, Snapshot | Record]
"""The entities in a file, by place: a record's id, or the empty string for an entity that is the whole file."""

_MEBIBYTES_OF_A_DOCUMENT = 1
_MEBIBYTES_OF_RECORDS = 32
_HAS_NUL_BYTES = Unreadable("the file has NUL bytes, so it is not UTF-8 text")

_OUTLINERS: dict[str, Outliner] = {
    **dict.fromkeys(("md", "markdown", "mdx", "mdoc"), read_markdown),
    **dict.fromkeys(("rst", "txt"), partial(read_plain_markup, is_asciidoc=False)),
    **dict.fromkeys(("adoc", "asciidoc", "mediawiki"), partial(read_plain_markup, is_asciidoc=True)),
}
_LOADERS: dict[str, Callable[[str], list[Any]]] = {
    **dict.fromkeys(("json", "jsonl", "ndjson"), load_json),
    **dict.fromkeys(("yaml", "yml"), load_yaml),
    "toml": lambda text: [load_toml(text)],
}
# Manifests and lock files change often and never hold plans, so they are not read.
_MANIFEST = re.compile(
    r"cargo|pyproject|package|composer|manifest|[jt]sconfig.*|.*lock|.*schema|pnpm-workspace|openapi|swagger"
)
_STATUS_KEYS = [
    re.compile(word + rb"""["']?[ \t]*[:=]""")
    for word in (b"tatus", b"TATUS", b"state", b"done", b"completed", b"passes")
]


def is_record_file(path: str) -> bool:
    return _suffix(path) in _LOADERS


def has_known_syntax(path: str) -> bool:
    return _suffix(path) in _OUTLINERS or is_record_file(path)


def is_worth_reading(path: str) -> bool:
    """Tell whether a file that the settings do not name could hold an entity."""
    suffix = _suffix(path)
    if suffix in _LOADERS:
        location = locate(path)
        if suffix == "toml" and not (location.collection or location.named_type):  # Nearly all are settings.
            return False
        is_for_a_tool = _MANIFEST.fullmatch(location.stem) or "workflows" in location.folders
        return not (is_for_a_tool or location.is_sample or location.is_program_data or location.is_template)
    if suffix == "txt":  # Most are manuals or data.
        location = locate(path)
        return bool(location.collection or (location.is_numbered and location.stem[0].isalpha()))
    return suffix in _OUTLINERS


def max_bytes(path: str) -> int:
    """Return the size of the largest file that is read at this path."""
    return (_MEBIBYTES_OF_RECORDS if is_record_file(path) else _MEBIBYTES_OF_A_DOCUMENT) << 20


def parse_file(content: bytes, path: str, *, is_included: bool = False) -> Contents | Unreadable:
    """Return the entities in a file. A broken file is `Unreadable` only if it seems to have some. Never raises."""
    if is_record_file(path):
        return _parse_records(content, path, is_included)
    found = parse_entity(content, path, is_included=is_included)
    return found if isinstance(found, Unreadable) else {"": found} if found else {}


def parse_entity(content: bytes, path: str, *, is_included: bool = False) -> Snapshot | Unreadable | None:
    """Return a document's snapshot, or None if it is not an entity. Never raises."""
    limit = max_bytes(path)
    if b"\0" in content:  # It may be UTF-16. Without the NULs it is readable enough to tell whether it is an entity.
        is_entity = parse_entity(content.replace(b"\0", b"").lstrip(b"\xff\xfe"), path, is_included=is_included)
        return is_entity and _HAS_NUL_BYTES
    text = _decode(content[:limit]).lstrip()
    if text.startswith("<<<<<<< ") and (is_included or "status" in text.lower()):
        return Unreadable("the file starts with a conflict marker")
    outline = _OUTLINERS.get(_suffix(path), read_markdown)
    try:
        snapshot = read_document(text, locate(path), outline, is_included=is_included)
    except ValueError as error:
        return Unreadable(str(error))
    return _too_large(limit) if snapshot and len(content) > limit else snapshot


def _parse_records(content: bytes, path: str, is_included: bool) -> Contents | Unreadable:
    location = locate(path)
    may_be_utf_16 = b"\0" in content[:4] and location.named_type
    if not (is_included or may_be_utf_16 or _has_status_key(content)):
        return {}
    seems_to_hold_plans = is_included or location.named_type or (location.collection and location.own_folder)
    try:
        if len(content) > max_bytes(path):
            fault = _too_large(max_bytes(path))
        elif b"\0" in content:
            fault = _HAS_NUL_BYTES
        else:
            return read_records(_LOADERS[_suffix(path)](_decode(content)), location, is_included=is_included)
    except ValueError as error:
        fault = Unreadable(f"the file is {', '.join(error.args)}")
    has_ids = location.collection and re.search(rb"""\bid["']?:""", content)
    return fault if seems_to_hold_plans or has_ids else {}


def _has_status_key(content: bytes) -> bool:
    """Tell whether a file may have a status key. One search per word is many times faster than one alternation."""
    return any(key.search(content) for key in _STATUS_KEYS)


def _too_large(limit: int) -> Unreadable:
    return Unreadable(f"the file is larger than the limit of {limit >> 20} MiB")


def _decode(content: bytes) -> str:
    text = content.removeprefix(BOM_UTF8).decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()
