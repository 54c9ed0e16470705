"""The derivation `entity_identity`: which versions of documents and records are one entity."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import asdict

from gitledger.entities.folders import Facts, folder_edits
from gitledger.entities.identity import Entity, resolve_entities
from gitledger.entities.model import AttributeChange, CheckboxChange, Criterion, Edit, Snapshot
from gitledger.entities.parts import Label
from gitledger.entities.versions import Version, main_part
from gitledger.indexing.derived import Change
from gitledger.result import Row
from gitledger.store.database import Database

_ENTITY_COLUMNS = ["entity_key", "entity_id", "hash", "path", "place", "is_at_head", "is_folder"]
_STEP_COLUMNS = ["entity_key", "hash", "path", "place", "blob", "id", "folder", "precedence", "is_aside", "is_latest"]
_EVENT_COLUMNS = ["entity_key", "hash", "path", "kind", "attribute_changes", "criteria_changes"]


def keep_up(database: Database, change: Change | None) -> None:
    """Work out again which versions are one entity, within the change's family.

    The family is the versions that the change touches, and all that share an address, an id or a folder with those.
    """
    touched = {"hashes": change and change.moved, "head_paths": change and change.head_paths}
    if change and not database.value("derived/entity_identity.is_touched", **touched):
        return
    database.run("derived/entity_identity.find_family", **touched)
    versions = list(map(_version, database.rows("derived/entity_identity.versions")))
    entities = {entity.key: entity for entity in resolve_entities(versions)}
    folders = {key: entity for key, entity in entities.items() if any(each.folder for each in entity.versions)}
    database.run("derived/entity_identity.forget_family")
    database.append("derived.entities", _ENTITY_COLUMNS, [_entity_row(*each, folders) for each in entities.items()])
    database.append("derived.entity_steps", _STEP_COLUMNS, [row for each in entities.items() for row in _steps(*each)])
    if folders:
        database.append("derived.folder_events", _EVENT_COLUMNS, list(_folder_events(database, folders)))
    database.run("derived/entity_identity.add_names")
    database.run("derived/entity_identity.drop_family")


def _version(row: Row) -> Version:
    commit, path, declared_id, title, place, digest, old_path, old_place, old_digest, *flags = row
    old = (old_path, old_place, old_digest) if old_path else None
    return Version(commit, Label(path, declared_id, title, place), digest, old, *flags)


def _entity_row(key: str, entity: Entity, folders: dict[str, Entity]) -> Row:
    main = main_part(entity.latest)
    return key, main.entity_id, main.hash, main.label.path, main.label.place, bool(entity.current), key in folders


def _steps(key: str, entity: Entity) -> Iterator[Row]:
    latest = entity.latest
    for step in entity.steps:
        for each in step.versions:
            standing = each.folder, each.precedence, each.is_aside, each in latest
            yield key, each.hash, *each.content, step.main.entity_id, *standing


def _folder_events(database: Database, folders: dict[str, Entity]) -> Iterator[Row]:
    facts = _read_facts(database, [version for entity in folders.values() for version in entity.versions])
    for key, entity in folders.items():
        for step in entity.steps:
            for edit in folder_edits(step, facts):
                changes = (list(map(asdict, each)) for each in (edit.attribute_changes, edit.criteria_changes))
                yield key, step.hash, step.main.label.path, edit.kind, *changes


def _read_facts(database: Database, versions: list[Version]) -> dict[Version, Facts]:
    wanted = {(each.hash, each.label.path, each.label.place): each for each in versions}
    edits, facts = defaultdict[Version, list[Edit]](list), {}
    for *address, kind, attributes, criteria in database.stream("derived/entity_identity.events").rows:
        if version := wanted.get(tuple(address)):
            attribute_changes = tuple(AttributeChange(**each) for each in attributes)
            edits[version].append(Edit(kind, attribute_changes, tuple(CheckboxChange(**each) for each in criteria)))
    for *address, names, values, texts, ticks in database.stream("derived/entity_identity.snapshots").rows:
        if version := wanted.get(tuple(address)):
            attributes, criteria = dict(zip(names, values, strict=True)), tuple(map(Criterion, texts, ticks))
            facts[version] = Facts(Snapshot("", None, None, attributes, criteria, None), edits[version])
    return facts
