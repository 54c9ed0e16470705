"""Noticing that a repository may have changed. It is only a hint: each update compares the refs with the ledger."""

import os
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from gitledger.config import SETTINGS_FILES

if TYPE_CHECKING:
    from gitledger.ledger import Ledger

_DEBOUNCE_MILLISECONDS = 1000
_POLL_SECONDS = 1
_WATCHED_FILE_NAMES = {"HEAD", "packed-refs", "tables.list", "shallow", "config", ".mailmap", *SETTINGS_FILES}


class Pace(NamedTuple):
    """How closely a repository is watched. Shorter times cost more while nothing happens."""

    quiet_milliseconds: int = 10
    """Git is taken to be done once it has written nothing for this long."""
    tick_milliseconds: int = 250


def ticks(ledger: "Ledger", stop: Event, pace: Pace) -> Iterator[bool]:
    """Yield True when a ref or a setting may have changed, and False at each tick in which none did."""
    names = _WATCHED_FILE_NAMES | ({ledger.config_file.name} if ledger.config_file else set())
    ref_roots = tuple(str(root / "refs") for root in (ledger.repository.git_dir, ledger.repository.common_dir))

    def is_relevant(_: watchfiles.Change, path: str) -> bool:
        return not path.endswith(".lock") and (path.startswith(ref_roots) or Path(path).name in names)

    yield True
    while not stop.is_set():
        folders = _folders(ledger)
        batches = watchfiles.watch(
            *folders,
            watch_filter=is_relevant,
            recursive=False,
            step=pace.quiet_milliseconds,
            debounce=_DEBOUNCE_MILLISECONDS,
            rust_timeout=pace.tick_milliseconds,
            yield_on_timeout=True,
            stop_event=stop,
        )
        try:
            for number, changes in enumerate(batches):
                # The watch begins only with this loop, so the first tick yields True to cover any change before that.
                yield bool(changes) or number == 0
                if any(Path(path).is_dir() for _, path in changes):  # Start again, to watch the new folder too.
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
    # A folder whose name is not UTF-8 cannot be watched. The periodic check in `upkeep.py` notices its changes.
    return roots | {folder for folder in (*folders, *settings) if folder and str(folder).isprintable()}
