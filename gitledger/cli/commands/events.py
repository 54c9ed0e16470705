"""`gitledger events`."""

import io
import sys
from contextlib import closing
from itertools import islice

import click
from attrs import evolve

from gitledger.cli import program
from gitledger.cli.options import COUNT, LedgerOptions, kind_option, output_options, reading_options
from gitledger.interrupts import interrupted, until_interrupted
from gitledger.render.output import Output
from gitledger.topics.events.questions import kinds_among
from gitledger.topics.events.text import write_events


@program.command()
@click.option("--after", type=click.IntRange(0, 2**63 - 1), default=0, metavar="ID", help="Only events after this one.")
@kind_option
@click.option("--limit", type=COUNT, metavar="N", help="Only the first so many.")
@click.option("--follow", is_flag=True, help="Go on printing new ones until stopped.")
@output_options
@reading_options
def events(
    options: LedgerOptions, output: Output, after: int, kind: str | None, limit: int | None, follow: bool
) -> None:
    """List what the updates saw happen, oldest first."""
    session, kinds = options.session(), kinds_among(kind)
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
        # A JSON array would never be closed, so write JSON lines.
        write_events(evolve(output, format="jsonl") if output.format == "json" else output, islice(following, limit))
