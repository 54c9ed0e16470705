"""`gitledger show`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, command
from gitledger.topics.show.text import write_explanation


class ShowFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


@command
def show(
    options: ReadingOptions,
    thing: Annotated[str, Argument(help="A commit, file, folder, entity, feature or release. KIND:NAME picks one.")],
    format: Annotated[
        ShowFormat, Option(case_sensitive=False, help="For people, or one JSON object.")
    ] = ShowFormat.TEXT,
    limit: Annotated[int, Option(min=1, max=10**9, help="At most this many rows in each part.")] = 8,
) -> None:
    """Explain one commit, file, folder, entity, feature or release."""
    with options.session().open_ledger() as ledger:
        write_explanation(console.output(format), ledger.show(thing, limit=limit))
