"""`gitledger events`."""

import io
import sys
from contextlib import closing
from itertools import islice
from typing import Annotated

from attrs import evolve
from typer import Option

from gitledger.cli.options import Kind, OutputOptions, ReadingOptions, command
from gitledger.interrupts import interrupted, until_interrupted
from gitledger.topics.events.questions import kinds_among
from gitledger.topics.events.text import write_events


@command
def events(
    options: ReadingOptions,
    printing: OutputOptions,
    after: Annotated[int, Option(min=0, max=2**63 - 1, metavar="ID", help="Only events after this one.")] = 0,
    kind: Kind = None,
    limit: Annotated[int | None, Option(min=0, max=10**9, help="Only the first so many.")] = None,
    follow: Annotated[bool, Option("--follow", help="Go on printing new ones until stopped.")] = False,
) -> None:
    """List what the updates saw happen, oldest first."""
    session, output, kinds = options.session(), printing.output, kinds_among(kind)
    with session.open_ledger() as ledger:
        # With --follow this reads no event, but still warns of an id that the ledger does not have.
        found = ledger.events(after, kind=kinds, limit=0 if follow else limit)
    if not follow:
        write_events(output, found)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    following = session.ledger().follow(after, kind=kinds, stop=interrupted, update=not options.no_update)
    with until_interrupted(), closing(following):
        # An array would never be closed.
        write_events(evolve(output, format="jsonl") if output.format == "json" else output, islice(following, limit))
