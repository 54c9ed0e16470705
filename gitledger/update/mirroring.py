"""`watch --fetch`: fetching again and again, whatever becomes of each try."""

import logging
from threading import Event

from gitledger.errors import GitError, describe_failure
from gitledger.git.fetching import FetchTimeoutError, fetch
from gitledger.git.repository import Repository

# A fetch may take as long as the pause between two, within these bounds. One that is stopped leaves the next twice as
# long, so a slow one gets through in the end.
LEAST_PATIENCE_SECONDS = 10
_MOST_PATIENCE_AT_FIRST_SECONDS = 600
_LONGEST_PAUSE_AFTER_A_FAULT_SECONDS = 60
_SECONDS_FOR_A_STOP_TO_ARRIVE = 0.2
"""A service manager signals git as well as the daemon, and git may fail of that first."""
_log = logging.getLogger(__name__)


def keep_fetching(repository: Repository, pause_seconds: float, stop: Event) -> None:
    """Fetch now and after each pause. A fault is logged once, until another takes its place or a fetch succeeds."""
    usual_patience = patience = min(max(pause_seconds, LEAST_PATIENCE_SECONDS), _MOST_PATIENCE_AT_FIRST_SECONDS)
    reported = None
    while not stop.is_set():
        try:
            fetch(repository, patience, stop)
        except (GitError, OSError) as error:
            if stop.wait(_SECONDS_FOR_A_STOP_TO_ARRIVE):
                return
            if (cause := describe_failure(error)) != reported:
                hint = error.hint if isinstance(error, GitError) else "Is git on PATH?"
                _log.warning("%s\nhint: %s Watching goes on, and will fetch again.", cause, hint)
            reported, patience = cause, 2 * patience if isinstance(error, FetchTimeoutError) else patience
            stop.wait(min(pause_seconds, _LONGEST_PAUSE_AFTER_A_FAULT_SECONDS))
        else:
            reported, patience = None, usual_patience
            stop.wait(pause_seconds)
