"""The commands that hand over rows: sql, export and schema."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from gitledger.cli import console
from gitledger.cli.options import Output, Source, Verbatim, check_destination, note_guarded_cells
from gitledger.errors import QueryError
from gitledger.output.files import whole_file
from gitledger.output.formats import write_result
from gitledger.questions import suggest
from gitledger.store.database import Database


class ExportFormat(StrEnum):
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"
    TABLE = "table"


_EXTENSIONS = {f".{each}": each for each in ExportFormat} | {".ndjson": ExportFormat.JSONL}


def sql(
    source: Source,
    output: Output,
    query: Annotated[str | None, Argument(help="By default, standard input or a prompt.")] = None,
    file: Annotated[Path | None, Option("-f", "--file", help="Read the query from this file.")] = None,
) -> None:
    """Run a query."""
    if query is not None and file:
        raise BadParameter("give a query or --file, not both")
    if file or (query in (None, "-") and not sys.stdin.isatty()):
        query = (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    with source.reading() as database:
        if query is None:
            from gitledger.cli.prompt import converse  # It loads readline.

            converse(database, output)
        else:
            output.write(database.ask(_require_statement(database, query)))


def export(
    source: Source,
    view: Annotated[str | None, Argument(help="The view to export.")] = None,
    query: Annotated[str | None, Option(metavar="SQL", help="Export this query's rows instead.")] = None,
    every_view: Annotated[bool, Option("--all", help="Export every view into the folder -o.")] = False,
    target: Annotated[Path | None, Option("-o", "--output", help="By default, standard output.")] = None,
    format: Annotated[
        ExportFormat | None, Option(case_sensitive=False, help="By default the extension of -o, else csv.")
    ] = None,
    verbatim: Verbatim = False,
) -> None:
    """Stream a view or a query as CSV, JSON or Parquet."""
    if (view is not None) + (query is not None) + every_view != 1:
        raise BadParameter("give one of a view, --query and --all")
    if every_view and not target:
        raise BadParameter("--all needs a folder, given with -o")
    format = format or _format_for(target)
    if format == ExportFormat.PARQUET and not target and sys.stdout.isatty():
        raise BadParameter("Parquet is not for terminals; give a file with -o")

    ledger = source.ledger()
    with source.reading(ledger) as database:
        jobs: list[tuple[str, Path | None]]
        if every_view and target:
            target.mkdir(parents=True, exist_ok=True)
            jobs = [(f"from {name}", target / f"{name}.{format}") for name in database.column("ledger.views")]
        elif view is not None:
            jobs = [(f"from {_require_view(database, view)}", target)]
        else:
            jobs = [(_require_statement(database, query or ""), target)]
        guarded = (
            _export(database, text, path and check_destination(ledger, path), format, verbatim) for text, path in jobs
        )
        note_guarded_cells(sum(guarded))


def schema(
    source: Source, output: Output, view: Annotated[str | None, Argument(help="Show this view's columns.")] = None
) -> None:
    """List the views, or one view's columns, with their descriptions."""
    with source.reading() as database:
        if view is None:
            output.write(database.stream("ledger.views"))
            return
        view = _require_view(database, view)
        output.write(database.stream("ledger.columns", view=view))
        if output.is_for_people:
            console.show(["", dict[str, str](database.rows("ledger.views"))[view]])


def _format_for(target: Path | None) -> ExportFormat:
    extension = target.suffix.lower() if target else ""
    if extension and extension not in _EXTENSIONS:
        console.warn(f"export has no format for {extension}, so it writes plain CSV; --format chooses another")
    return _EXTENSIONS.get(extension, ExportFormat.CSV)


def _export(database: Database, query: str, path: Path | None, format: ExportFormat, verbatim: bool) -> int:
    """Return how many cells were guarded."""
    if format == ExportFormat.PARQUET:
        with whole_file(path or Path("/dev/stdout")) as draft:
            database.write_parquet(query, draft)
        return 0
    if path is None:
        return write_result(database.ask(query), format, sys.stdout, verbatim=verbatim)
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as out:
        return write_result(database.ask(query), format, out, verbatim=verbatim)


def _require_view(database: Database, name: str) -> str:
    views = database.column("ledger.views")
    if name.lower() not in views:
        hint = f"{suggest(name, views) or ''} `gitledger schema` lists the views.".lstrip()
        raise QueryError(f"there is no view {name!r}", hint)
    return name.lower()


def _require_statement(database: Database, query: str) -> str:
    query.encode()  # An argument can hold bytes that are no text, and this says so.
    if not database.connection.extract_statements(query):
        raise QueryError("the query is empty", 'Try: gitledger sql "from commits limit 5"')
    return query
