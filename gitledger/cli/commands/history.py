"""`gitledger history`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from attrs import astuple
from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import Author, OutputOptions, ReadingOptions, WindowOptions
from gitledger.config import EntitiesConfig
from gitledger.errors import GitledgerError, QueryError
from gitledger.ledger import Ledger
from gitledger.output import timeline
from gitledger.questions import entities
from gitledger.records import HistoryEvent
from gitledger.store.database import Database

_MOST_TIMELINES = 10  # A file of records stands for them all, and those read better as a feed.


def history(
    options: ReadingOptions,
    output: OutputOptions,
    period: WindowOptions,
    entity: Annotated[str | None, Argument(metavar="[ID or PATH]", help="By default, the feed of all.")] = None,
    types: Annotated[str | None, Option("--type", metavar="A,B", help="Only entities of these types.")] = None,
    author: Author = None,
    status: Annotated[str | None, Option(help="Only events in which the status became this.")] = None,
    limit: Annotated[int | None, Option(min=0, max=10**9, help="At most this many events.")] = None,
    everything: Annotated[bool, Option("--all", help="Fold nothing, and feed all kinds of event.")] = False,
) -> None:
    """Show one entity's timeline, or the feed of all, newest first."""
    ledger = options.ledger()
    with options.reading(ledger) as database:
        keys = None if entity is None else _find(ledger, database, entity, options.repo or Path())
        events = entities.events(
            database,
            keys,
            ledger.resolve(database, period.window(author)),
            types=[name.strip().lower() for name in types.split(",")] if types else None,
            status=status,
            without=() if keys or everything else entities.MINOR_KINDS,
            limit=limit,
        )
        if not output.is_for_people:
            output.write_records(HistoryEvent, events)
        elif keys and len(keys) <= _MOST_TIMELINES:
            _show_entities(database, keys, events, everything, limit)
        elif events:
            console.show(timeline.feed_lines(events, unfolded=everything))
        elif entities.entity_ids(database):
            console.note("No event matches.")
        else:
            console.note(entities.NONE_FOUND)


def _find(ledger: Ledger, database: Database, name: str, folder: Path) -> list[str]:
    """Return the keys that a name stands for. A path may be given from the root or from the current folder."""
    names, settings = [name, *ledger.paths_for(name)[:1]], EntitiesConfig()
    with suppress(GitledgerError):
        settings = ledger.config.entities
    if keys := next(filter(None, (entities.find_entities(database, each) for each in dict.fromkeys(names))), None):
        return keys
    from gitledger.questions.non_entities import explain  # Slow to import.

    if why_not := next(filter(None, (explain(database, path, settings) for path in reversed(names))), None):
        raise why_not
    if (folder / name).is_file():
        raise QueryError(f"{name} is no entity: it has not been committed", "Commit it. Only commits are read.")
    return entities.require_entities(database, name)


def _show_entities(
    database: Database, keys: list[str], events: list[HistoryEvent], unfolded: bool, limit: int | None
) -> None:
    landings, faults = entities.landings(database, [event.hash for event in events]), entities.faults_at_head(database)
    for number, entity in enumerate(entities.summaries(database, keys)):
        own_events = [event for event in events if event.entity_key == entity.entity_key]
        links = entities.links(database, entity.entity_key)
        console.show([""] * 2 * bool(number))
        console.show(timeline.entity_lines(entity, links, own_events, landings, unfolded=unfolded))
        if naming := entities.naming_commits(database, entity.entity_key):
            shown = [timeline.commit_line(*astuple(each)) for each in naming[:limit]]
            cut = f" ({len(shown)} of {len(naming):,})" if len(shown) < len(naming) else ""
            console.show(["", f"Commits that name it{cut}:", *shown])
        for fault in (fault for fault in faults if fault.startswith(f"{entity.path}: ")):
            console.warn(f"{fault}; its last readable version is shown")
