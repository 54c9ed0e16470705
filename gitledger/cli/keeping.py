"""The commands that keep the ledger: index, watch and status."""

import sys
from contextlib import closing
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from attrs import asdict
from typer import Option

from gitledger.cli import console
from gitledger.cli.console import counted
from gitledger.cli.interrupts import interrupted
from gitledger.cli.options import Output, Place
from gitledger.cli.updating import update, warn_of_missing_objects
from gitledger.errors import GitledgerError, NotARepositoryError
from gitledger.ledger import Ledger
from gitledger.output.values import to_json
from gitledger.progress_log import utc_timestamp
from gitledger.records import Update
from gitledger.store.database import Result

_REFS_NAMED = 3


class LineFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"


def index(
    place: Place,
    jobs: Annotated[int | None, Option(min=1, max=256, help="How many git processes; by default one a core.")] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Read every commit again. Ref events are kept.")] = False,
) -> None:
    """Bring the ledger up to date, once."""
    if done := update(place.ledger(), must_wait=True, jobs=jobs, rebuild=rebuild):
        console.show([_describe(done)])


def watch(
    place: Place,
    format: Annotated[LineFormat, Option(help="A line of text, or of JSON, for each update.")] = LineFormat.TABLE,
) -> None:
    """Keep the ledger up to date until stopped."""
    from gitledger.watch import watch as outcomes_of  # Slow to import.

    ledger = place.ledger()
    ledger.is_current()  # Whoever starts this is there to hear of wrong settings, so they end it.
    try:
        with (
            console.progress_bar() as progress,
            closing(outcomes_of(ledger, interrupted, progress)) as outcomes,
        ):
            for outcome in outcomes:
                _announce(outcome, format)
    except BaseException:
        if not interrupted.is_set():
            raise


def status(place: Place, output: Output) -> None:
    """Show where the ledger is, what it holds, and whether it is current and watched."""
    ledger = place.ledger()
    facts = _gather_status(ledger)
    if not output.is_for_people:
        output.write(Result(list(facts), [tuple(facts.values())]))
    elif not ledger.store.exists():
        console.show([f"Ledger    {ledger.path}", "State     not indexed yet; any other command will do that"])
        console.show([_watched_line(facts["watcher_pid"])])
    else:
        console.show(_status_lines(facts))


def _announce(outcome: Update | GitledgerError, format: LineFormat) -> None:
    if isinstance(outcome, GitledgerError):
        console.warn(f"{outcome.cause}\nhint: {outcome.hint} Watching goes on, and will try again.")
        return
    warn_of_missing_objects(outcome)
    if format == LineFormat.TABLE:
        console.show([f"{datetime.now().astimezone():%H:%M:%S}  {_describe(outcome)}"])
    else:
        print(to_json({"ts": utc_timestamp(), **asdict(outcome), "seconds": round(outcome.seconds, 3)}))
    sys.stdout.flush()


def _describe(done: Update) -> str:
    if not done.is_published:
        return "Already up to date."
    moves = [f"{event.name} {event.kind}" for event in done.ref_events[:_REFS_NAMED]]
    if done.refs_moved > _REFS_NAMED:
        moves.append(counted(done.refs_moved - _REFS_NAMED, "more ref"))
    changes = f"{counted(done.commits_added, 'commit')} added, {done.commits_removed:,} removed"
    return f"{', '.join(moves) or 'No ref moved'}: {changes} in {done.seconds:.2f} s"


def _gather_status(ledger: Ledger) -> dict[str, Any]:
    try:
        is_current = ledger.is_current()
    except NotARepositoryError:
        is_current = None
    watcher = ledger.store.watcher()
    facts = {"path": str(ledger.path), "is_current": is_current, "is_watched": bool(watcher), "watcher_pid": watcher}
    if not ledger.store.exists():
        return facts
    with ledger.reading() as database:
        return facts | {"size_bytes": ledger.path.stat().st_size} | database.records("ledger.status")[0]


def _status_lines(facts: dict[str, Any]) -> list[str]:
    state = {True: "current", False: "behind the repository", None: "unknown without the repository"}
    counts = [
        counted(facts["commit_count"], "commit"),
        counted(facts["file_change_count"], "file change"),
        counted(facts["ref_count"], "ref"),
        counted(facts["entity_count"], "entity", "entities"),
    ]
    problems = ", ".join(f"{count:,} {kind}" for kind, count in facts["problems"].items())
    return [
        f"Ledger    {facts['path']}",
        f"Size      {facts['size_bytes'] / 1e6:.1f} MB, format {facts['format_version']}",
        f"Holds     {', '.join(counts)}",
        f"State     {state[facts['is_current']]}; last updated {facts['updated_at']:%Y-%m-%d %H:%M:%S}",
        _watched_line(facts["watcher_pid"]),
        f"Problems  {problems + '; see the view `problems`' if problems else 'none'}",
    ]


def _watched_line(watcher: str | None) -> str:
    return f"Watched   yes, by process {watcher}" if watcher else "Watched   no"
