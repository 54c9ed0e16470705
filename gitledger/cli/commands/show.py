"""`gitledger show`."""

import click

from gitledger.cli import console, program
from gitledger.cli.options import LedgerOptions, format_option, reading_options
from gitledger.topics.show.text import write_explanation
from gitledger.topics.show.things import KINDS_IN_WORDS


@program.command()
@click.argument("thing", help=f"Name {KINDS_IN_WORDS}. KIND:NAME picks one kind.")
@format_option("text", "json", help="Text, or one JSON object.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=8,
    show_default=True,
    metavar="N",
    help="At most this many rows in each part.",
)
@click.option("--patch", is_flag=True, help="Add a commit's diff.")
@reading_options
def show(options: LedgerOptions, thing: str, format: str, limit: int, patch: bool) -> None:
    """Explain one thing: a commit, a file, a line, a function, a person and more."""
    with options.session().open_ledger() as ledger:
        write_explanation(console.output(format), ledger.show(thing, limit=limit, patch=patch))
