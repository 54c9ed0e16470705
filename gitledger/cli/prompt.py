"""The prompt of `gitledger sql`."""

import readline  # noqa: F401  Importing it gives `input` its editing and history.

import duckdb

from gitledger.cli import console
from gitledger.cli.commands.schema import describe
from gitledger.cli.interrupts import interrupted, terminated
from gitledger.cli.options import OutputOptions
from gitledger.errors import GitledgerError
from gitledger.store.database import Database


def converse(database: Database, output: OutputOptions) -> None:
    """Answer statements until the input ends."""
    console.note("End a statement with a semicolon. `.schema [VIEW]` describes the views, and Ctrl-D leaves.")
    while True:
        try:
            match (statement := _read_statement()).rstrip(";").split():
                case [".quit" | ".exit" | "quit" | "exit" | "\\q"]:
                    return
                case [".schema" | ".tables"]:
                    describe(database, output, None)
                case [".schema", view]:
                    describe(database, output, view)
                case [_, *_]:
                    output.write(database.ask(statement))
        except EOFError:
            print()
            return
        except (KeyboardInterrupt, RuntimeError, duckdb.Error, GitledgerError) as error:
            if terminated.is_set():
                raise
            if isinstance(error, duckdb.Error | GitledgerError) and not interrupted.is_set():
                console.explain(error)
            interrupted.clear()
            print()


def _read_statement() -> str:
    text = input("gitledger> ").strip()
    while text and not (text.endswith(";") or text[0] in ".\\" or text in ("quit", "exit")):
        text += "\n" + input("        -> ").rstrip()
    return text
