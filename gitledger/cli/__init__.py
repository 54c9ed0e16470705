"""The program `gitledger`. Each module of `commands` adds its commands to it."""

import atexit
import gc
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

import click

import gitledger
from gitledger import interrupts, sqlfiles
from gitledger.cli import commands, console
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


def _refuse_an_early_repo(_context: click.Context, _option: click.Parameter, path: str | None) -> None:
    """Git takes -C before its command, so people try that here too."""
    if path is not None:
        raise click.UsageError("-C goes after the command, as in `gitledger status -C PATH`.")


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--version", is_flag=True, is_eager=True, callback=_show_version, help="Show the version and format.")
@click.option("-C", hidden=True, expose_value=False, callback=_refuse_an_early_repo)
@verbose_option
def program(version: bool, verbose: bool) -> None:
    """A git repository's history as a DuckDB database that is always current."""


def load_commands(wanted: Sequence[str] = ()) -> click.Group:
    """Return the program with its commands.

    Importing all of them is slow. So if a module of `commands` has the name of a wanted command, only that is loaded.
    """
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in set(wanted).intersection(names) or names:
        import_module(f"{commands.__name__}.{name}")
    return program


def main() -> None:
    """Run the command line."""
    console.prepare_streams()
    atexit.register(gc.freeze)  # Python's last garbage collection, at exit, takes time and frees nothing of use.
    load_commands(sys.argv[1:2])
    try:
        interrupts.listen()
        program(prog_name="gitledger")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        interrupts.ignore()
