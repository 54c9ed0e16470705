"""`gitledger notes`."""

import click

from gitledger.cli import console, program
from gitledger.cli.options import ROW_FORMATS, LedgerOptions, format_option, reading_options, verbatim_option


@program.command()
@click.argument("subject", required=False, metavar="[RELEASE or A..B]", help="By default, what is unreleased.")
@click.option("--all", "everything", is_flag=True, help="Also list upkeep, and what an older line has shipped.")
@format_option("markdown", *ROW_FORMATS, help="Markdown, or a row per line.")
@verbatim_option
@reading_options
def notes(options: LedgerOptions, subject: str | None, everything: bool, format: str, verbatim: bool) -> None:
    """Write release notes."""
    from gitledger.topics.notes.text import write_notes  # Slow to import.

    with options.session().open_ledger() as ledger:
        write_notes(console.output(format, verbatim=verbatim), ledger, ledger.notes(subject), with_upkeep=everything)
