"""`gitledger mcp`."""

from typing import Annotated

from typer import Option

from gitledger.cli.options import ReadingOptions, WorkspacePath, command
from gitledger.errors import MissingExtraError, install_command


@command
def mcp(
    options: ReadingOptions,
    max_seconds: Annotated[int, Option(min=1, max=10**6, help="Stop a call after so long, indexing aside.")] = 30,
    max_megabytes: Annotated[int, Option(min=100, max=10**9, help="Stop a call that needs more memory.")] = 2000,
    workspace: WorkspacePath = None,
) -> None:
    """Serve coding agents, by the Model Context Protocol on standard input and output."""
    try:
        from gitledger.mcp.limits import Limits
        from gitledger.mcp.server import serve  # Slow to import.
        from gitledger.mcp.worker import Setup
    except ImportError as error:
        hint = f"Run `{install_command('mcp')}`."
        raise MissingExtraError(f"the server needs the extra mcp: {error}", hint) from error

    session = options.session(workspace=workspace)
    _ = session.workspace() if workspace else session.ledger()  # A wrong path is better named now than in every answer.
    limits = Limits(max_seconds, max_megabytes)
    serve(Setup(options.repo, options.db, options.config, workspace, options.no_update, options.verbose, limits))
