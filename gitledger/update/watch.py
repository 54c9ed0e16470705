"""When to update. A file event is only a hint: each update compares the refs with the ledger."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from gitledger.errors import GitledgerError, IncompatibleLedgerError, NotARepositoryError
from gitledger.records import Progress, Update

if TYPE_CHECKING:
    from gitledger.ledger import Ledger

_QUIET_MILLISECONDS = 20
_LONGEST_GATHERING_MILLISECONDS = 1000
_TICK_MILLISECONDS = 250
_POLL_SECONDS = 1
_UNPROMPTED_CHECK_SECONDS = 30
_LONGEST_RETRY_SECONDS = 8
_BURST_PAUSES = (0, 0, 0.5, 1, 2)
_TELLING_NAMES = {
    "HEAD",
    "packed-refs",
    "tables.list",
    "shallow",
    "config",
    ".mailmap",
    "gitledger.toml",
    "pyproject.toml",
}
PREPARE_ABOVE_BYTES = 16 << 20
"""Above this size a copy of the ledger takes long enough to be worth making before a commit waits for it."""


def watch(
    ledger: "Ledger", stop: Event, progress: Progress | None = None
) -> Generator[Update | GitledgerError, None, None]:
    """Yield the first update, each later one that changes something, and each passing fault once."""
    with ExitStack() as lock:
        lock.enter_context(ledger.store.watcher_lock())
        reported_fault, is_first = None, True
        due, retry_seconds, burst = 0.0, 1, 0
        for is_hint in _ticks(ledger, stop):
            if not is_hint and time.monotonic() < due:
                _require_repository(ledger)
                burst = 0
                continue
            stop.wait(_BURST_PAUSES[min(burst, len(_BURST_PAUSES) - 1)])
            outcome = _try_update(ledger, progress if is_first else None)
            if stop.is_set():
                return
            if isinstance(outcome, GitledgerError):
                if outcome.cause != reported_fault:
                    yield outcome
                reported_fault, due = outcome.cause, time.monotonic() + retry_seconds
                retry_seconds = min(2 * retry_seconds, _LONGEST_RETRY_SECONDS)
                continue
            if ledger.store.watcher() != str(os.getpid()):  # The ledger's folder was deleted, and the lock with it.
                lock.close()
                lock.enter_context(ledger.store.watcher_lock())
            if outcome.is_published or is_first:
                # Commits that come faster than updates are a burst, which is better taken in larger bites.
                burst = burst + 1 if outcome.commits_added > 1 else 0
                yield outcome
                _prepare_next_update(ledger)
            reported_fault, is_first = None, False
            due, retry_seconds = time.monotonic() + _UNPROMPTED_CHECK_SECONDS, 1


def _try_update(ledger: "Ledger", progress: Progress | None) -> Update | GitledgerError:
    _require_repository(ledger)
    try:
        return ledger.update(progress=progress)
    except IncompatibleLedgerError:
        raise
    except GitledgerError as fault:
        _require_repository(ledger)
        return fault
    except OSError as error:
        _require_repository(ledger)
        return GitledgerError(str(error), "Check the path, its permissions and the free space.")


def _prepare_next_update(ledger: "Ledger") -> None:
    with suppress(GitledgerError, OSError):  # The update will meet the same fault, and report it.
        if ledger.path.stat().st_size > PREPARE_ABOVE_BYTES:
            ledger.prepare_update()


def _require_repository(ledger: "Ledger") -> None:
    repository = ledger.repository
    if not ((repository.git_dir / "HEAD").exists() and (repository.common_dir / "objects").exists()):
        cause = f"the repository at {repository.work_tree or repository.git_dir} has disappeared"
        raise NotARepositoryError(cause, "If it has moved, start `gitledger watch` there.")


def _ticks(ledger: "Ledger", stop: Event) -> Iterator[bool]:
    """Yield True when something may have moved, and False at each tick in which nothing did."""
    names = _TELLING_NAMES | ({ledger.config_file.name} if ledger.config_file else set())
    ref_roots = tuple(str(root / "refs") for root in (ledger.repository.git_dir, ledger.repository.common_dir))

    def is_telling(_: watchfiles.Change, path: str) -> bool:
        return not path.endswith(".lock") and (path.startswith(ref_roots) or Path(path).name in names)

    yield True
    while not stop.is_set():
        folders = _folders(ledger)
        batches = watchfiles.watch(
            *folders,
            watch_filter=is_telling,
            recursive=False,
            step=_QUIET_MILLISECONDS,
            debounce=_LONGEST_GATHERING_MILLISECONDS,
            rust_timeout=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=stop,
        )
        try:
            for number, changes in enumerate(batches):
                # Watching starts lazily, so the first tick must look at what happened before.
                yield bool(changes) or number == 0
                if any(Path(path).is_dir() for _, path in changes):
                    break
        except (OSError, UnicodeError, WatchfilesRustInternalError):
            # A folder can vanish before it is watched, and the system can run out of watches.
            stop.wait(_POLL_SECONDS)
            yield True


def _folders(ledger: "Ledger") -> set[Path]:
    """Return the folders to watch. Git replaces files by renaming, so a watch on a file would fire only once."""
    repository = ledger.repository
    roots = {repository.git_dir, repository.common_dir}
    folders = {Path(top) for root in roots for name in ("refs", "reftable") for top, _, _ in os.walk(root / name)}
    settings = [repository.work_tree, ledger.config_file and ledger.config_file.parent]
    # Names that are not UTF-8 cannot be watched. The unprompted check covers them.
    return roots | {folder for folder in (*folders, *settings) if folder and str(folder).isprintable()}
