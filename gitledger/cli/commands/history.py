"""`gitledger history`."""

from typing import Annotated

from typer import Argument, Option

from gitledger.cli.options import Author, OutputOptions, ReadingOptions, WindowOptions, command
from gitledger.topics.entities.timeline_text import write_history


@command
def history(
    options: ReadingOptions,
    printing: OutputOptions,
    period: WindowOptions,
    entity: Annotated[str | None, Argument(metavar="[ID or PATH]", help="By default, the feed of all.")] = None,
    types: Annotated[str | None, Option("--type", metavar="A,B", help="Only entities of these types.")] = None,
    author: Author = None,
    status: Annotated[str | None, Option(help="Only events in which the status became this.")] = None,
    state: Annotated[str | None, Option(help="Only events in which the state became this, such as done.")] = None,
    limit: Annotated[int | None, Option(min=0, max=10**9, help="At most this many events.")] = None,
    everything: Annotated[bool, Option("--all", help="Fold nothing, and feed all kinds of event.")] = False,
) -> None:
    """Show one entity's timeline, or the feed of all, newest first."""
    with options.session().open_ledger() as ledger:
        window = period.window(author)
        events = ledger.history(
            entity, window, type=types, status=status, state=state, limit=limit, everything=everything
        )
        write_history(printing.output, ledger, entity, events, unfolded=everything, limit=limit)
