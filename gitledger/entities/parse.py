"""From a file's content to its snapshot."""

import re

from gitledger.entities.front_matter import parse_front_matter
from gitledger.entities.markdoc import parse_tag
from gitledger.entities.markdown import Body
from gitledger.entities.model import Snapshot, Unreadable

MAX_BYTES = 1 << 20

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdoc")
_DECISION_RECORD = re.compile(r"(?:^|/)(?:adrs?|decisions)/(?:.*/)?(?:[a-z]+[-_ ]?)?\d[^/]*$", re.IGNORECASE)
_FRONT_MATTER_START = re.compile(r"---[ \t]*\n")
_FRONT_MATTER_END = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_TAG_KEY = re.compile(r"\s(?:id|status)\s*=", re.IGNORECASE)
_YAML_KEY = re.compile(r"""(?:^|[{,] ?)["']?(id|status)["']?[ \t]*:""", re.IGNORECASE | re.MULTILINE)
_KNOWN_KEYS = {"id", "name", "status", "title", "type"}
_RESOLUTION_HEADINGS = {"resolution", "final summary"}
_TYPE_FOLDERS = {
    f"{name}s": name for name in ("bug", "decision", "doc", "epic", "issue", "milestone", "rfc", "spec", "task")
} | {"adr": "decision", "adrs": "decision", "stories": "story"}


def is_markdown(path: str) -> bool:
    return path.lower().endswith(_MARKDOWN_SUFFIXES)


def parse_entity(content: bytes, path: str, *, is_included: bool = False) -> Snapshot | Unreadable | None:
    """Return None for a file that is no entity. `is_included` makes one of any file. Never raises."""
    text = content[:MAX_BYTES].decode("utf-8-sig", errors="replace").lstrip()
    if "\0" in text:
        return Unreadable("the file has NUL bytes, so it is not UTF-8 text")
    if text.startswith("<<<<<<< "):
        return Unreadable("the file starts with a conflict marker")
    is_record = bool(_DECISION_RECORD.search(path))
    if not (is_included or is_record or text.startswith(("{%", "---"))):
        return None
    try:
        snapshot = _parse(text.replace("\r\n", "\n").replace("\r", "\n"), path, is_included, is_record)
    except ValueError as error:
        return Unreadable(str(error))
    if snapshot and len(content) > MAX_BYTES:
        return Unreadable("the file is larger than the limit of 1 MiB")
    return snapshot


def _parse(text: str, path: str, is_included: bool, is_record: bool) -> Snapshot | None:
    if text.startswith("{%") and _TAG_KEY.search(text.partition("%}")[0]):
        tag, attributes, rest = parse_tag(text)
        attributes = _with_known_keys_lowered(attributes)
        if "id" in attributes or "status" in attributes:
            return _snapshot(tag, attributes.get("id") or attributes.get("name"), attributes, Body(rest))

    attributes, rest = _split_front_matter(text, is_wanted=is_included or is_record)
    if not (is_included or is_record or attributes.keys() >= {"id", "status"}):
        return None
    body = Body(rest)
    if is_record and "status" not in attributes and (status := body.stated_status()):
        attributes["status"] = status
    if not (is_included or "status" in attributes):
        return None
    return _snapshot(attributes.get("type") or _type_of(path), attributes.get("id"), attributes, body)


def _split_front_matter(text: str, is_wanted: bool) -> tuple[dict[str, str], str]:
    """Return the attributes and the rest. A site's page is not parsed, so its faults are no problem of ours."""
    start = _FRONT_MATTER_START.match(text)
    if not start:
        return {}, text
    end = _FRONT_MATTER_END.search(text, start.end())
    header = text[start.end() : end.start() if end else None]
    if not is_wanted and len({key.lower() for key in _YAML_KEY.findall(header)}) < 2:
        return {}, text
    if not end:
        raise ValueError("the front matter is never closed")
    return _with_known_keys_lowered(parse_front_matter(header)), text[end.end() :]


def _with_known_keys_lowered(attributes: dict[str, str]) -> dict[str, str]:
    return {key.lower() if key.lower() in _KNOWN_KEYS else key: value for key, value in attributes.items()}


def _type_of(path: str) -> str:
    folders = reversed(path.lower().split("/")[:-1])
    return next((_TYPE_FOLDERS[folder] for folder in folders if folder in _TYPE_FOLDERS), "task")


def _snapshot(entity_type: str, declared_id: str | None, attributes: dict[str, str], body: Body) -> Snapshot:
    title = attributes.get("title") or body.title()
    resolution = body.section(_RESOLUTION_HEADINGS)
    return Snapshot(entity_type, declared_id or None, title, attributes, body.criteria(), resolution)
