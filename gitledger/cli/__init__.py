"""The command line. Each module of `commands` adds its own commands."""

import atexit
import gc
import pkgutil
from importlib import import_module
from typing import Annotated

import typer

import gitledger
from gitledger import interrupts, sqlfiles
from gitledger.cli import commands, console
from gitledger.cli.options import Verbose, app

for _module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{_module.name}")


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
    gc.set_threshold(50_000)  # An index makes millions of short-lived rows, and hardly any cycles.
    atexit.register(gc.freeze)  # A last collection at exit takes time, and frees nothing of use.
    try:
        interrupts.listen()
        app(prog_name="gitledger")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        interrupts.ignore()
