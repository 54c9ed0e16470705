"""The program `gitledger`, to which each module of `commands` adds its commands."""

import click

import gitledger
from gitledger import sqlfiles
from gitledger.cli import console
from gitledger.cli.options import verbose_option


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        """Run a command, and turn its errors into a message and an exit status."""
        with console.reporting_errors():
            super().invoke(ctx)


def _show_version(context: click.Context, _option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        print(f"gitledger {gitledger.__version__}, format {sqlfiles.format_version()}")
        context.exit()


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--version", is_flag=True, is_eager=True, callback=_show_version, help="Show the version and format.")
@verbose_option
def program(version: bool, verbose: bool) -> None:
    """A git repository's history as a DuckDB database that is always current."""
