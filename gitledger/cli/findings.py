"""The commands that show what the rules found: fixes, features and report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from attrs import asdict
from typer import Argument, Option

from gitledger import questions
from gitledger.cli import console
from gitledger.cli.console import counted
from gitledger.cli.options import Author, Output, Period, Source, check_destination
from gitledger.errors import QueryError
from gitledger.output.files import whole_file
from gitledger.progress_log import ProgressLog
from gitledger.records import FixCandidate
from gitledger.store.database import Result

_FOLDERS_SHOWN = 2


def fixes(
    source: Source,
    output: Output,
    period: Period,
    author: Author = None,
    path: Annotated[str | None, Option(help="Only fixes to this file, folder or glob, from the root.")] = None,
    confidence: Annotated[float, Option(min=0, max=1, help="At least this confidence; 0.8 is high.")] = 0,
    head: Annotated[bool, Option("--head", help="Only fixes that HEAD reaches.")] = False,
    progress: Annotated[Path | None, Option(metavar="FILE", help="Append progress as JSON lines.")] = None,
) -> None:
    """List every bug-fix candidate, with its reason."""
    ledger = source.ledger()
    log = ProgressLog(check_destination(ledger, progress)) if progress else None
    if log and not ledger.store.exists() and not source.no_update:
        log.start()  # The first index is the long part of the walk.
    with source.reading(ledger) as database:
        window = period.window(ledger, database, author)
        found = questions.fix_candidates(database, window, path=path, confidence=confidence, head_only=head)
        if log:
            log.report(database.rows("fixes.scanned", head_only=head, **asdict(window)), found)
    if output.is_for_people:
        output.write(_fix_table(found))
    else:
        output.write_records(FixCandidate, found)
    console.note(f"{counted(len(found), 'fix', 'fixes')}, {sum(not fix.on_head for fix in found):,} not on HEAD")


def features(
    source: Source,
    output: Output,
    period: Period,
    name: Annotated[str | None, Argument(help="Show this feature's commits.")] = None,
    max_commits: Annotated[int, Option(min=0, max=10**9, help="Only the last N non-merge commits; 0 is all.")] = 0,
) -> None:
    """Show the feature groups, or one group's commits."""
    ledger = source.ledger()
    with source.reading(ledger) as database:
        window = period.window(ledger, database)
        filters = {"since": window.since, "hashes": window.hashes, "max_commits": max_commits or None}
        if name is None:
            groups = database.stream("features.groups", **filters).in_memory()
            if not groups.rows:
                console.note("No features: no commit in this part of history changes a source or test file.")
            output.write(_feature_table(groups) if output.is_for_people else groups)
            return
        commits = database.stream("features.commits", name=name, **filters).in_memory()
        if not commits.rows and name.lower() not in (known := database.column("features.names")):
            raise QueryError(
                f"there is no feature {name!r}", questions.suggest(name, known) or "`gitledger features` lists them."
            )
        output.write(_commit_table(commits) if output.is_for_people else commits)


def report(
    source: Source,
    target: Annotated[Path, Option("-o", "--output", help="The file to write.")] = Path("gitledger-report.html"),
) -> None:
    """Write one self-contained HTML page."""
    from gitledger.report import render_report  # Slow to import.

    ledger = source.ledger()
    with source.reading(ledger) as database:
        page = render_report(ledger, database)
    with whole_file(check_destination(ledger, target)) as draft:
        draft.write_text(page, encoding="utf-8")
    console.note(f"Wrote {target}")


def _fix_table(found: Sequence[FixCandidate]) -> Result:
    rows = [(fix.hash[:7], fix.date and fix.date.date(), fix.subject, fix.reason, fix.confidence) for fix in found]
    return Result(["hash", "date", "subject", "reason", "conf"], rows)


def _feature_table(groups: Result) -> Result:
    rows = (
        (feature, commits, fix_count, ", ".join(folders[:_FOLDERS_SHOWN]), first and first.date(), last and last.date())
        for feature, commits, fix_count, _authors, folders, first, last in groups.rows
    )
    return Result(["feature", "commits", "fixes", "folders", "first", "last"], rows)


def _commit_table(commits: Result) -> Result:
    rows = (
        (commit[:7], date and date.date(), author, subject, how)
        for commit, date, author, subject, *_, how in commits.rows
    )
    return Result(["hash", "date", "author", "subject", "grouped_by"], rows)
