"""Works out which versions belong to the same entity, what each entity is called, and what its links may refer to."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import asdict

from gitledger import sqlfiles
from gitledger.records import Row
from gitledger.store.database import Database, KeptRows
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.entities.folders import VersionWithEdits, folder_edits
from gitledger.topics.entities.identity import Entity, resolve_entities
from gitledger.topics.entities.model import AttributeChange, CheckboxChange, Criterion, EntityDifference, Snapshot
from gitledger.topics.entities.names import is_surely_an_id, readings_of, short_names
from gitledger.topics.entities.versions import Label, PartVersion, main_part
from gitledger.topics.messages.ids import ids_in_range, is_distinctive_id, plain_id

_SQL = "entities/derived/entity_identity"
_ENTITY_COLUMNS = ["entity_key", "entity_id", "plain_id", "hash", "path", "place", "is_at_head", "is_folder"]
_STEP_COLUMNS = [
    *("entity_key", "hash", "path", "place", "blob", "id", "plain_id", "is_distinctive_id"),
    *("folder", "precedence", "is_aside", "is_latest"),
]
_NAME_COLUMNS = ["entity_key", "name", "remoteness", "last_rank"]
_TARGET_COLUMNS = ["entity_key", "is_record", "written", "target", "readings", "is_surely_an_id"]
_EVENT_COLUMNS = ["entity_key", "hash", "path", "kind", "attribute_changes", "criteria_changes"]
_PART_COLUMNS = ["entity_key", "step", "hash", "path", "place"]


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Group the versions into entities again, but only within the family of an update.

    The family is the versions that the update touches, and all that are connected to them by a shared path and place,
    id or folder. If `change` is None, it is all versions.
    """
    touched = {"hashes": change and change.moved, "head_paths": change and change.head_paths}
    if change and not database.value(f"{_SQL}.is_touched", **touched):
        return
    family = database.keep(f"{_SQL}.family", **touched)
    versions = list(map(_version, database.rows(f"{_SQL}.versions", family=family)))
    entities = {entity.key: entity for entity in resolve_entities(versions)}
    folders = {key: entity for key, entity in entities.items() if any(each.folder for each in entity.versions)}
    keys = database.keep(f"{_SQL}.keys_of_family", family=family)
    for table in sqlfiles.created_tables(sqlfiles.read(_SQL)):
        database.run_template(f"{_SQL}.forget", {"table": table}, keys=keys)
    database.append("derived.entities", _ENTITY_COLUMNS, [_entity_row(*each, folders) for each in entities.items()])
    database.append("derived.entity_steps", _STEP_COLUMNS, [row for each in entities.items() for row in _steps(*each)])
    if folders:
        database.append("derived.folder_events", _EVENT_COLUMNS, list(_folder_events(database, family, folders)))
        database.append("derived.folder_parts", _PART_COLUMNS, list(_folder_parts(folders)))
    database.append("derived.entity_names", _NAME_COLUMNS, _names(database, family))
    database.append("derived.link_targets", _TARGET_COLUMNS, list(_link_targets(database, family)))


def _version(row: Row) -> PartVersion:
    commit, path, declared_id, title, place, digest, old_path, old_place, old_digest, *flags = row
    old = (old_path, old_place, old_digest) if old_path else None
    return PartVersion(commit, Label(path, declared_id, title, place), digest, old, *flags)


def _entity_row(key: str, entity: Entity, folders: dict[str, Entity]) -> Row:
    main = main_part(entity.latest)
    address = main.hash, main.label.path, main.label.place
    return key, main.entity_id, plain_id(main.entity_id), *address, bool(entity.current), key in folders


def _steps(key: str, entity: Entity) -> Iterator[Row]:
    latest = entity.latest
    for step in entity.steps:
        own_id = step.main.entity_id
        naming = own_id, plain_id(own_id), is_distinctive_id(own_id)
        for each in step.versions:
            standing = each.folder, each.precedence, each.is_aside, each in latest
            yield key, each.hash, *each.content, *naming, *standing


def _names(database: Database, family: KeptRows) -> list[Row]:
    """Return each name of each entity, with its lowest remoteness and the last rank at which the entity had it."""
    uses = defaultdict[tuple[str, str], list[tuple[int, int]]](list)
    past_ids = database.rows(f"{_SQL}.past_ids", family=family)
    for key, own_id, is_current, last_rank, kind, file, is_folder, designation in past_ids:
        others = short_names(own_id, kind, designation=designation, file=file, is_folder=is_folder)
        for name, remoteness in [(plain_id(own_id), 0 if is_current else 1), *others]:
            uses[key, name].append((remoteness, last_rank))
    return [(key, name, min(own)[0], max(rank for _, rank in own)) for (key, name), own in uses.items() if name]


def _link_targets(database: Database, family: KeptRows) -> Iterator[Row]:
    for key, own_id, is_record, written in database.rows(f"{_SQL}.written_links", family=family):
        for target in ids_in_range(written):
            readings = readings_of(target, own_id if is_record else None)
            yield key, is_record, written, target, readings, is_surely_an_id(target)


def _folder_events(database: Database, family: KeptRows, folders: dict[str, Entity]) -> Iterator[Row]:
    facts = _read_facts(database, family, [version for entity in folders.values() for version in entity.versions])
    for key, entity in folders.items():
        for step in entity.steps:
            for edit in folder_edits(step, facts):
                changes = (list(map(asdict, each)) for each in (edit.attribute_changes, edit.criteria_changes))
                yield key, step.hash, step.main.label.path, edit.kind, *changes


def _folder_parts(folders: dict[str, Entity]) -> Iterator[Row]:
    for key, entity in folders.items():
        for step in entity.steps:
            yield from ((key, step.hash, part.hash, part.label.path, part.label.place) for part in step.after.values())


def _read_facts(
    database: Database, family: KeptRows, versions: list[PartVersion]
) -> dict[PartVersion, VersionWithEdits]:
    wanted = {(each.hash, each.label.path, each.label.place): each for each in versions}
    edits, facts = defaultdict[PartVersion, list[EntityDifference]](list), {}
    for *address, kind, attributes, criteria in database.stream(f"{_SQL}.events", family=family).rows:
        if version := wanted.get(tuple(address)):
            attribute_changes = tuple(AttributeChange(**each) for each in attributes)
            edits[version].append(
                EntityDifference(kind, attribute_changes, tuple(CheckboxChange(**each) for each in criteria))
            )
    for *address, names, values, texts, ticks in database.stream(f"{_SQL}.snapshots", family=family).rows:
        if version := wanted.get(tuple(address)):
            attributes, criteria = dict(zip(names, values, strict=True)), tuple(map(Criterion, texts, ticks))
            facts[version] = VersionWithEdits(Snapshot("", None, None, attributes, criteria, None), edits[version])
    return facts
