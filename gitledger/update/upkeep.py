"""Updating a ledger whenever its repository may have changed, and trying again after a temporary failure."""

import time
from collections.abc import Callable, Iterator
from threading import Event
from typing import TYPE_CHECKING

from gitledger.errors import GitledgerError, IncompatibleLedgerError, NotARepositoryError
from gitledger.records import Update
from gitledger.update.hints import Pace, ticks

if TYPE_CHECKING:
    from gitledger.ledger import Ledger

_PERIODIC_CHECK_SECONDS = 30  # An update is tried this often even without a hint, in case one was missed.
_LONGEST_RETRY_SECONDS = 8
# The seconds to wait before an update, by how many updates in a row have added several commits.
_BURST_PAUSES = (0, 0, 0.5, 1, 2)

Outcome = Update | GitledgerError | None


def keep_current(ledger: "Ledger", stop: Event, update: Callable[[], Update | None], pace: Pace) -> Iterator[Outcome]:
    """Yield the result of each update, or its error unless that repeats the last one. Yield None at any other tick.

    `update` may return None to leave the work to another process for now. It is then asked again at the next tick.
    """
    reported_fault = None
    due, retry_seconds, burst = 0.0, 1, 0
    for is_hint in ticks(ledger, stop, pace):
        if not is_hint and time.monotonic() < due:
            _require_repository(ledger)
            burst = 0
            yield None
            continue
        stop.wait(_BURST_PAUSES[min(burst, len(_BURST_PAUSES) - 1)])
        outcome = _try_update(ledger, update)
        if stop.is_set():
            return
        if isinstance(outcome, GitledgerError):
            yield outcome if outcome.cause != reported_fault else None
            reported_fault, due = outcome.cause, time.monotonic() + retry_seconds
            retry_seconds = min(2 * retry_seconds, _LONGEST_RETRY_SECONDS)
            continue
        if outcome and outcome.is_published:
            # Commits are coming faster than updates. Pausing lets each update take more of them at once.
            burst = burst + 1 if outcome.commits_added > 1 else 0
        yield outcome
        reported_fault, retry_seconds = None, 1
        due = time.monotonic() + _PERIODIC_CHECK_SECONDS if outcome else 0


def _try_update(ledger: "Ledger", update: Callable[[], Update | None]) -> Outcome:
    _require_repository(ledger)
    try:
        return update()
    except IncompatibleLedgerError:
        raise
    except GitledgerError as fault:
        _require_repository(ledger)
        return fault
    except OSError as error:
        _require_repository(ledger)
        return GitledgerError(str(error), "Check the path, its permissions and the free space.")


def _require_repository(ledger: "Ledger") -> None:
    repository = ledger.repository
    if not ((repository.git_dir / "HEAD").exists() and (repository.common_dir / "objects").exists()):
        cause = f"the repository at {repository.work_tree or repository.git_dir} has disappeared"
        raise NotARepositoryError(cause, "If it has moved, start `gitledger watch` there.")
