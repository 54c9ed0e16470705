"""Updates and their events as the commands and the server write them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from gitledger.records import Event, Update, short_ref_name
from gitledger.render.output import Output, as_rows
from gitledger.render.values import counted, some_of

_SHORT_HASH = 7
_REFS_NAMED = 3


def write_events(output: Output, events: Iterable[Event]) -> None:
    """Write events with all their fields, or for people a line each. Each is written as soon as it comes."""
    if output.is_for_people:
        output.lines(map(_line, events))
    else:
        output.rows(as_rows(Event, events))


def describe_update(done: Update) -> str:
    """Say in one line what an update did."""
    if not done.is_published:
        return "Already up to date."
    moves = [f"{event.name} {event.kind}" for event in done.ref_events[:_REFS_NAMED]]
    if done.refs_moved > _REFS_NAMED:
        moves.append(counted(done.refs_moved - _REFS_NAMED, "more ref"))
    changes = f"{counted(done.commits_added, 'commit')} added, {done.commits_removed:,} removed"
    line = f"{', '.join(moves) or 'No ref moved'}: {changes} in {done.seconds:.2f} s"
    return "; ".join([line, *_summarize(done.events)])


def _summarize(events: Sequence[Event]) -> list[str]:
    """Say in a few phrases what some events did to HEAD, the entities and the releases."""
    counts = Counter(event.kind for event in events)
    fixes = f" ({counted(counts['fix_landed'], 'fix', 'fixes')})" if counts["fix_landed"] else ""
    states = [_state_change(event) for event in events if event.kind == "state_changed"]
    releases = [event.release or "" for event in events if event.kind == "released"]
    phrases = {
        f"{counted(counts['commit_landed'], 'commit')} landed{fixes}": counts["commit_landed"],
        f"{counted(counts['commit_left'], 'commit')} left HEAD": counts["commit_left"],
        some_of(states): len(states),
        f"released {some_of(releases)}": len(releases),
    }
    return [phrase for phrase, count in phrases.items() if count]


def _line(event: Event) -> str:
    time = f"{event.observed_at.astimezone():%Y-%m-%d %H:%M:%S}"
    return f"{event.event_id:>6}  {time}  {event.kind:<14}  {_what(event)}".rstrip()


def _what(event: Event) -> str:
    commit = f"{_short(event.hash)} {event.subject or ''}" if event.hash else ""
    match event.kind:
        case "ref_moved":
            return f"{short_ref_name(event.ref or '')} {_short(event.old_value)} → {_short(event.new_value)}"
        case "state_changed":
            return f"{_state_change(event)}  {commit}"
        case "released":
            return f"{event.release}  {commit}"
        case "fix_landed" if event.new_value:
            return f"{commit} ({event.new_value})"
    return commit


def _state_change(event: Event) -> str:
    return f"{event.entity_id or event.entity_key} {event.old_value or '(none)'} → {event.new_value or '(none)'}"


def _short(commit: str | None) -> str:
    return commit[:_SHORT_HASH] if commit else "(none)"
