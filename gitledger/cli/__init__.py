"""The commands. Each parses its options, calls the library and prints."""

import atexit
import gc
import io
import sys

import typer

from gitledger.cli import console, entities, findings, interrupts, keeping, querying
from gitledger.cli.option_groups import as_command

app = typer.Typer(
    help="A git repository's history as a DuckDB database that is always current.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in (
    *(keeping.index, keeping.watch, querying.sql, querying.export, querying.schema, keeping.status),
    *(entities.history, findings.fixes, findings.features, findings.report),
):
    app.command()(console.reporting_errors(as_command(_command)))


def main() -> None:
    """Run the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    interrupts.listen()
    # Indexing makes millions of objects and no cycles, and a last collection at exit frees nothing of use.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="gitledger")
