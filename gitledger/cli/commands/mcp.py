"""`gitledger mcp`."""

from typing import Annotated

from typer import Option

from gitledger.cli.mcp.limits import Limits
from gitledger.cli.options import ReadingOptions
from gitledger.cli.workspaces import WorkspacePath, open_source
from gitledger.errors import MissingExtraError, install_command


def mcp(
    options: ReadingOptions,
    max_seconds: Annotated[int, Option(min=1, max=10**6, help="Stop a call after so long, indexing aside.")] = 30,
    max_megabytes: Annotated[int, Option(min=100, max=10**9, help="Stop a call that needs more memory.")] = 2000,
    workspace: WorkspacePath = None,
) -> None:
    """Serve coding agents, by the Model Context Protocol on standard input and output."""
    try:
        from gitledger.cli.mcp.server import serve  # Slow to import.
    except ImportError as error:
        raise MissingExtraError(
            f"the server needs the extra mcp: {error}", f"Run `{install_command('mcp')}`."
        ) from error

    open_source(options, workspace)  # A wrong path is better named now than in every answer.
    serve(options, workspace, Limits(max_seconds, max_megabytes))
