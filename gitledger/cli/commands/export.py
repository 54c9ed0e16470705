"""`gitledger export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, Verbatim, check_destination, note_guarded_cells, require_statement
from gitledger.cli.workspaces import WorkspacePath, open_source, reading
from gitledger.ledger import Ledger
from gitledger.output.files import whole_file
from gitledger.output.formats import write_result
from gitledger.questions.schema import missing_layers, require_view, views
from gitledger.store.database import Database

if TYPE_CHECKING:
    from gitledger.workspace import Workspace


class ExportFormat(StrEnum):
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"
    TABLE = "table"


_EXTENSIONS = {f".{each}": each for each in ExportFormat} | {".ndjson": ExportFormat.JSONL}


def export(
    options: ReadingOptions,
    view: Annotated[str | None, Argument(help="The view to export.")] = None,
    query: Annotated[str | None, Option(metavar="SQL", help="Export this query's rows instead.")] = None,
    every_view: Annotated[bool, Option("--all", help="Export every view into the folder -o.")] = False,
    target: Annotated[Path | None, Option("-o", "--output", help="By default, standard output.")] = None,
    format: Annotated[
        ExportFormat | None, Option(case_sensitive=False, help="By default the extension of -o, else csv.")
    ] = None,
    verbatim: Verbatim = False,
    workspace: WorkspacePath = None,
) -> None:
    """Stream a view or a query as CSV, JSON or Parquet."""
    if (view is not None) + (query is not None) + every_view != 1:
        raise BadParameter("give one of a view, --query and --all")
    if every_view and not target:
        raise BadParameter("--all needs a folder, given with -o")
    format = format or _format_for(target)
    if format == ExportFormat.PARQUET and not target and sys.stdout.isatty():
        raise BadParameter("Parquet is not for terminals; give a file with -o")

    source = open_source(options, workspace)
    with reading(options, source) as database:
        jobs: list[tuple[str, Path | None]]
        if every_view and target:
            check_destination(source, target).mkdir(parents=True, exist_ok=True)
            jobs = [(f"from {name}", target / f"{name}.{format}") for name in _built_views(database, source)]
        elif view is not None:
            jobs = [(f"from {require_view(database, view).view}", target)]
        else:
            jobs = [(require_statement(database, query or ""), target)]
        guarded = (
            _export(database, text, path and check_destination(source, path), format, verbatim) for text, path in jobs
        )
        note_guarded_cells(sum(guarded))


def _built_views(database: Database, source: "Ledger | Workspace") -> list[str]:
    """Return the views that can answer, and name the others."""
    missing = missing_layers(database) if isinstance(source, Ledger) else source.unbuilt_views()
    command = "index" if isinstance(source, Ledger) else "index -W PATH"
    for layer in sorted(set(missing.values())):
        names = ", ".join(view for view in missing if missing[view] == layer)
        console.note(f"Left out {names}; `gitledger {command} --with {layer}` builds them.")
    return [each.view for each in views(database) if each.view not in missing]


def _format_for(target: Path | None) -> ExportFormat:
    extension = target.suffix.lower() if target else ""
    if extension and extension not in _EXTENSIONS:
        console.warn(f"export has no format for {extension}, so it writes plain CSV; --format chooses another")
    return _EXTENSIONS.get(extension, ExportFormat.CSV)


def _export(database: Database, query: str, path: Path | None, format: ExportFormat, verbatim: bool) -> int:
    """Write a query's rows, and return how many cells were guarded."""
    if format == ExportFormat.PARQUET:
        with whole_file(path or Path("/dev/stdout")) as draft:
            database.write_parquet(query, draft)
        return 0
    if path is None:
        return write_result(database.ask(query), format, sys.stdout, verbatim=verbatim)
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as out:
        return write_result(database.ask(query), format, out, verbatim=verbatim)
