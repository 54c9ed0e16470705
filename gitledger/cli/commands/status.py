"""`gitledger status` and `gitledger check`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from gitledger.cli import console, program
from gitledger.cli.options import LedgerOptions, ledger_options, output_options, workspace_option
from gitledger.errors import DamagedLedgerError
from gitledger.records import Check, RepoStatus, Result, Status
from gitledger.render.output import Output
from gitledger.render.values import counted

_STATES = {True: "current", False: "behind the repository", None: "unknown without the repository"}


@program.command()
@workspace_option
@output_options
@ledger_options
def status(options: LedgerOptions, output: Output, workspace: Path | None) -> None:
    """Show where the ledger is, what it holds, and whether it is current and watched."""
    session = options.session(workspace=workspace)
    if workspace:
        output.records(RepoStatus, session.workspace().status(), _repo_table)
    elif output.is_for_people:
        output.lines(_status_lines(session.ledger().status()))
    else:
        output.records(Status, [session.ledger().status()])


@program.command()
@click.option("--repair", is_flag=True, help="Recover from what is found. Events are kept.")
@output_options
@ledger_options
def check(options: LedgerOptions, output: Output, repair: bool) -> None:
    """Verify the ledger's files, and its rows against git."""
    with console.progress_bar() as progress:
        found = options.session().ledger().check(repair=repair, progress=progress)
    if output.is_for_people:
        output.lines(_check_lines(found))
    else:
        output.records(Check, [found])
    if not found.is_sound:
        hint = "Repair it inside its repository." if repair else "`gitledger check --repair` recovers it."
        raise DamagedLedgerError(f"{found.path} is damaged: {found.faults[0]}", hint)


def _status_lines(found: Status) -> Iterator[str]:
    watched = f"Watched   yes, by process {found.watcher_pid}" if found.is_watched else "Watched   no"
    yield f"Ledger    {found.path}"
    if found.size_bytes is None:
        yield "State     not indexed yet; any other command will do that"
        yield watched
        return
    counts = [
        counted(found.commit_count or 0, "commit"),
        counted(found.file_change_count or 0, "file change"),
        counted(found.ref_count or 0, "ref"),
        counted(found.entity_count or 0, "entity", "entities"),
    ]
    problems = ", ".join(f"{count:,} {kind}" for kind, count in (found.problems or {}).items())
    yield f"Size      {found.size_bytes / 1e6:.1f} MB, format {found.format_version}"
    yield f"Holds     {', '.join(counts)}"
    yield f"Layers    {', '.join(found.layers or ())}"
    if found.trunk:
        yield f"Trunk     {found.trunk} stands for HEAD, whatever is checked out"
    yield f"State     {_STATES[found.is_current]}; last updated {found.updated_at:%Y-%m-%d %H:%M:%S}"
    yield watched
    yield f"Problems  {problems + '; see the view `problems`' if problems else 'none'}"


def _repo_table(found: Sequence[RepoStatus]) -> Result:
    rows = [(each.repo, each.state, each.commit_count, each.view_count, each.cause or "") for each in found]
    return Result(["repo", "state", "commits", "views", "cause"], rows)


def _check_lines(found: Check) -> Iterator[str]:
    yield f"Ledger    {found.path}"
    yield from (f"Fault     {fault}" for fault in found.faults)
    yield from (f"Repair    {repair}" for repair in found.repairs)
    if found.is_sound and found.is_compared_with_git:
        yield "Sound     its files are intact, and its rows agree with git"
    elif found.is_sound:
        yield "Sound     its files are intact; with no repository here, its rows were not compared with git"
