"""`gitledger report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, check_destination
from gitledger.output.files import whole_file
from gitledger.questions.lines import reach_lines


def report(
    options: ReadingOptions,
    target: Annotated[Path, Option("-o", "--output", help="The file to write.")] = Path("gitledger-report.html"),
) -> None:
    """Write one self-contained HTML page."""
    from gitledger.report import render_report  # Slow to import.

    ledger = options.ledger()
    check_destination(ledger, target)
    with options.reading(ledger) as database:
        page = render_report(ledger, database)
        has_lines = reach_lines(database)
    with whole_file(target) as draft:
        draft.write_text(page, encoding="utf-8")
    console.note(f"Wrote {target}")
    if not has_lines:
        console.note("For owners, the age of the code and suspects, run `gitledger index --with lines` once.")
