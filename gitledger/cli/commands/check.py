"""`gitledger check`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from gitledger.cli import console
from gitledger.cli.options import LedgerOptions, OutputOptions
from gitledger.errors import DamagedLedgerError
from gitledger.records import Check


def check(
    options: LedgerOptions,
    output: OutputOptions,
    repair: Annotated[bool, Option("--repair", help="Recover from what is found. Ref history is kept.")] = False,
) -> None:
    """Verify the ledger's files, and its rows against git."""
    with console.progress_bar() as progress:
        found = options.ledger().check(repair=repair, progress=progress)
    if output.is_for_people:
        console.show(_lines(found))
    else:
        output.write_records(Check, [found])
    if not found.is_sound:
        hint = "Repair it inside its repository." if repair else "`gitledger check --repair` recovers it."
        raise DamagedLedgerError(f"{found.path} is damaged: {found.faults[0]}", hint)


def _lines(found: Check) -> Iterator[str]:
    yield f"Ledger    {found.path}"
    yield from (f"Fault     {fault}" for fault in found.faults)
    yield from (f"Repair    {repair}" for repair in found.repairs)
    if found.is_sound and found.is_compared_with_git:
        yield "Sound     its files are intact, and its rows agree with git"
    elif found.is_sound:
        yield "Sound     its files are intact; with no repository here, its rows were not compared with git"
