"""The command line."""

import atexit
import gc
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from gitledger import interrupts
from gitledger.cli import commands, console
from gitledger.cli.program import program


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
