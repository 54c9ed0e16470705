"""The layer `entities`: each version of an entity file, and its events."""

from attrs import asdict

from gitledger.entities.model import EntityChange
from gitledger.git.records import Commit
from gitledger.indexing.entity_reader import EntityReader
from gitledger.indexing.layers import Extractor, Readers, add_problems
from gitledger.store.facts import FactRows


def make_extractor(readers: Readers) -> Extractor:
    """Return an extractor that parses the blobs of entity files."""
    reader = EntityReader(readers.git, readers.blobs, readers.config.entities)

    def extract(commit: Commit, rows: FactRows) -> None:
        changes, problems = reader.read(commit)
        for change in changes:
            _add_change(rows, commit.header.hash, change)
        add_problems(rows, "entities", commit, problems)

    return extract


def _add_change(rows: FactRows, commit: str, change: EntityChange) -> None:
    file, old, snapshot = change.file, change.old, change.file.snapshot
    rows.add(
        "entity_versions",
        hash=commit,
        path=file.path,
        blob=None if change.is_deleted else file.blob,
        old_path=old and old.path,
        old_blob=old and old.blob,
        type=snapshot.type,
        declared_id=snapshot.declared_id,
        title=snapshot.title,
        attribute_names=list(snapshot.attributes),
        attribute_values=list(snapshot.attributes.values()),
        criteria_texts=[box.text for box in snapshot.criteria],
        criteria_checked=[box.is_checked for box in snapshot.criteria],
        resolution=snapshot.resolution,
    )
    for edit in change.edits:
        rows.add(
            "entity_events",
            hash=commit,
            path=file.path,
            kind=edit.kind,
            attribute_changes=list(map(asdict, edit.attribute_changes)),
            criteria_changes=list(map(asdict, edit.criteria_changes)),
        )
