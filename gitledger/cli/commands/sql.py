"""`gitledger sql` and `gitledger schema`."""

import sys
from pathlib import Path

import click

from gitledger.cli import program
from gitledger.cli.options import PATH, LedgerOptions, output_options, reading_options, workspace_option
from gitledger.render.files import STANDARD_STREAM
from gitledger.render.output import Output
from gitledger.topics.source import write_schema


@program.command()
@click.argument("query", required=False, help="By default, standard input or a prompt.")
@click.option("-f", "--file", type=PATH, help="Read the query from this file.")
@workspace_option
@output_options
@reading_options
def sql(options: LedgerOptions, output: Output, query: str | None, file: Path | None, workspace: Path | None) -> None:
    """Run a query."""
    if query is not None and file:
        raise click.BadParameter("give a query or --file, not both")
    if file and file != STANDARD_STREAM:
        query = file.read_bytes().decode("utf-8-sig")
    elif file or (query in (None, "-") and not sys.stdin.isatty()):
        query = sys.stdin.buffer.read().decode("utf-8-sig")
    with options.session(workspace=workspace).open(query=query) as source:
        if query is None:
            from gitledger.cli.prompt import converse  # It loads readline.

            converse(source, output)
        else:
            output.rows(source.stream(query))


@program.command()
@click.argument("view", required=False, help="Show this view's columns.")
@workspace_option
@output_options
@reading_options
def schema(options: LedgerOptions, output: Output, view: str | None, workspace: Path | None) -> None:
    """List the views, or one view's columns, with their descriptions."""
    with options.session(workspace=workspace).open(is_about_history=False) as source:
        write_schema(output, source, view)
