"""`gitledger show`."""

from typing import Annotated, Literal

from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, command
from gitledger.topics.show.text import write_explanation


@command
def show(
    options: ReadingOptions,
    thing: Annotated[str, Argument(help="A commit, file, folder, entity, feature or release. KIND:NAME picks one.")],
    format: Annotated[Literal["text", "json"], Option(case_sensitive=False, help="Text, or one JSON object.")] = "text",
    limit: Annotated[int, Option(min=1, max=10**9, help="At most this many rows in each part.")] = 8,
) -> None:
    """Explain one commit, file, folder, entity, feature or release."""
    with options.session().open_ledger() as ledger:
        write_explanation(console.output(format), ledger.show(thing, limit=limit))
