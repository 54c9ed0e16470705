"""`gitledger report`."""

from pathlib import Path

import click

from gitledger.cli import program
from gitledger.cli.options import PATH, LedgerOptions, check_destination, reading_options
from gitledger.render.files import STANDARD_STREAM, text_file


@program.command()
@click.option(
    "-o",
    "--output",
    "target",
    type=PATH,
    default="gitledger-report.html",
    show_default=True,
    help="The file, or - for standard output.",
)
@reading_options
def report(options: LedgerOptions, target: Path) -> None:
    """Write one self-contained HTML page."""
    session = options.session()
    check_destination(session.ledger(), target)
    with session.open_ledger() as ledger:
        page, has_lines = ledger.report(), ledger.has_lines()
    with text_file(target) as stream:
        stream.write(page)
    if target != STANDARD_STREAM:
        session.output.note(f"Wrote {target}")
    if not has_lines:
        session.output.note(f"For owners, the age of the code and suspects, {session.access.how_to_build('lines')}.")
