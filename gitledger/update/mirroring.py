"""`watch --fetch`: fetching at intervals, and carrying on after a failure."""

import logging
from threading import Event

from gitledger.errors import GitError, describe_failure
from gitledger.git.fetching import FetchTimeoutError, fetch
from gitledger.git.repository import Repository

# The timeout of a fetch is the pause between two fetches, kept within these bounds. It doubles after each fetch that
# times out, so a slow one gets through in the end.
MIN_FETCH_TIMEOUT_SECONDS = 10
_MAX_FIRST_FETCH_TIMEOUT_SECONDS = 600
_LONGEST_PAUSE_AFTER_A_FAULT_SECONDS = 60
_SECONDS_FOR_A_STOP_TO_ARRIVE = 0.2
"""A service manager signals both git and the daemon. If git fails first, we wait this long for our own signal."""
_log = logging.getLogger(__name__)


def keep_fetching(repository: Repository, pause_seconds: float, stop: Event) -> None:
    """Fetch now and after each pause. A failure that repeats is logged only the first time."""
    usual_timeout = timeout = min(max(pause_seconds, MIN_FETCH_TIMEOUT_SECONDS), _MAX_FIRST_FETCH_TIMEOUT_SECONDS)
    reported = None
    while not stop.is_set():
        try:
            fetch(repository, timeout, stop)
        except (GitError, OSError) as error:
            if stop.wait(_SECONDS_FOR_A_STOP_TO_ARRIVE):
                return
            if (cause := describe_failure(error)) != reported:
                hint = error.hint if isinstance(error, GitError) else "Is git on PATH?"
                _log.warning("%s\nhint: %s Watching goes on, and will fetch again.", cause, hint)
            reported, timeout = cause, 2 * timeout if isinstance(error, FetchTimeoutError) else timeout
            stop.wait(min(pause_seconds, _LONGEST_PAUSE_AFTER_A_FAULT_SECONDS))
        else:
            reported, timeout = None, usual_timeout
            stop.wait(pause_seconds)
