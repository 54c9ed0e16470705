"""An update as the commands run it."""

from collections.abc import Container
from typing import Any

from gitledger.cli import console
from gitledger.errors import LedgerBusyError
from gitledger.ledger import Ledger
from gitledger.questions.corrections import idle_corrections
from gitledger.records import Update

_PATIENCE_SECONDS = 2
_REFS_NAMED = 3


def update(ledger: Ledger, *, must_wait: bool, **options: Any) -> Update | None:
    """Update with a progress bar, and say what a user should know."""
    with console.progress_bar() as progress:
        try:
            done = ledger.update(timeout=_PATIENCE_SECONDS, progress=progress, **options)
        except LedgerBusyError as busy:
            if not must_wait:
                console.warn(f"{busy.cause}; reading what was last published")
                return None
            console.note(f"{busy.cause}; waiting for it")
            done = ledger.update(progress=progress, **options)
    warn_of_missing_objects(done)
    warn_of_idle_corrections(ledger)
    return done


def describe_update(done: Update) -> str:
    """Say in one line what an update did."""
    if not done.is_published:
        return "Already up to date."
    moves = [f"{event.name} {event.kind}" for event in done.ref_events[:_REFS_NAMED]]
    if done.refs_moved > _REFS_NAMED:
        moves.append(console.counted(done.refs_moved - _REFS_NAMED, "more ref"))
    changes = f"{console.counted(done.commits_added, 'commit')} added, {done.commits_removed:,} removed"
    return f"{', '.join(moves) or 'No ref moved'}: {changes} in {done.seconds:.2f} s"


def warn_of_missing_objects(done: Update) -> None:
    """Say so if an update found that the repository lacks objects."""
    if done.objects_missing:
        console.warn(
            f"the repository lacks {console.counted(done.objects_missing, 'object')}, as a partial clone does. "
            "Nothing is fetched, so some counts are NULL; the view `problems` lists them."
        )


def warn_of_idle_corrections(ledger: Ledger, already_said: Container[str] = ()) -> list[str]:
    """Say so if a hash in the settings corrects no verdict, and return all such faults."""
    if not ledger.config.fixes.corrections:
        return []
    with ledger.reading() as database:
        faults = list(idle_corrections(database))
    for fault in faults:
        if fault not in already_said:
            console.warn(fault)
    return faults
