"""`gitledger history`."""

import click
from attrs import evolve

from gitledger.cli import program
from gitledger.cli.options import (
    COUNT,
    LedgerOptions,
    author_option,
    output_options,
    reading_options,
    type_option,
    window_options,
)
from gitledger.render.output import Output
from gitledger.topics.entities.timeline_text import write_history
from gitledger.topics.window import Window


@program.command()
@click.argument("entity", required=False, metavar="[ID or PATH]", help="By default, the feed of all.")
@type_option
@author_option
@click.option("--status", help="Only events in which the status became this.")
@click.option("--state", help="Only events in which the state became this, such as done.")
@click.option("--limit", type=COUNT, metavar="N", help="At most this many events.")
@click.option("--all", "everything", is_flag=True, help="Fold nothing, and feed all kinds of event.")
@window_options
@output_options
@reading_options
def history(
    options: LedgerOptions,
    output: Output,
    window: Window,
    entity: str | None,
    types: str | None,
    author: str | None,
    status: str | None,
    state: str | None,
    limit: int | None,
    everything: bool,
) -> None:
    """Show one entity's timeline, or the feed of all, newest first."""
    window = evolve(window, author=author)
    with options.session().open_ledger() as ledger:
        events = ledger.history(
            entity, window, type=types, status=status, state=state, limit=limit, everything=everything
        )
        write_history(output, ledger, entity, events, unfolded=everything, limit=limit)
