"""`gitledger status`."""

from collections.abc import Iterator, Sequence

from gitledger.cli import console
from gitledger.cli.console import counted
from gitledger.cli.options import LedgerOptions, OutputOptions
from gitledger.cli.workspaces import WorkspacePath, open_workspace
from gitledger.records import RepoStatus, Status
from gitledger.result import Result

_STATES = {True: "current", False: "behind the repository", None: "unknown without the repository"}


def status(options: LedgerOptions, output: OutputOptions, workspace: WorkspacePath = None) -> None:
    """Show where the ledger is, what it holds, and whether it is current and watched."""
    if workspace:
        output.write_records(RepoStatus, open_workspace(options, workspace).status(), _repo_table)
        return
    found = options.ledger().status()
    if output.is_for_people:
        console.show(_lines(found))
    else:
        output.write_records(Status, [found])


def _lines(found: Status) -> Iterator[str]:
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
    yield f"State     {_STATES[found.is_current]}; last updated {found.updated_at:%Y-%m-%d %H:%M:%S}"
    yield watched
    yield f"Problems  {problems + '; see the view `problems`' if problems else 'none'}"


def _repo_table(found: Sequence[RepoStatus]) -> Result:
    rows = [(each.repo, each.state, each.commit_count, each.view_count, each.cause or "") for each in found]
    return Result(["repo", "state", "commits", "views", "cause"], rows)
