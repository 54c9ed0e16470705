"""The command line."""

import atexit
import gc
from typing import Annotated

import typer

import gitledger
from gitledger import sqlfiles
from gitledger.cli import console, interrupts, streams
from gitledger.cli.commands import (
    board,
    check,
    export,
    features,
    fixes,
    history,
    index,
    mcp,
    notes,
    report,
    schema,
    show,
    sql,
    status,
    watch,
)
from gitledger.cli.option_groups import as_command
from gitledger.cli.options import Verbose

app = typer.Typer(
    help="A git repository's history as a DuckDB database that is always current.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in (
    *(index.index, watch.watch, sql.sql, export.export, schema.schema, status.status, check.check),
    *(show.show, notes.notes, history.history, board.board, fixes.fixes, features.features, report.report),
    mcp.mcp,
):
    app.command()(console.reporting_errors(as_command(_command)))


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"gitledger {gitledger.__version__}, format {sqlfiles.format_version()}")
        raise typer.Exit


@app.callback()
def _options_before_the_command(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and format.")
    ] = False,
    _verbose: Verbose = False,
) -> None:
    """Declare them. Their callbacks do all that there is to do."""


def main() -> None:
    """Run the command line."""
    streams.prepare()
    console.start_logging()
    gc.set_threshold(50_000)  # An index makes millions of short-lived rows, and hardly any cycles.
    atexit.register(gc.freeze)  # A last collection at exit takes time, and frees nothing of use.
    try:
        interrupts.listen()
        app(prog_name="gitledger")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        interrupts.ignore()
