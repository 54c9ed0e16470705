"""`gitledger show`."""

from typing import Annotated, Literal

from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, command
from gitledger.topics.show.text import write_explanation
from gitledger.topics.show.things import KINDS_IN_WORDS


@command
def show(
    options: ReadingOptions,
    thing: Annotated[str, Argument(help=f"Name {KINDS_IN_WORDS}. KIND:NAME picks one kind.")],
    format: Annotated[Literal["text", "json"], Option(case_sensitive=False, help="Text, or one JSON object.")] = "text",
    limit: Annotated[int, Option(min=1, max=10**9, help="At most this many rows in each part.")] = 8,
    patch: Annotated[bool, Option("--patch", help="Add a commit's diff.")] = False,
) -> None:
    """Explain one thing: a commit, a file, a line, a function, a person and more."""
    with options.session().open_ledger() as ledger:
        write_explanation(console.output(format), ledger.show(thing, limit=limit, patch=patch))
