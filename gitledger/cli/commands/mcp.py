"""`gitledger mcp`."""

import shlex
import sys
from typing import Annotated

from typer import Option

from gitledger.cli.options import ReadingOptions
from gitledger.errors import MissingExtraError


def mcp(
    options: ReadingOptions,
    max_seconds: Annotated[int, Option(min=1, max=10**6, help="Stop a call after so long, indexing aside.")] = 30,
    max_megabytes: Annotated[int, Option(min=100, max=10**9, help="Stop a call that needs more memory.")] = 2000,
) -> None:
    """Serve coding agents, by the Model Context Protocol on standard input and output."""
    try:
        from gitledger.cli.mcp.server import serve  # Slow to import.
    except ImportError as error:
        install = shlex.join([sys.executable, "-m", "pip", "install", "gitledger[mcp]"])
        raise MissingExtraError(f"the server needs the extra mcp: {error}", f"Run `{install}`.") from error

    options.ledger()  # A wrong path is better named now than in every answer.
    serve(options, max_seconds, max_megabytes)
