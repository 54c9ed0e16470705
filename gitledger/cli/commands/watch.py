"""`gitledger watch`."""

import sys
from contextlib import closing, suppress
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from attrs import asdict
from typer import Option

from gitledger.cli import console
from gitledger.cli.interrupts import interrupted
from gitledger.cli.options import LedgerOptions
from gitledger.cli.updating import describe_update, warn_of_idle_corrections, warn_of_missing_objects
from gitledger.errors import GitledgerError
from gitledger.output.values import to_json
from gitledger.progress_log import utc_timestamp
from gitledger.records import Update


class LineFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"


def watch(
    options: LedgerOptions,
    format: Annotated[LineFormat, Option(help="A line of text, or of JSON, for each update.")] = LineFormat.TABLE,
) -> None:
    """Keep the ledger up to date until stopped."""
    try:
        from gitledger.watch import watch as outcomes_of  # Slow to import.

        ledger = options.ledger()
        ledger.is_current()  # Whoever starts this is there to hear of wrong settings, so they end it.
        warnings: list[str] = []
        with console.progress_bar() as progress, closing(outcomes_of(ledger, interrupted, progress)) as outcomes:
            for outcome in outcomes:
                _announce(outcome, format)
                if isinstance(outcome, Update):
                    with suppress(GitledgerError):  # The next update meets the same fault, and reports it.
                        warnings = warn_of_idle_corrections(ledger, warnings)
    except BaseException:
        if not interrupted.is_set():
            raise


def _announce(outcome: Update | GitledgerError, format: LineFormat) -> None:
    if isinstance(outcome, GitledgerError):
        console.warn(f"{outcome.cause}\nhint: {outcome.hint} Watching goes on, and will try again.")
        return
    warn_of_missing_objects(outcome)
    if format == LineFormat.TABLE:
        console.show([f"{datetime.now().astimezone():%H:%M:%S}  {describe_update(outcome)}"])
    else:
        print(to_json({"ts": utc_timestamp(), **asdict(outcome), "seconds": round(outcome.seconds, 3)}))
    sys.stdout.flush()
