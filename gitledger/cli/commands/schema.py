"""`gitledger schema`."""

from typing import Annotated

from typer import Argument

from gitledger.cli import console
from gitledger.cli.options import OutputOptions, ReadingOptions
from gitledger.cli.workspaces import WorkspacePath, open_source, reading
from gitledger.questions.schema import columns, require_view, views
from gitledger.records import Column, View
from gitledger.store.database import Database


def schema(
    options: ReadingOptions,
    output: OutputOptions,
    view: Annotated[str | None, Argument(help="Show this view's columns.")] = None,
    workspace: WorkspacePath = None,
) -> None:
    """List the views, or one view's columns, with their descriptions."""
    with reading(options, open_source(options, workspace), is_about_history=False) as database:
        describe(database, output, view)


def describe(database: Database, output: OutputOptions, view: str | None) -> None:
    """Print the views, or one view's columns."""
    if view is None:
        output.write_records(View, views(database))
        return
    output.write_records(Column, columns(database, view))
    if output.is_for_people:
        console.show(["", require_view(database, view).description])
