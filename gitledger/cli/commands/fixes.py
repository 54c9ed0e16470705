"""`gitledger fixes`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from gitledger.cli import console
from gitledger.cli.console import counted
from gitledger.cli.options import Author, OutputOptions, ReadingOptions, WindowOptions, check_destination
from gitledger.progress_log import ProgressLog
from gitledger.questions.fixes import fix_candidates, scanned_commits
from gitledger.records import FixCandidate
from gitledger.result import Result


def fixes(
    options: ReadingOptions,
    output: OutputOptions,
    period: WindowOptions,
    author: Author = None,
    path: Annotated[str | None, Option(help="Only fixes to this file, folder or glob, from the root.")] = None,
    confidence: Annotated[float, Option(min=0, max=1, help="At least this confidence; 0.8 is high.")] = 0,
    head: Annotated[bool, Option("--head", help="Only fixes that HEAD reaches.")] = False,
    progress: Annotated[Path | None, Option(metavar="FILE", help="Append progress as JSON lines.")] = None,
) -> None:
    """List every bug-fix candidate, with its reason."""
    ledger = options.ledger()
    log = ProgressLog(check_destination(ledger, progress)) if progress else None
    if log and not ledger.store.exists() and not options.no_update:
        log.start()  # The first index is the long part of the walk.
    with options.reading(ledger) as database:
        window = ledger.resolve(database, period.window(author))
        found = fix_candidates(database, window, path=path, confidence=confidence, head_only=head)
        if log:
            log.report(scanned_commits(database, window, head_only=head), found)
    output.write_records(FixCandidate, found, _fix_table)
    console.note(f"{counted(len(found), 'fix', 'fixes')}, {sum(not fix.on_head for fix in found):,} not on HEAD")


def _fix_table(found: Sequence[FixCandidate]) -> Result:
    rows = [(fix.hash[:7], fix.date and fix.date.date(), fix.subject, fix.reason, fix.confidence) for fix in found]
    return Result(["hash", "date", "subject", "reason", "conf"], rows)
