"""Reads records: the objects in YAML, JSON, JSON Lines or TOML that have an id and a status."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gitledger.topics.entities.model import Criterion, Link, Snapshot
from gitledger.topics.entities.parsing.fields import (
    as_attributes,
    is_planning_status,
    numbering_key,
    with_known_keys_lowered,
)
from gitledger.topics.entities.parsing.links import links_in_fields
from gitledger.topics.entities.parsing.locations import Location, type_named
from gitledger.topics.entities.parsing.markdown import read_markdown
from gitledger.topics.entities.parsing.values import MAX_DEPTH, as_text

_TITLE_KEYS = ("title", "name", "summary", "subject")
_TYPE_KEYS = ("type", "issue_type", "kind")
_RESOLUTION_KEYS = ("resolution", "close_reason")
_OTHER_SPELLINGS = {"ID": "id", "Id": "id", "Status": "status", "STATUS": "status", "state": "status", "number": "id"}
_FLAGS = ("done", "completed", "passes")
"""Boolean keys that take the place of a status."""
_NEUTRAL_KEYS = {"cards", "data", "entries", "items", "records"}
_AMBIGUOUS_TYPES = {"change", "design", "feature", "plan", "spec", "track"}
"""In a file's name these words are weak evidence, because such files often hold other things than plans."""
_MANIFEST_KEYS = {"apiVersion", "asyncapi", "openapi", "swagger"}
_SAMPLE_KEYS = {"example", "examples", "properties", "responses"}


class Record(NamedTuple):
    """One object, without the records nested in it. Most never change, so the snapshot is made only on demand."""

    id: str | None
    """Its id, prefixed with those of the enclosing records. None if it is the whole file and takes the file's id."""
    type: str
    fields: dict[str, Any]
    parent: str | None = None

    def snapshot(self) -> Snapshot:
        fields = with_known_keys_lowered(dict(sorted(self.fields.items())))
        attributes = as_attributes(fields)
        title, named_type, resolution = (
            next(filter(None, map(attributes.get, keys)), None) for keys in (_TITLE_KEYS, _TYPE_KEYS, _RESOLUTION_KEYS)
        )
        texts = (text for text in attributes.values() if "] " in text)
        criteria = tuple(box for text in texts for section in read_markdown(text) for box in section.criteria)
        if "status" not in fields:
            criteria += tuple(Criterion(key, fields[key]) for key in _FLAGS if isinstance(fields.get(key), bool))
        links = [Link("part_of", "parent", self.parent)] if self.parent else []
        links += links_in_fields(fields)
        entity_type = named_type.lower() if named_type and named_type.isidentifier() else self.type
        return Snapshot(entity_type, self.id, title, attributes, criteria, resolution, (*dict.fromkeys(links),), False)


def read_records(documents: list[Any], location: Location, *, is_included: bool) -> dict[str, Record]:
    """Return the records by their place in the file, which is empty for an object that is the whole file."""
    if any(isinstance(document, dict) and not _MANIFEST_KEYS.isdisjoint(document) for document in documents):
        return {}
    named_type = location.named_type or type_named("".join(location.folders[-1:]))
    finder = _RecordFinder(is_included, is_named_for_plans=bool(is_included or named_type or location.own_folder))
    entity_type = location.named_type or location.collection or "task"
    whole = _with_usual_keys(documents[0]) if len(documents) == 1 and isinstance(documents[0], dict) else {}
    if _is_the_whole_file(whole, location):
        own_id = as_text(whole["id"]) if isinstance(whole.get("id"), str) else None
        series = numbering_key({key: value for key, value in whole.items() if isinstance(value, str)}, location.id)
        fields = finder.without_records(whole, own_id or location.id, entity_type, 1)
        found = {"": Record(own_id, series or location.collection or entity_type, fields)}
    else:
        finder.search(documents, "", None, entity_type, 0)
        found = {}
    found |= _by_place(finder.found, is_log=len(documents) > 1)
    return found if is_included or _are_plans(found.values(), named_type, finder.is_named_for_plans) else {}


def _is_the_whole_file(fields: dict[str, Any], location: Location) -> bool:
    """Tell whether a file's only object is the file's own entity, and not the first entry of a list that will grow."""
    if not isinstance(fields.get("status"), str) or location.path.lower().endswith(("jsonl", "ndjson")):
        return False
    return isinstance(fields.get("id"), str) or bool(
        location.collection and (location.own_folder or location.is_numbered)
    )


def _are_plans(records: Iterable[Record], named_type: str | None, is_named_for_plans: bool) -> bool:
    """Tell plans from other data.

    Some record must have both a title and a status that is typical of plans. If the file or its folder is named for
    plans, as `issues.jsonl` is, one of the two is enough.
    """
    is_plainly_named = is_named_for_plans and named_type not in _AMBIGUOUS_TYPES
    for record in records:
        has_title = any(key.lower() in (_TITLE_KEYS if is_named_for_plans else ("title",)) for key in record.fields)
        has_status = is_planning_status(as_text(record.fields.get("status")), loosely=is_plainly_named)
        if (has_status and (is_named_for_plans or has_title)) or (is_plainly_named and has_title):
            return True
    return False


