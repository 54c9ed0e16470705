"""Compares snapshots of an entity, and returns the edits between them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from gitledger.topics.entities.model import AttributeChange, CheckboxChange, Criterion, EntityDifference, Snapshot


def diff_snapshots(old: Snapshot | None, new: Snapshot | None, *, text_changed: bool) -> list[EntityDifference]:
    """Return one edit of each kind that applies. A side is None where the file is absent."""
    if new is None:
        return [EntityDifference("deleted")] if old else []
    if old is None:
        return [EntityDifference("created", diff_attributes({}, new.attributes), diff_criteria((), new.criteria))]
    return as_edits(
        diff_attributes(old.attributes, new.attributes),
        diff_criteria(old.criteria, new.criteria),
        old.resolution != new.resolution,
        text_changed,
    )


def diff_merge(parents: Sequence[Snapshot], merged: Snapshot, *, text_changed: bool) -> list[EntityDifference]:
    """Return what a merge changed itself: what it took from none of its parents."""
    attributes = [diff_attributes(parent.attributes, merged.attributes) for parent in parents]
    own_fields = set.intersection(*({change.field for change in changes} for changes in attributes))

    criteria = [diff_criteria(parent.criteria, merged.criteria) for parent in parents]
    own_outcomes = set.intersection(*(set(map(_outcome, changes)) for changes in criteria))
    own_criteria = ([change for change in changes if _outcome(change) in own_outcomes] for changes in criteria)
    # A box that one parent lacks and the other has unticked was ticked here, not added.
    fewest_additions = min(own_criteria, key=lambda changes: sum(change.action == "added" for change in changes))

    resolutions = [parent.resolution for parent in parents]
    is_new_resolution = merged.resolution not in resolutions and has_own_lines(
        [resolution or "" for resolution in resolutions], merged.resolution or ""
    )
    own_attributes = tuple(change for change in attributes[0] if change.field in own_fields)
    return as_edits(own_attributes, tuple(fewest_additions), is_new_resolution, text_changed)


def has_own_lines(parents: Iterable[str], merged: str) -> bool:
    """Tell whether a merged text has a line that no parent has, or lacks a line that all parents have."""
    theirs, own = [set(text.splitlines()) for text in parents], set(merged.splitlines())
    return not set.intersection(*theirs) <= own <= set.union(*theirs)


def as_edits(
    attributes: tuple[AttributeChange, ...],
    criteria: tuple[CheckboxChange, ...],
    resolution_changed: bool,
    text_changed: bool,
) -> list[EntityDifference]:
    """Return one edit for each kind of change. A `content` edit is returned only if nothing but the text changed."""
    edits = []
    if attributes:
        edits.append(EntityDifference("attributes", attribute_changes=attributes))
    if criteria:
        edits.append(EntityDifference("criteria", criteria_changes=criteria))
    if resolution_changed:
        edits.append(EntityDifference("resolution"))
    return edits or ([EntityDifference("content")] if text_changed else [])


def diff_attributes(old: Mapping[str, str], new: Mapping[str, str]) -> tuple[AttributeChange, ...]:
    """Return the attributes that were added, removed or changed."""
    if old == new:
        return ()
    changed = (field for field in {**new, **old} if old.get(field) != new.get(field))
    return tuple(AttributeChange(field, old.get(field), new.get(field)) for field in changed)


def diff_criteria(old: Sequence[Criterion], new: Sequence[Criterion]) -> tuple[CheckboxChange, ...]:
    """Return the changes to criteria. Criteria are matched by their text, which may repeat. Their order is ignored."""
    if old == new:
        return ()
    before, after = Counter(old), Counter(new)
    removed, added = before - after, after - before
    changes = []
    for box in added.elements():
        flipped = Criterion(box.text, not box.is_checked)
        if removed[flipped] > 0:
            removed[flipped] -= 1
            changes.append(CheckboxChange(box.text, "checked" if box.is_checked else "unchecked", box.is_checked))
        else:
            changes.append(CheckboxChange(box.text, "added", box.is_checked))
    return (*changes, *(CheckboxChange(box.text, "removed", box.is_checked) for box in removed.elements()))


def _outcome(change: CheckboxChange) -> tuple[str, bool | None]:
    """Return the criterion's text and whether it ends up ticked, or None for that if it was removed."""
    return change.text, None if change.action == "removed" else change.is_checked
