"""`gitledger export`."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Literal, get_args

import click

from gitledger.cli import console, program
from gitledger.cli.options import (
    PATH,
    LedgerOptions,
    check_destination,
    reading_options,
    verbatim_option,
    workspace_option,
)
from gitledger.render.files import STANDARD_STREAM, text_file, whole_file
from gitledger.render.formats import write_result
from gitledger.topics.source import Source

ExportFormat = Literal["csv", "json", "jsonl", "parquet", "table"]
_EXTENSIONS: dict[str, ExportFormat] = {f".{each}": each for each in get_args(ExportFormat)} | {".ndjson": "jsonl"}


@program.command()
@click.argument("view", required=False, help="The view to export.")
@click.option("--query", metavar="SQL", help="Export this query's rows instead.")
@click.option("--all", "every_view", is_flag=True, help="Export every view into the folder -o.")
@click.option("-o", "--output", "target", type=PATH, help="By default, standard output.")
@click.option(
    "--format",
    type=click.Choice(get_args(ExportFormat), case_sensitive=False),
    help="By default the extension of -o, else csv.",
)
@verbatim_option
@click.option("--state", type=PATH, metavar="FILE", help="Only the rows that differ from what this file remembers.")
@click.option("--key", metavar="A,B", help="The columns that tell the rows of --query apart.")
@workspace_option
@reading_options
def export(
    options: LedgerOptions,
    view: str | None,
    query: str | None,
    every_view: bool,
    target: Path | None,
    format: ExportFormat | None,
    verbatim: bool,
    state: Path | None,
    key: str | None,
    workspace: Path | None,
) -> None:
    """Stream a view or a query as CSV, JSON or Parquet, whole or only what has changed."""
    target = None if target == STANDARD_STREAM else target
    if (view is not None) + (query is not None) + every_view != 1:
        raise click.BadParameter("give one of a view, --query and --all")
    if every_view and not target:
        raise click.BadParameter("--all needs a folder, given with -o")
    if key and not (state and query is not None):
        raise click.BadParameter("--key goes with --query and --state; a view has its own")
    if state:
        _check_state(state, target, lacks_key=query is not None and not key)
    format = format or _format_for(target)
    if format == "parquet" and not target and sys.stdout.isatty():
        raise click.BadParameter("Parquet is not for terminals; give a file with -o")

    with options.session(workspace=workspace).open(query=f"from {view}" if view else query) as source:
        views = _built_views(source, "index -W PATH" if workspace else "index") if every_view else []
        for written in filter(None, (target, state)):
            check_destination(source, written)
        if every_view and target:
            target.mkdir(parents=True, exist_ok=True)
        guarded = 0
        with _queries(source, view, query, views, state, key) as queries:
            for name, text in queries:
                path = check_destination(source, target / f"{name}.{format}") if every_view and target else target
                guarded += _export(source, text, path, format, verbatim)
            sys.stdout.flush()  # The state must not be saved until this has succeeded.
        console.output().note_guarded_cells(guarded)


def _check_state(state: Path, target: Path | None, *, lacks_key: bool) -> None:
    if lacks_key:
        raise click.BadParameter("give --key, with the columns that tell the query's rows apart")
    if state == STANDARD_STREAM or state.is_dir() or (target and state.resolve() == target.resolve()):
        raise click.BadParameter("--state needs a file of its own")
    if not target and sys.__stdout__ is None:
        raise click.BadParameter("standard output is closed, so the changes would be lost; give a file with -o")


def _queries(
    source: Source, view: str | None, query: str | None, views: list[str], state: Path | None, key: str | None
) -> AbstractContextManager[Iterable[tuple[str, str]]]:
    """Return a context manager that gives a name and a query for each thing to write."""
    if state:
        return source.changes_since(state, view, query, key or (), views)
    names = views if view is None else [source.view(view).view]
    return nullcontext([(name, f"from {name}") for name in names] if query is None else [("query", query)])


def _built_views(source: Source, indexing: str) -> list[str]:
    """Return the views whose layers are built, and tell the user which others are left out."""
    missing = source.unbuilt_views()
    for layer in sorted(set(missing.values())):
        names = ", ".join(view for view in missing if missing[view] == layer)
        console.output().note(f"Left out {names}; `gitledger {indexing} --with {layer}` builds them.")
    return [each.view for each in source.schema() if each.view not in missing]


def _format_for(target: Path | None) -> ExportFormat:
    extension = target.suffix.lower() if target else ""
    if extension and extension not in _EXTENSIONS:
        console.output().warn(f"export has no format for {extension}, so it writes plain CSV; --format chooses another")
    return _EXTENSIONS.get(extension, "csv")


def _export(source: Source, query: str, path: Path | None, format: ExportFormat, verbatim: bool) -> int:
    """Write a query's rows, and return how many CSV cells were escaped because they look like formulas."""
    if format == "parquet":
        with whole_file(path or Path("/dev/stdout")) as draft:
            source.write_parquet(query, draft)
        return 0
    with text_file(path) as stream:
        return write_result(source.stream(query), format, stream, verbatim=verbatim)
