"""`gitledger notes`."""

from typing import Annotated, Literal

from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, RowFormat, Verbatim, command

NotesFormat = Literal["markdown", RowFormat]


@command
def notes(
    options: ReadingOptions,
    subject: Annotated[str | None, Argument(metavar="[RELEASE or A..B]", help="By default, unreleased.")] = None,
    everything: Annotated[bool, Option("--all", help="Also list upkeep, and what an older line has shipped.")] = False,
    format: Annotated[NotesFormat, Option(case_sensitive=False, help="Markdown, or a row per line.")] = "markdown",
    verbatim: Verbatim = False,
) -> None:
    """Write release notes."""
    from gitledger.topics.notes.text import write_notes  # Slow to import.

    with options.session().open_ledger() as ledger:
        write_notes(console.output(format, verbatim=verbatim), ledger, ledger.notes(subject), with_upkeep=everything)
