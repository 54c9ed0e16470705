"""`gitledger report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gitledger.cli.options import ReadingOptions, check_destination, command
from gitledger.render.files import STANDARD_STREAM, text_file

_USUAL_FILE = Path("gitledger-report.html")


@command
def report(
    options: ReadingOptions,
    target: Annotated[Path, Option("-o", "--output", help="The file, or - for standard output.")] = _USUAL_FILE,
) -> None:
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
