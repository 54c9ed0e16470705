"""Combines the events of a folder's files into the events of the entity that the folder is."""

from collections.abc import Iterable, Mapping

from attrs import evolve, frozen

from gitledger.topics.entities.diff import as_edits, diff_attributes, diff_criteria, diff_snapshots
from gitledger.topics.entities.model import AttributeChange, Criterion, EntityDifference, Snapshot
from gitledger.topics.entities.versions import EntityUpdate, PartVersion, main_part


@frozen
class VersionWithEdits:
    """The snapshot of one version of a file, and the edits that led to it."""

    snapshot: Snapshot
    edits: list[EntityDifference]


def folder_edits(step: EntityUpdate, facts: Mapping[PartVersion, VersionWithEdits]) -> list[EntityDifference]:
    """Return the edits that one commit makes to a folder's entity.

    Adding or deleting a file adds or removes its criteria.
    """
    if not step.after:
        return [EntityDifference("deleted")]
    if not step.before:
        combined = evolve(facts[step.main].snapshot, criteria=_criteria(step.after.values(), facts))
        return diff_snapshots(None, combined, text_changed=True)

    own = [(version, edit) for version in step.continued for edit in facts[version].edits]
    continued_names = {old.name for old in step.continued.values()}
    removed = [
        part for name, part in step.before.items() if name not in continued_names and step.after.get(name) is not part
    ]
    added = [version for version in step.versions if version.digest and version not in step.continued]
    criteria = (
        *(change for version, edit in own if not version.is_aside for change in edit.criteria_changes),
        *diff_criteria(_criteria(removed, facts), _criteria(added, facts)),
    )
    has_moved = any(edit.kind == "renamed" and version.home != step.continued[version].home for version, edit in own)
    resolution_changed = any(edit.kind == "resolution" and version is step.main for version, edit in own)
    text_changed = bool(removed or added or any(edit.kind != "renamed" or not has_moved for _, edit in own))
    edits = as_edits(_attribute_changes(step, facts), criteria, resolution_changed, text_changed)
    return [EntityDifference("renamed")] * has_moved + edits


def _attribute_changes(
    step: EntityUpdate, facts: Mapping[PartVersion, VersionWithEdits]
) -> tuple[AttributeChange, ...]:
    """Return the changes to the main file's attributes, or if another file became the main one, between the two."""
    old_main, main = main_part(step.before.values()), step.main
    if main in step.continued and step.continued[main].name == old_main.name:
        return tuple(change for edit in facts[main].edits for change in edit.attribute_changes)
    return diff_attributes(facts[old_main].snapshot.attributes, facts[main].snapshot.attributes)


def _criteria(parts: Iterable[PartVersion], facts: Mapping[PartVersion, VersionWithEdits]) -> tuple[Criterion, ...]:
    counted = sorted((part for part in parts if not part.is_aside), key=lambda part: (part.precedence, part.name))
    return tuple(box for part in counted for box in facts[part].snapshot.criteria)
