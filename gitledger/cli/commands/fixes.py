"""`gitledger fixes`."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from gitledger.cli.options import (
    Author,
    OutputOptions,
    ReadingOptions,
    WindowOptions,
    WorkspacePath,
    check_destination,
    command,
)
from gitledger.render.files import STANDARD_STREAM
from gitledger.topics.fixes.progress_log import ProgressLog
from gitledger.topics.fixes.questions import FixFilters
from gitledger.topics.fixes.text import write_fixes


@command
def fixes(
    options: ReadingOptions,
    printing: OutputOptions,
    period: WindowOptions,
    author: Author = None,
    path: Annotated[str | None, Option(help="Only fixes to this file, folder or glob, through renames.")] = None,
    confidence: Annotated[float, Option(min=0, max=1, help="At least this confidence; 0.8 is high.")] = 0,
    head: Annotated[bool, Option("--head", help="Only fixes that HEAD reaches.")] = False,
    security: Annotated[bool, Option("--security", help="Only security fixes.")] = False,
    everything: Annotated[
        bool, Option("--all", help="The widest net: also what may be a fix, small changes with a test, and reverts.")
    ] = False,
    missing_from: Annotated[
        str | None, Option(metavar="REF", help="Only fixes that this ref lacks, first those whose code it has.")
    ] = None,
    limit: Annotated[int | None, Option(min=0, max=10**9, help="Only the newest so many.")] = None,
    patch: Annotated[bool, Option("--patch", help="Add the patches of the implementation and the tests.")] = False,
    progress: Annotated[Path | None, Option(metavar="FILE", help="Append progress as JSON lines.")] = None,
    workspace: WorkspacePath = None,
) -> None:
    """List every bug-fix candidate, with its reason."""
    session, window = options.session(printing.output, workspace), period.window(author)
    if progress and workspace:
        raise BadParameter("--progress follows one repository, so it does not go with -W")
    if progress == STANDARD_STREAM:
        raise BadParameter("--progress needs a file, because a later run reads it back")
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
            log.start()  # The first index is the long part of the walk.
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
