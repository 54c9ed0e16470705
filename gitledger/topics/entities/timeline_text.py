"""Entity events as text for people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from gitledger.render.output import Output
from gitledger.topics.entities.model import AttributeChange, CriteriaChange
from gitledger.topics.entities.questions import NONE_FOUND, EntityQuestions
from gitledger.topics.entities.records import CommitLine, EntityLink, EntitySummary, HistoryEvent

_FOLD_AFTER = 3
_MARKS = {"checked": "☑", "unchecked": "☐", "added": "+", "removed": "−"}
_LINKS_SHOWN = 10
_LONGEST_VALUE = 100
# The path of a file of records matches every record in it. More than this many read better as one feed.
_MOST_TIMELINES = 10


def write_history(
    output: Output,
    ledger: EntityQuestions,
    entity: str | None,
    events: list[HistoryEvent],
    *,
    unfolded: bool,
    limit: int | None,
) -> None:
    """Write events, newest first. For people, a named entity gets its state, its links and its commits too."""
    events = events[::-1]
    if not output.is_for_people:
        output.records(HistoryEvent, events)
    elif entity is not None and len(keys := ledger.find_entities(entity)) <= _MOST_TIMELINES:
        landings, faults = ledger.landings([event.hash for event in events]), ledger.entity_faults()
        for number, summary in enumerate(ledger.entity_summaries(keys)):
            own_events = [event for event in events if event.entity_key == summary.entity_key]
            output.lines([""] * 2 * bool(number))
            output.lines(_entity_lines(summary, own_events, landings, unfolded))
            output.lines(_naming_lines(summary.naming_commits, limit))
            for fault in (fault for fault in faults if fault.startswith(f"{summary.path}: ")):
                output.warn(f"{fault}; its last readable version is shown")
    elif events:
        output.lines(_feed_lines(events, unfolded))
    else:
        output.note("No event matches." if ledger.entity_ids() else NONE_FOUND)


def _entity_lines(
    entity: EntitySummary, events: Sequence[HistoryEvent], landings: Mapping[str, str], unfolded: bool
) -> Iterator[str]:
    """Describe one entity and its events. `landings` has the merges that brought their commits in."""
    state = (entity.status or "no status") if entity.is_at_head else "deleted"
    yield f"{entity.entity_id}  {entity.title or ''}".rstrip()
    yield f"{entity.entity_type}, {state}, {entity.path}"
    yield from _link_lines(entity.links, unfolded)
    for commit in _by_commit(events):
        yield ""
        yield _commit_line(commit[0])
        yield from (f"    {line}" for event in reversed(commit) for line in _event_lines(event, unfolded))
        changes = (change for event in commit if event.kind == "attributes" for change in event.attribute_changes)
        if commit[0].hash in landings and any(change.field == "status" for change in changes):
            yield f"    landed in {landings[commit[0].hash][:7]}"


def _feed_lines(events: Sequence[HistoryEvent], unfolded: bool) -> Iterator[str]:
    """Describe the events of many entities, commit by commit."""
    for number, commit in enumerate(_by_commit(events)):
        if number:
            yield ""
        yield _commit_line(commit[0])
        margin = max(len(event.entity_id) for event in commit)
        for _, own_events in groupby(reversed(commit), lambda event: event.entity_key):
            name = None
            for event in own_events:
                for line in _event_lines(event, unfolded):
                    name = event.entity_id if name is None else ""
                    yield f"    {name:{margin}}  {line}"


def _naming_lines(commits: Sequence[CommitLine], limit: int | None) -> list[str]:
    shown = commits[:limit]
    cut = f" ({len(shown)} of {len(commits):,})" if len(shown) < len(commits) else ""
    return ["", f"Commits that name it{cut}:", *map(_commit_line, shown)] if commits else []


def _commit_line(commit: CommitLine | HistoryEvent) -> str:
    day = commit.date.date() if commit.date else "no date"
    return f"{commit.hash[:7]}  {day}  {commit.author or 'no author'}  {commit.subject}"


def _by_commit(events: Iterable[HistoryEvent]) -> list[list[HistoryEvent]]:
    return [list(commit) for _, commit in groupby(events, lambda event: event.hash)]


def _link_lines(links: Sequence[EntityLink], unfolded: bool) -> Iterator[str]:
    for wording, group in groupby(links, lambda link: link.relation):
        others = [
            link.other_id + (f" ({link.status})" if link.status else "") + (f"  {link.title}" if link.title else "")
            for link in group
        ]
        shown = others if unfolded or len(others) <= _LINKS_SHOWN else others[: _LINKS_SHOWN - 1]
        yield from (f"{wording:14}  {other}" for other in shown)
        yield from [f"{wording:14}  +{len(others) - len(shown)} more"] * (len(others) > len(shown))


def _event_lines(event: HistoryEvent, unfolded: bool) -> Iterator[str]:
    match event.kind:
        case "created":
            count = len(event.criteria_changes)
            yield "created" + (f" with {count} {'criterion' if count == 1 else 'criteria'}" if count else "")
            shown = [change for change in event.attribute_changes if change.to_value and change.field != "id"]
            yield from (f"{change.field}: {_value(change.to_value, unfolded)}" for change in shown)
            yield from _criteria_lines(event.criteria_changes if unfolded else [], unfolded)
        case "attributes":
            yield from (_attribute_line(change, unfolded) for change in event.attribute_changes)
        case "criteria":
            yield from _criteria_lines(event.criteria_changes, unfolded)
        case "renamed":
            yield f"{'archived as' if event.archives else 'renamed to'} {event.path}"
        case "deleted":
            yield "deleted"
        case _:
            yield f"{event.kind} updated"


def _attribute_line(change: AttributeChange, unfolded: bool) -> str:
    return f"{change.field}: {_value(change.from_value, unfolded)} → {_value(change.to_value, unfolded)}"


def _value(value: str | None, unfolded: bool) -> str:
    if not value:
        return "(none)" if value is None else "(empty)"
    return value if unfolded or len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"


def _criteria_lines(changes: Sequence[CriteriaChange], unfolded: bool) -> Iterator[str]:
    shown = changes if unfolded else changes[:_FOLD_AFTER]
    yield from (f"{_MARKS[change.action]} {change.text}" for change in shown)
    if len(changes) > len(shown):
        yield f"+{len(changes) - len(shown)} more"
