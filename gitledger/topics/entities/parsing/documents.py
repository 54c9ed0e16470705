"""Reads a document that is one entity, or is one file of an entity's folder."""

import re
from collections.abc import Callable
from textwrap import dedent
from typing import Any

from attrs import evolve

from gitledger.topics.entities.model import Criterion, Snapshot
from gitledger.topics.entities.parsing import markdoc, recognition
from gitledger.topics.entities.parsing.fields import (
    as_attributes,
    is_planning_status,
    numbering_key,
    with_known_keys_lowered,
)
from gitledger.topics.entities.parsing.front_matter import split_front_matter
from gitledger.topics.entities.parsing.header import read_header
from gitledger.topics.entities.parsing.links import links_in_fields, links_in_sections
from gitledger.topics.entities.parsing.locations import Location, type_named
from gitledger.topics.entities.parsing.outline import Section, plain_name, resolution_of, title_of

Outliner = Callable[[str], list[Section]]
"""A function that splits a text of some markup into its sections."""

_TAG_KEY = re.compile(r"\s(?:id|status)\s*=", re.IGNORECASE)
_HEADER_IN_A_CODE_BLOCK = re.compile(
    r"(?:```\w*|<pre>)\n((?: +\S.*\n){0,40}? *Status:.*\n(?:.*\n){0,40}?)(?:```|</pre>)"
)
_OTHER_KEYS_FOR_STATUS = ("state", "stage")
_GENERIC_TITLE = re.compile(
    r"(?:(?:implementation|spec|technical) )?(?:design|plan|proposal|requirements|spec|tasks)(?: document)?"
)


def read_document(text: str, location: Location, outline: Outliner, *, is_included: bool) -> Snapshot | None:
    """Return a document's snapshot, or None if it is not an entity.

    `is_included` means that the setting entities.include names the file, which makes it an entity in any case. Raises
    ValueError if the document seems to be an entity but cannot be read.
    """
    front_matter, rest = split_front_matter(_after_comments(text))
    keys = front_matter.keys() if front_matter else set()
    opening = _after_comments(rest)
    has_tag = opening.startswith("{%") and bool(_TAG_KEY.search(opening.partition("%}")[0]))
    seems_declared = is_included or has_tag or keys >= {"id", "status"}
    if location.is_template and not is_included:
        return None
    if not (seems_declared or recognition.may_be_a_plan(location, keys, opening)):
        return None

    fields: dict[str, Any] = {}
    try:
        fields = with_known_keys_lowered(front_matter.fields() if front_matter else {})
    except ValueError:
        if seems_declared or (location.collection and "status" in keys):
            raise
    if not is_included and recognition.is_post(as_attributes(fields), location):
        return None
    if has_tag:
        tag, tagged, body = markdoc.parse_tag(opening)
        tagged = with_known_keys_lowered(tagged)
        if is_included or recognition.is_plan_tag(tag, tagged, location):
            return _snapshot(tag, tagged.get("id") or tagged.get("name"), fields | tagged, outline(body))
    if location.is_numbered and (fenced := _HEADER_IN_A_CODE_BLOCK.match(opening)):
        rest = dedent(fenced[1]) + opening[fenced.end() :]
    return _read_untagged(fields, outline(rest), location, is_included)


def _read_untagged(
    front_matter: dict[str, Any], sections: list[Section], location: Location, is_included: bool
) -> Snapshot | None:
    """Read a document with no Markdoc tag. It is an entity if it says so, or if it looks like a plan."""
    own = as_attributes(front_matter)
    stated = {} if "status" in own else read_header(sections, is_status_anywhere=location.collection == "decision")
    fields, attributes = with_known_keys_lowered(stated) | front_matter, with_known_keys_lowered(stated) | own
    series = numbering_key(attributes, location.id)
    if own.keys() >= {"id", "status"}:
        return _snapshot(own.get("type") or location.declared_type, own["id"], fields, sections)
    if is_included or ("status" in fields and recognition.is_numbered_decision(location)):
        return _snapshot(own.get("type") or series or location.declared_type, own.get("id"), fields, sections)

    other_key = next((key for key in _OTHER_KEYS_FOR_STATUS if key in fields and "status" not in fields), None)
    if other_key and (location.collection or is_planning_status(attributes[other_key])):
        fields = {"status" if key == other_key else key: value for key, value in fields.items()}
    entity_type = series or type_named(own.get("type", "")) or location.collection or location.named_type or "task"
    declared_id = attributes.get("id", "").strip("*`")
    snapshot = _snapshot(entity_type, declared_id if " " not in declared_id else None, fields, sections)
    status = snapshot.attributes.get("status")
    if not (
        (status and (series or recognition.is_plan_by_status(status, location, is_stated_in_body="status" not in own)))
        or recognition.is_plan_by_shape(snapshot, location, {section.name for section in sections})
    ):
        return None
    # A title such as "Design" describes the file, and not the folder's entity.
    has_generic_title = location.own_folder and _GENERIC_TITLE.fullmatch(plain_name(snapshot.title or ""))
    return evolve(snapshot, title=None if has_generic_title else snapshot.title, is_declared=False)


def _after_comments(text: str) -> str:
    """Return a text without its leading white space and HTML comments."""
    position = len(text) - len(text.lstrip())
    while text.startswith("<!--", position) and (end := text.find("-->", position)) > 0:
        position = end + 3
        while text[position : position + 1].isspace():
            position += 1
    return text[position:]


def _snapshot(entity_type: str, declared_id: str | None, fields: dict[str, Any], sections: list[Section]) -> Snapshot:
    attributes = as_attributes(fields)
    return Snapshot(
        entity_type,
        declared_id or None,
        attributes.get("title") or title_of(sections),
        attributes,
        tuple(box for section in sections if section.criteria for box in _criteria(section, attributes.get("status"))),
        resolution_of(sections),
        tuple(dict.fromkeys([*links_in_fields(fields), *links_in_sections(sections)])),
    )


def _criteria(section: Section, status: str | None) -> list[Criterion]:
    """Return a section's checkboxes, except those that offer a choice of statuses, as in "[ ] Draft [x] Accepted"."""
    if status and Criterion(status, True) in section.criteria and "status" in f"{section.name} {section.prose}".lower():
        others = (box for box in section.criteria if box.text != status and section.name != "status")
        return [box for box in others if len(box.text.split()) > 2 or not is_planning_status(box.text, loosely=True)]
    return section.criteria
