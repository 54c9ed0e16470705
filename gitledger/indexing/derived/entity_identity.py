"""The derivation `entity_identity`: which versions of files are one entity."""

from gitledger.entities.identity import Version, resolve_entities
from gitledger.entities.model import Label
from gitledger.indexing.derived import Change
from gitledger.store.database import Database


def keep_up(database: Database, change: Change | None) -> None:
    """Tell all entities apart again, if a version has joined or left HEAD."""
    if change and not _touches_entities(database, change):
        return
    versions = [
        Version(commit, Label(path, declared_id, title), *rest)
        for commit, path, declared_id, title, *rest in database.rows("derived/entity_identity.versions")
    ]
    entities = {entity.key: entity for entity in resolve_entities(versions)}
    latest = [
        (key, entity.latest.label.id, entity.latest.hash, entity.latest.label.path, entity.current is not None)
        for key, entity in entities.items()
    ]
    steps = [
        (key, step, version.hash, version.label.path, version.label.id)
        for key, entity in entities.items()
        for step, version in enumerate(entity.versions)
    ]
    database.run("derived/entity_identity.clear")
    database.append("derived.entities", ["entity_key", "entity_id", "hash", "path", "is_at_head"], latest)
    database.append("derived.entity_steps", ["entity_key", "step", "hash", "path", "id"], steps)


def _touches_entities(database: Database, change: Change) -> bool:
    [answer] = database.column("derived/entity_identity.is_touched", hashes=change.moved, head_paths=change.head_paths)
    return bool(answer)
