"""`gitledger mcp`."""

from pathlib import Path

import click

from gitledger.cli import program
from gitledger.cli.options import LedgerOptions, reading_options, workspace_option
from gitledger.errors import MissingExtraError, install_command


@program.command()
@click.option(
    "--max-seconds",
    type=click.IntRange(1, 10**6),
    default=30,
    show_default=True,
    help="Stop a call after so long, indexing aside.",
)
@click.option(
    "--max-megabytes",
    type=click.IntRange(100, 10**9),
    default=2000,
    show_default=True,
    help="Stop a call that needs more memory.",
)
@workspace_option
@reading_options
def mcp(options: LedgerOptions, max_seconds: int, max_megabytes: int, workspace: Path | None) -> None:
    """Serve coding agents, by the Model Context Protocol on standard input and output."""
    try:
        from gitledger.mcp.limits import Limits
        from gitledger.mcp.server import serve  # Slow to import.
        from gitledger.mcp.worker import Setup
    except ImportError as error:
        hint = f"Run `{install_command('mcp')}`."
        raise MissingExtraError(f"the server needs the extra mcp: {error}", hint) from error

    session = options.session(workspace=workspace)
    _ = session.workspace() if workspace else session.ledger()  # Fail on a wrong path now, rather than in every answer.
    limits = Limits(max_seconds, max_megabytes)
    serve(Setup(options.repo, options.db, options.config, workspace, options.no_update, options.verbose, limits))
