"""The command line. Each module of `commands` adds its own commands."""

import atexit
import gc
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

import gitledger
from gitledger import interrupts, sqlfiles
from gitledger.cli import commands, console
from gitledger.cli.options import Verbose, app


def load_commands(wanted: Sequence[str] = ()) -> typer.Typer:
    """Return the program. Declaring all commands is slow, so if a module is named for the wanted one, that will do."""
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in set(wanted).intersection(names) or names:
        import_module(f"{commands.__name__}.{name}")
    return app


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
    console.prepare_streams()
    atexit.register(gc.freeze)  # A last collection at exit takes time, and frees nothing of use.
    program = load_commands(sys.argv[1:2])
    try:
        interrupts.listen()
        program(prog_name="gitledger")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        interrupts.ignore()
