"""`gitledger sql`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from gitledger.cli.options import OutputOptions, ReadingOptions, require_statement
from gitledger.cli.workspaces import WorkspacePath, open_source, reading


def sql(
    options: ReadingOptions,
    output: OutputOptions,
    query: Annotated[str | None, Argument(help="By default, standard input or a prompt.")] = None,
    file: Annotated[Path | None, Option("-f", "--file", help="Read the query from this file.")] = None,
    workspace: WorkspacePath = None,
) -> None:
    """Run a query."""
    if query is not None and file:
        raise BadParameter("give a query or --file, not both")
    if file or (query in (None, "-") and not sys.stdin.isatty()):
        query = (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    with reading(options, open_source(options, workspace)) as database:
        if query is None:
            from gitledger.cli.prompt import converse  # It loads readline.

            converse(database, output)
        else:
            output.write(database.ask(require_statement(database, query)))
