"""`gitledger fixes`."""

from pathlib import Path

import click
from attrs import evolve

from gitledger.cli import program
from gitledger.cli.options import (
    COUNT,
    PATH,
    LedgerOptions,
    author_option,
    check_destination,
    output_options,
    reading_options,
    window_options,
    workspace_option,
)
from gitledger.render.files import STANDARD_STREAM
from gitledger.render.output import Output
from gitledger.topics.fixes.progress_log import ProgressLog
from gitledger.topics.fixes.questions import FixFilters
from gitledger.topics.fixes.text import write_fixes
from gitledger.topics.window import Window


@program.command()
@author_option
@click.option("--path", help="Only fixes to this file, folder or glob, through renames.")
@click.option("--confidence", type=click.FloatRange(0, 1), default=0, help="At least this confidence; 0.8 is high.")
@click.option("--head", is_flag=True, help="Only fixes that HEAD reaches.")
@click.option("--security", is_flag=True, help="Only security fixes.")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="The widest net: also what may be a fix, small changes with a test, and reverts.",
)
@click.option("--missing-from", metavar="REF", help="Only fixes that this ref lacks, first those whose code it has.")
@click.option("--limit", type=COUNT, metavar="N", help="Only the newest so many.")
@click.option("--patch", is_flag=True, help="Add the patches of the implementation and the tests.")
@click.option("--progress", type=PATH, metavar="FILE", help="Append progress as JSON lines.")
@workspace_option
@window_options
@output_options
@reading_options
def fixes(
    options: LedgerOptions,
    output: Output,
    window: Window,
    author: str | None,
    path: str | None,
    confidence: float,
    head: bool,
    security: bool,
    everything: bool,
    missing_from: str | None,
    limit: int | None,
    patch: bool,
    progress: Path | None,
    workspace: Path | None,
) -> None:
    """List every bug-fix candidate, with its reason."""
    session, window = options.session(output, workspace), evolve(window, author=author)
    if progress and workspace:
        raise click.BadParameter("--progress follows one repository, so it does not go with -W")
    if progress == STANDARD_STREAM:
        raise click.BadParameter("--progress needs a file, because a later run reads it back")
    if workspace:
        with session.open_workspace() as many:
            filters = FixFilters([path] if path else (), confidence, head, missing_from, limit, security, everything)
            across = many.fixes(window, filters)
            patched = many.patches(across) if patch else None
            write_fixes(session.output, [fix for _, fix in across], patched, [repo for repo, _ in across])
        return
    log = None
    if progress:
        log = ProgressLog(check_destination(unopened := session.ledger(), progress))
        if not unopened.store.exists() and not options.no_update:
            log.start()  # The first index takes most of the time, so the log starts before it.
    with session.open_ledger() as ledger:
        found = ledger.fixes(
            window,
            path=path,
            confidence=confidence,
            head_only=head,
            missing_from=missing_from,
            limit=limit,
            security=security,
            everything=everything,
        )
        if log:
            log.report(ledger.scanned_commits(window, head_only=head), found)
        write_fixes(session.output, found, ledger.patches(found) if patch else None)
