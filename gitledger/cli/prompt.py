"""The prompt of `gitledger sql`."""

import readline  # noqa: F401  Importing it gives `input` its editing and history.

import duckdb

from gitledger.errors import GitledgerError
from gitledger.interrupts import interrupted, terminated
from gitledger.render.output import Output
from gitledger.topics.source import Source, write_schema


def converse(source: Source, output: Output) -> None:
    """Read statements and print their results until the input ends."""
    output.note("End a statement with a semicolon. `.schema [VIEW]` describes the views, and Ctrl-D leaves.")
    while True:
        try:
            match (statement := _read_statement()).rstrip(";").split():
                case [".quit" | ".exit" | "quit" | "exit" | "\\q"]:
                    return
                case [".schema" | ".tables"]:
                    write_schema(output, source, None)
                case [".schema", view]:
                    write_schema(output, source, view)
                case [_, *_]:
                    output.rows(source.stream(statement))
        except EOFError:
            print()
            return
        except (KeyboardInterrupt, RuntimeError, duckdb.Error, GitledgerError) as error:
            if terminated.is_set():
                raise
            if isinstance(error, duckdb.Error | GitledgerError) and not interrupted.is_set():
                output.explain(error)
            interrupted.clear()
            print()


def _read_statement() -> str:
    text = input("gitledger> ").strip()
    while text and not (text.endswith(";") or text[0] in ".\\" or text in ("quit", "exit")):
        text += "\n" + input("        -> ").rstrip()
    return text
