"""The derivations over entities: which versions are one entity, what merges did to them, and who names them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from attrs import asdict

from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_with_parents
from gitledger.git.records import Entry
from gitledger.git.sealed import SealedGit
from gitledger.records import Row
from gitledger.store.database import Database
from gitledger.topics.derivation import Change, forget_departed
from gitledger.topics.entities.commit_reader import EntityReader
from gitledger.topics.entities.folders import Facts, folder_edits
from gitledger.topics.entities.identity import Entity, resolve_entities
from gitledger.topics.entities.model import AttributeChange, CheckboxChange, Criterion, Edit, Snapshot
from gitledger.topics.entities.parsing.parse import is_record_file
from gitledger.topics.entities.versions import Label, Version, main_part

_ENTITY_COLUMNS = ["entity_key", "entity_id", "hash", "path", "place", "is_at_head", "is_folder"]
_STEP_COLUMNS = ["entity_key", "hash", "path", "place", "blob", "id", "folder", "precedence", "is_aside", "is_latest"]
_EVENT_COLUMNS = ["entity_key", "hash", "path", "kind", "attribute_changes", "criteria_changes"]


def keep_up_entity_identity(database: Database, change: Change | None) -> None:
    """Work out again which versions are one entity, within the change's family.

    The family is the versions that the change touches, and all that share an address, an id or a folder with those.
    """
    touched = {"hashes": change and change.moved, "head_paths": change and change.head_paths}
    if change and not database.value("entities/derived/entity_identity.is_touched", **touched):
        return
    database.run("entities/derived/entity_identity.find_family", **touched)
    versions = list(map(_version, database.rows("entities/derived/entity_identity.versions")))
    entities = {entity.key: entity for entity in resolve_entities(versions)}
    folders = {key: entity for key, entity in entities.items() if any(each.folder for each in entity.versions)}
    database.run("entities/derived/entity_identity.forget_family")
    database.append("derived.entities", _ENTITY_COLUMNS, [_entity_row(*each, folders) for each in entities.items()])
    database.append("derived.entity_steps", _STEP_COLUMNS, [row for each in entities.items() for row in _steps(*each)])
    if folders:
        database.append("derived.folder_events", _EVENT_COLUMNS, list(_folder_events(database, folders)))
    database.run("entities/derived/entity_identity.add_names")
    database.run("entities/derived/entity_identity.drop_family")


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
    for *address, kind, attributes, criteria in database.stream("entities/derived/entity_identity.events").rows:
        if version := wanted.get(tuple(address)):
            attribute_changes = tuple(AttributeChange(**each) for each in attributes)
            edits[version].append(Edit(kind, attribute_changes, tuple(CheckboxChange(**each) for each in criteria)))
    for *address, names, values, texts, ticks in database.stream("entities/derived/entity_identity.snapshots").rows:
        if version := wanted.get(tuple(address)):
            attributes, criteria = dict(zip(names, values, strict=True)), tuple(map(Criterion, texts, ticks))
            facts[version] = Facts(Snapshot("", None, None, attributes, criteria, None), edits[version])
    return facts


def keep_up_merged_entities(database: Database, change: Change | None, git: SealedGit, config: Config) -> None:
    """Add what the merges that have joined HEAD's first-parent line did to its entities.

    A merge that takes one side's file has no version of its own, so only git can tell.
    """
    first_parents = dict[str, str](
        database.rows("entities/derived/merged_entities.merges", hashes=change and change.moved)
    )
    if not first_parents:
        return
    paths, rows = set(database.column("entities/derived/merged_entities.paths")), []
    with BlobReader(git) as blobs:
        reader = EntityReader(git, blobs, config.entities)
        for merge, entries in _compare(git, first_parents):
            for entry in (entry for entry in entries if entry.path in paths):
                digests = {"": entry.blob}
                if is_record_file(entry.path):
                    olds, news = reader.differing_parts(entry, first_parents[merge])
                    digests = dict.fromkeys(olds) | {place: part.digest for place, part in news.items()}
                rows += [(merge, entry.path, place, digest) for place, digest in digests.items()]
    database.run("entities/derived/merged_entities.forget", hashes=list(first_parents))
    database.append("derived.merged_entities", ["hash", "path", "place", "blob"], rows)


def _compare(git: SealedGit, first_parents: Mapping[str, str]) -> Iterator[tuple[str, list[Entry]]]:
    """Compare all in one go, and go on after a merge of which a partial clone lacks a tree."""
    left = dict(first_parents)
    while left:
        try:
            for merge, entries in compare_with_parents(git, dict(left)):
                del left[merge]
                yield merge, entries
        except GitError:
            stopped_at = next(iter(left))
            if not git.find_missing([stopped_at]):
                raise
            del left[stopped_at]


def keep_up_named_ids(database: Database, change: Change | None) -> None:
    """Read the messages for what may be an entity's id. A history without entities is spared that."""
    forget_departed("entities/derived/named_ids", database, change)
    if database.value("entities/derived/named_ids.is_behind"):
        database.run("entities/derived/named_ids.add")
