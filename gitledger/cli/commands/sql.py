"""`gitledger sql` and `gitledger schema`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from gitledger.cli.options import OutputOptions, ReadingOptions, WorkspacePath, command
from gitledger.render.files import STANDARD_STREAM
from gitledger.topics.source import write_schema


@command
def sql(
    options: ReadingOptions,
    printing: OutputOptions,
    query: Annotated[str | None, Argument(help="By default, standard input or a prompt.")] = None,
    file: Annotated[Path | None, Option("-f", "--file", help="Read the query from this file.")] = None,
    workspace: WorkspacePath = None,
) -> None:
    """Run a query."""
    if query is not None and file:
        raise BadParameter("give a query or --file, not both")
    if file and file != STANDARD_STREAM:
        query = file.read_bytes().decode("utf-8-sig")
    elif file or (query in (None, "-") and not sys.stdin.isatty()):
        query = sys.stdin.buffer.read().decode("utf-8-sig")
    with options.session(workspace=workspace).open(query=query) as source:
        if query is None:
            from gitledger.cli.prompt import converse  # It loads readline.

            converse(source, printing.output)
        else:
            printing.output.rows(source.stream(query))


@command
def schema(
    options: ReadingOptions,
    printing: OutputOptions,
    view: Annotated[str | None, Argument(help="Show this view's columns.")] = None,
    workspace: WorkspacePath = None,
) -> None:
    """List the views, or one view's columns, with their descriptions."""
    with options.session(workspace=workspace).open(is_about_history=False) as source:
        write_schema(printing.output, source, view)