def _by_place(records: list[Record], is_log: bool) -> dict[str, Record]:
    """Key records by id. In a log such as JSON Lines, the last record with an id wins.

    Elsewhere all records with the same id are kept, as `7`, `7 (2)` and so on.
    """
    placed = {record.id or "": record for record in records}
    if len(placed) < len(records) and not is_log:
        placed, earlier = {}, Counter[str | None]()
        for record in sorted(records, key=lambda each: (each.type, as_text(each.fields))):
            placed[f"{record.id} ({earlier[record.id] + 1})" if earlier[record.id] else record.id or ""] = record
            earlier[record.id] += 1
    return placed


def _with_usual_keys(fields: dict[str, Any]) -> dict[str, Any]:
    """Rename keys such as `ID` and `state` to `id` and `status`, unless the object has those already."""
    if "status" in fields and "id" in fields:
        return fields
    respelled = {key: usual for key, usual in _OTHER_SPELLINGS.items() if key in fields and usual not in fields}
    return {respelled.get(key, key): value for key, value in fields.items()} if respelled else fields


class _RecordFinder:
    """Walks values and collects the records in them."""

    def __init__(self, is_included: bool, *, is_named_for_plans: bool) -> None:
        self.found: list[Record] = []
        self.is_named_for_plans = is_named_for_plans
        """Whether the file's name, its folder or the settings say that it holds plans."""
        self._is_included = is_included

    def search(self, value: Any, prefix: str, parent: str | None, entity_type: str, depth: int) -> None:
        """Collect the records in a value. `prefix` goes before their ids, and `parent` is the enclosing record's id."""
        if depth > MAX_DEPTH:
            raise ValueError(f"nested more than {MAX_DEPTH} deep")
        if isinstance(value, list):
            for item in value:
                self.search(item, prefix, parent, entity_type, depth + 1)
        elif isinstance(value, dict):
            fields = _with_usual_keys(value)
            own_id = fields.get("id")
            if isinstance(own_id, str) and (isinstance(fields.get("status"), str) or self._needs_no_status(fields)):
                full_id = _qualified(prefix, as_text(own_id))
                own_fields = self.without_records(fields, full_id, entity_type, depth + 1)
                self.found.append(Record(full_id, entity_type, own_fields, parent))
                return
            prefix = f"{prefix}{as_text(own_id)}/" if isinstance(own_id, str) and depth > 1 else prefix
            for key, child in _containers(fields):
                self._search_under(key, child, prefix, parent, entity_type, depth + 1)

    def without_records(self, fields: dict[str, Any], full_id: str, entity_type: str, depth: int) -> dict[str, Any]:
        """Collect the records inside a record, and return its other fields."""
        for key, child in fields.items():
            if isinstance(child, list) and child and isinstance(child[0], dict) and key not in _SAMPLE_KEYS:
                count = len(self.found)
                self.search(child, f"{full_id}.", full_id, type_named(key) or entity_type, depth)
                if len(self.found) > count:
                    fields = {name: value for name, value in fields.items() if name != key}
        return fields

    def _search_under(
        self, key: str, child: Any, prefix: str, parent: str | None, entity_type: str, depth: int
    ) -> None:
        """Search a value whose key is a record's id, the name of a list of plans, or a prefix for the ids below."""
        if isinstance(child, list) and not (self.is_named_for_plans or type_named(key) or key in _NEUTRAL_KEYS):
            return
        if isinstance(child, list) or (type_named(key) and key.isalpha()):
            self.search(child, prefix, parent, type_named(key) or entity_type, depth)
        elif isinstance(child.get("status"), str) and ("id" in child or "title" in child or not key.isalpha()):
            self.search({"id": key} | child, prefix, parent, entity_type, depth)
        else:
            self.search(child, f"{prefix}{as_text(key)}/", parent, entity_type, depth)

    def _needs_no_status(self, fields: dict[str, Any]) -> bool:
        """Tell whether an object with no status is a record all the same, by its title and a flag such as `done`."""
        has_flag = self.is_named_for_plans and any(isinstance(fields.get(key), bool) for key in _FLAGS)
        return (has_flag or self._is_included) and any(key in fields for key in _TITLE_KEYS)


def _containers(fields: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if not isinstance(value, str) and isinstance(value, list | dict) and value and key not in _SAMPLE_KEYS:
            yield key, value


def _qualified(prefix: str, own_id: str) -> str:
    """Put the prefix before an id, without repeating the parent's id if the id starts with it, as `92.1` does."""
    scope, slash, parent = prefix.rpartition("/")
    return scope + slash + own_id if parent and own_id.startswith(parent) else prefix + own_id
