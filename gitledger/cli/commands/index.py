"""`gitledger index` and `gitledger watch`."""

from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from attrs import asdict
from typer import BadParameter, Option

from gitledger.cli import console
from gitledger.cli.options import LedgerOptions, WorkspacePath, command
from gitledger.errors import GitledgerError, WorkspaceError
from gitledger.interrupts import interrupted
from gitledger.records import Update, WorkspaceUpdate
from gitledger.render.output import Output
from gitledger.render.values import counted, to_json, utc_timestamp
from gitledger.session import workers

_REFS_NAMED = 3
LineFormat = Literal["table", "json", "jsonl"]


@command
def index(
    options: LedgerOptions,
    jobs: Annotated[int | None, Option(min=1, max=256, help="How many processes; by default one a core.")] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Read every commit again. Ref events are kept.")] = False,
    layers: Annotated[list[str] | None, Option("--with", metavar="LAYER", help="Build this deep layer.")] = None,
    without: Annotated[list[str] | None, Option(metavar="LAYER", help="Drop this deep layer.")] = None,
    workspace: WorkspacePath = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="With -W, use this Dask cluster.")] = None,
) -> None:
    """Bring the ledger up to date, once."""
    if scheduler and not workspace:
        raise BadParameter("--scheduler needs a workspace, given with -W")
    request: dict[str, Any] = {"rebuild": rebuild, "layers": layers or (), "without": without or ()}
    session = options.session(workspace=workspace)
    if workspace:
        many = session.workspace()
        with workers(jobs, scheduler) as executor, session.indexing("repositories") as progress:
            outcome = many.update(executor, progress=progress, **request)
        _write_workspace_update(session.output, outcome, many.folder)
        return
    ledger = session.ledger()
    if done := session.update(ledger, must_wait=True, jobs=jobs, **request):
        session.output.lines([_describe(done)])
    for fault in ledger.entity_faults() if ledger.config.entities.include else ():
        session.output.warn(fault)


@command
def watch(
    options: LedgerOptions,
    format: Annotated[LineFormat, Option(help="A line of text, or of JSON, for each update.")] = "table",
) -> None:
    """Keep the ledger up to date until stopped."""
    try:
        from gitledger.update.watch import watch as outcomes_of  # Slow to import.

        session = options.session(console.output(format))
        ledger = session.ledger()
        ledger.is_current()  # Whoever starts this is there to hear of wrong settings, so they end it.
        warnings: list[str] = []
        with console.progress_bar() as progress, closing(outcomes_of(ledger, interrupted, progress)) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, GitledgerError):
                    session.output.warn(f"{outcome.cause}\nhint: {outcome.hint} Watching goes on, and will try again.")
                    continue
                session.warn_of_missing_objects(outcome)
                _announce(session.output, outcome)
                with suppress(GitledgerError):  # The next update meets the same fault, and reports it.
                    warnings = session.warn_of_idle_corrections(ledger, warnings)
    except BaseException:
        if not interrupted.is_set():
            raise


def _announce(output: Output, done: Update) -> None:
    if output.is_for_people:
        output.lines([f"{datetime.now().astimezone():%H:%M:%S}  {_describe(done)}"])
    else:
        output.lines([to_json({"ts": utc_timestamp(), **asdict(done), "seconds": round(done.seconds, 3)})])
    output.stream.flush()


def _describe(done: Update) -> str:
    """Say in one line what an update did."""
    if not done.is_published:
        return "Already up to date."
    moves = [f"{event.name} {event.kind}" for event in done.ref_events[:_REFS_NAMED]]
    if done.refs_moved > _REFS_NAMED:
        moves.append(counted(done.refs_moved - _REFS_NAMED, "more ref"))
    changes = f"{counted(done.commits_added, 'commit')} added, {done.commits_removed:,} removed"
    return f"{', '.join(moves) or 'No ref moved'}: {changes} in {done.seconds:.2f} s"


def _write_workspace_update(output: Output, done: WorkspaceUpdate, folder: Path) -> None:
    """Say what was done. If a repository is broken, name it and fail."""
    repositories = counted(done.repo_count, "repository", "repositories")
    changes = f"{len(done.written):,} written, {len(done.removed):,} removed"
    output.lines([f"{repositories}: {changes} in {done.seconds:.2f} s. The data set is {folder}"])
    if done.failures:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in sorted(done.failures.items()))
        hint = "The others are up to date. `gitledger index -C FOLDER` says what to do about one."
        raise WorkspaceError(f"{len(done.failures):,} of {repositories} failed{causes}", hint)
