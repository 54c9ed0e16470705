"""Entity events as text for people."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby

from gitledger.entities.model import AttributeChange, CriteriaChange
from gitledger.records import EntitySummary, HistoryEvent

FOLD_AFTER = 3
MARKS = {"checked": "☑", "unchecked": "☐", "added": "+", "removed": "−"}


def entity_lines(entity: EntitySummary, events: Sequence[HistoryEvent], *, unfolded: bool) -> Iterator[str]:
    """Describe one entity's events, which come newest first."""
    state = (entity.status or "no status") if entity.is_at_head else "deleted"
    yield f"{entity.entity_id}  {entity.title or ''}".rstrip()
    yield f"{entity.entity_type}, {state}, {entity.path}"
    for commit in by_commit(events):
        yield ""
        yield commit_line(commit[0].hash, commit[0].date, commit[0].author, commit[0].subject)
        yield from (f"    {line}" for event in reversed(commit) for line in _event_lines(event, unfolded))


def feed_lines(events: Sequence[HistoryEvent], *, unfolded: bool) -> Iterator[str]:
    """Describe the events of many entities, commit by commit."""
    for number, commit in enumerate(by_commit(events)):
        if number:
            yield ""
        yield commit_line(commit[0].hash, commit[0].date, commit[0].author, commit[0].subject)
        margin = max(len(event.entity_id) for event in commit)
        for _, own_events in groupby(reversed(commit), lambda event: event.entity_key):
            name = None
            for event in own_events:
                for line in _event_lines(event, unfolded):
                    name = event.entity_id if name is None else ""
                    yield f"    {name:{margin}}  {line}"


def commit_line(commit: str, date: datetime | None, author: str | None, subject: str) -> str:
    return f"{commit[:7]}  {date.date() if date else 'no date'}  {author or 'no author'}  {subject}"


def by_commit(events: Iterable[HistoryEvent]) -> list[list[HistoryEvent]]:
    return [list(commit) for _, commit in groupby(events, lambda event: event.hash)]


def _event_lines(event: HistoryEvent, unfolded: bool) -> Iterator[str]:
    match event.kind:
        case "created":
            count = len(event.criteria_changes)
            yield "created" + (f" with {count} {'criterion' if count == 1 else 'criteria'}" if count else "")
            shown = [change for change in event.attribute_changes if change.to_value and change.field != "id"]
            yield from (f"{change.field}: {change.to_value}" for change in shown)
            yield from _criteria_lines(event.criteria_changes if unfolded else [], unfolded)
        case "attributes":
            yield from map(_attribute_line, event.attribute_changes)
        case "criteria":
            yield from _criteria_lines(event.criteria_changes, unfolded)
        case "renamed":
            yield f"renamed to {event.path}"
        case "deleted":
            yield "deleted"
        case _:
            yield f"{event.kind} updated"


def _attribute_line(change: AttributeChange) -> str:
    sides = ("(none)" if value is None else value or "(empty)" for value in (change.from_value, change.to_value))
    return f"{change.field}: {' → '.join(sides)}"


def _criteria_lines(changes: Sequence[CriteriaChange], unfolded: bool) -> Iterator[str]:
    shown = changes if unfolded else changes[:FOLD_AFTER]
    yield from (f"{MARKS[change.action]} {change.text}" for change in shown)
    if len(changes) > len(shown):
        yield f"+{len(changes) - len(shown)} more"
