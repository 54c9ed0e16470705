"""`gitledger watch`."""

import re
from contextlib import closing, suppress
from datetime import datetime

import click
from attrs import asdict

from gitledger.cli import console, program
from gitledger.cli.options import LedgerOptions, format_option, kind_option, ledger_options, trunk_option
from gitledger.errors import GitledgerError, TrunkError
from gitledger.interrupts import interrupted, until_interrupted
from gitledger.records import Update
from gitledger.render.output import Output
from gitledger.render.values import to_json, utc_timestamp
from gitledger.topics.events.questions import kinds_among
from gitledger.topics.events.text import describe_update

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _parse_pause(text: str) -> float:
    found = re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?([smhd])", text.strip().lower())
    if not found or not float(found[1]):
        raise click.BadParameter("give a time such as 30s, 5m, 1h or 1d")
    return float(found[1]) * _SECONDS[found[2]]


@program.command()
@format_option("table", "json", "jsonl", help="A line of text, or of JSON, for each update.")
@click.option("--exec", "shell_command", metavar="COMMAND", help="Run this for each event, which it reads as JSON.")
@kind_option
@trunk_option
@click.option("--fetch", type=_parse_pause, metavar="TIME", help="Run `git fetch --prune` this often: 30s, 5m.")
@ledger_options
def watch(
    options: LedgerOptions,
    format: str,
    shell_command: str | None,
    kind: str | None,
    trunk: str | None,
    fetch: float | None,
) -> None:
    """Keep the ledger up to date until stopped."""
    if shell_command is not None and not shell_command.strip():
        raise click.BadParameter("the command of --exec is empty")
    if kind is not None and not shell_command:
        raise click.BadParameter("--kind chooses the events for --exec, so give that too")
    with until_interrupted():
        from gitledger.update import watch as daemon  # Slow to import.

        duties = daemon.Duties(trunk, shell_command, kinds_among(kind), fetch)
        session = options.session(console.output(format))
        ledger = session.ledger()
        try:
            # At the start the user is there to see an error, so wrong settings end the command.
            ledger.is_current(trunk=trunk)
        except TrunkError:
            if not fetch:  # A fetch may yet bring the trunk.
                raise
        warnings: list[str] = []
        with console.progress_bar() as bar, closing(daemon.watch(ledger, interrupted, bar, duties)) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, GitledgerError):
                    session.output.warn(f"{outcome.cause}\nhint: {outcome.hint} Watching goes on, and will try again.")
                    continue
                session.warn_of_missing_objects(outcome)
                _announce(session.output, outcome)
                with suppress(GitledgerError):  # The next update meets the same fault, and reports it.
                    warnings = session.warn_of_idle_corrections(ledger, warnings)


def _announce(output: Output, done: Update) -> None:
    if output.is_for_people:
        output.lines([f"{datetime.now().astimezone():%H:%M:%S}  {describe_update(done)}"])
    else:
        output.lines([to_json({"ts": utc_timestamp(), **asdict(done), "seconds": round(done.seconds, 3)})])
    output.stream.flush()
