"""What an entity says that it depends on, belongs to or replaces."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from gitledger.topics.entities.model import Link, Relation
from gitledger.topics.entities.parsing.fields import with_known_keys_lowered
from gitledger.topics.entities.parsing.header import fields_at_top
from gitledger.topics.entities.parsing.outline import Section, with_subsections
from gitledger.topics.entities.parsing.values import as_text

_NAMES: dict[Relation, str] = {
    "depends_on": "dependenc(y|ies)|depends( on)?|deps|blocked by|blockers?|requires|prerequisites?|needs",
    "blocks": "blocks|blocking|required by|unblocks",
    "part_of": "parent( task| issue| epic| child)?|part of|epic|milestone",
    "implements": "implements|source|specs?",
    "supersedes": "super[sc]edes|replaces|obsoletes",
    "superseded_by": "(super[sc]eded|replaced|obsoleted) by",
    "mentions": "references?|refs|related( \\w+)?|relates to|see also|links|discovered from",
}
_RELATIONS = {relation: re.compile(f"(?:{names})(?: ids?)?") for relation, names in _NAMES.items()}
_EMPTY_VALUES = {"", "-", "~", "n/a", "na", "none", "null", "tbd", "todo"}

_TICKET = r"[A-Za-z][A-Za-z0-9]{0,30}-\d+(?:\.\d+)*"
_REFERENCE = re.compile(
    rf"""\[[^]\n]{{0,200}}\]\((?P<file>[^:()\s\#]{{1,200}}\.(?:mdx?|rst|adoc))[^)\n]{{0,200}}\)
    | \{{%\s*ref\s+"(?P<tag>[^"\n]+)"
    | \[\[(?P<wiki>[^]|\n]{{1,200}})
    | ://\S+
    | (?<![\w/.-])(?P<id>
        {_TICKET}(?:\ ?(?:through|thru|\.\.\.?|…|–)\ ?(?:[A-Za-z]+-)?\d+)?
        | (?:[A-Z]{{3,4}}|Story|Task|Epic)\ \d+(?:\.\d+)*
    )\b""",
    re.VERBOSE,
)
_SUPERSESSION = re.compile(r"(?i)\b((?:super[sc]eded|replaced) by|super[sc]edes|replaces)\b(.*)")
_BETWEEN_ITEMS = re.compile(r"\n(?= *(?:[-*+|]|\d+\.) |\n)")
_BEFORE_REMARK = re.compile(r"(?<=\S)(?: +[—–-]|:) ")
_SAYS_NONE = re.compile(r"(?i)\W*(?:none|nothing|independent|n/a|no (?:\w+ )?(?:dependenc|blocker))")
_WORDS_IN_A_NAME = 2
_TARGET_KEYS = ("depends_on_id", "target", "to", "id")


def links_in_fields(fields: Mapping[str, Any]) -> Iterator[Link]:
    """Yield the links that attributes make. A value is a list, or text with commas."""
    for field, value in fields.items():
        if relation := relation_named(field):
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict):
                    yield from _typed_link(relation, field, item)
                else:
                    yield from (Link(relation, field, target) for target in _targets_in(as_text(item)))
        elif field == "status":
            yield from _supersession_links(field, as_text(value))


def links_in_sections(sections: list[Section]) -> Iterator[Link]:
    """Yield the links of the fields at the top, and one for each id under a heading that names a relation."""
    yield from links_in_fields(with_known_keys_lowered(fields_at_top(sections)))
    for index, section in enumerate(sections):
        if section.level > 1 and (relation := relation_named(section.name)):
            for each in with_subsections(sections, index):
                if each is section or not relation_named(each.name):
                    yield from _links_in_prose(relation, section.heading, each.prose)
        elif section.name == "status":
            yield from _supersession_links(section.heading, section.prose)


def _links_in_prose(relation: Relation, heading: str, prose: str) -> Iterator[Link]:
    """Yield the links under a heading that names a relation.

    In "T-1: needed for T-2", the relation is to T-1, and T-2 is only mentioned. After "None", every id is a mention.
    """
    if relation == "mentions":
        yield from (Link(relation, heading, target) for target in _references(prose))
        return
    for item in _BETWEEN_ITEMS.split(prose):
        subject, *remark = _BEFORE_REMARK.split(item, maxsplit=1)
        meant = set(() if _SAYS_NONE.match(item) else _references(subject) or _references("".join(remark)))
        yield from (Link(relation if each in meant else "mentions", heading, each) for each in _references(item))


@lru_cache(maxsize=4096)
def relation_named(name: str) -> Relation | None:
    """Return the relation that an attribute or a heading stands for."""
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return next((relation for relation, pattern in _RELATIONS.items() if pattern.fullmatch(words)), None)


def _typed_link(relation: Relation, field: str, item: Mapping[str, Any]) -> Iterator[Link]:
    """Read a link given as an object. In a list of dependencies, `type: blocks` means that the target blocks us."""
    typed = relation_named(as_text(item.get("type")))
    if target := next((as_text(item[key]) for key in _TARGET_KEYS if item.get(key)), None):
        yield Link(relation if not typed or (typed, relation) == ("blocks", "depends_on") else typed, field, target)


def _targets_in(text: str) -> list[str]:
    """Return the targets in a field's value: the items of a comma-separated list, or the ids in a sentence."""
    items = [item.strip(" `*") for item in text.split(",")]
    if any(" " in item or "[" in item for item in items):
        is_a_name = len(items) == 1 and len(text.split()) <= _WORDS_IN_A_NAME and not _SAYS_NONE.match(text)
        return _references(text) or (items if is_a_name else [])
    return [item for item in items if item.lower() not in _EMPTY_VALUES and "://" not in item]


@lru_cache(maxsize=2048)  # Most text is the same from one version of a document to the next.
def _references(text: str) -> list[str]:
    return [found[found.lastgroup] for found in _REFERENCE.finditer(text) if found.lastgroup]


def _supersession_links(field: str, text: str) -> Iterator[Link]:
    """Yield the links in a status such as "superseded by ADR-7"."""
    for wording, rest in _SUPERSESSION.findall(text):
        if relation := relation_named(wording):
            targets = _references(rest) or re.findall(r"^\W*(\d+)\W*$", rest)
            yield from (Link(relation, field, target) for target in targets)
