"""The layer `entities`: each version of a document or record, and its events."""

from attrs import asdict

from gitledger.git.records import Commit
from gitledger.rows import FactRows
from gitledger.topics.entities.commit_reader import EntityReader
from gitledger.topics.entities.versions import PartChange, identity_hints_of
from gitledger.topics.extraction import Extractor, Readers, add_problems


def make_extractor(readers: Readers) -> Extractor:
    """Return an extractor that parses the blobs that may hold entities."""
    reader = EntityReader(readers.git, readers.blobs, readers.config.entities)

    def extract(commit: Commit, rows: FactRows) -> None:
        changes, problems = reader.read(commit)
        for change in changes:
            _add_change(rows, commit.header.hash, change, reader.files.is_included(change.part.path))
        add_problems(rows, "entities", commit, problems)

    return extract


def _add_change(rows: FactRows, commit: str, change: PartChange, is_included: bool) -> None:
    part, old, snapshot = change.part, change.old, change.part.snapshot
    rows.add(
        "entity_versions",
        hash=commit,
        path=part.path,
        place=part.place,
        blob=None if change.is_deleted else part.digest,
        old_path=old and old.path,
        old_place=old.place if old else "",
        old_blob=old and old.digest,
        type=snapshot.type,
        declared_id=snapshot.declared_id,
        title=snapshot.title,
        attribute_names=list(snapshot.attributes),
        attribute_values=list(snapshot.attributes.values()),
        criteria_texts=[box.text for box in snapshot.criteria],
        criteria_checked=[box.is_checked for box in snapshot.criteria],
        resolution=snapshot.resolution,
        links=list(map(asdict, snapshot.links)),
        is_declared=snapshot.is_declared,
        is_included=is_included,
        kin=identity_hints_of(part.label),
    )
    for edit in change.edits:
        rows.add(
            "entity_events",
            hash=commit,
            path=part.path,
            place=part.place,
            kind=edit.kind,
            attribute_changes=list(map(asdict, edit.attribute_changes)),
            criteria_changes=list(map(asdict, edit.criteria_changes)),
        )
