"""The prompt of `gitledger sql`."""

import readline  # noqa: F401  Importing it gives `input` its editing and history.

import duckdb

from gitledger.cli import console
from gitledger.cli.interrupts import interrupted
from gitledger.cli.options import Output
from gitledger.store.database import Database


def converse(database: Database, output: Output) -> None:
    """Answer statements until the input ends."""
    console.note("End a statement with a semicolon. `.schema [VIEW]` describes the views, and Ctrl-D leaves.")
    while True:
        try:
            match (statement := _read_statement()).rstrip(";").split():
                case [".quit" | ".exit" | "quit" | "exit" | "\\q"]:
                    return
                case [".schema" | ".tables"]:
                    output.write(database.stream("ledger.views"))
                case [".schema", view]:
                    output.write(database.stream("ledger.columns", view=view))
                case [_, *_]:
                    output.write(database.ask(statement))
        except EOFError:
            print()
            return
        except (KeyboardInterrupt, RuntimeError, duckdb.Error) as error:
            if isinstance(error, duckdb.Error) and not interrupted.is_set():
                console.explain(error)
            interrupted.clear()
            print()


def _read_statement() -> str:
    text = input("gitledger> ").strip()
    while text and not (text.endswith(";") or text[0] in ".\\" or text in ("quit", "exit")):
        text += "\n" + input("        -> ").rstrip()
    return text
