"""Locks on files. The system frees them when their process ends, however it ends."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_POLL_SECONDS = 0.02


@contextmanager
def hold(path: Path, timeout: float | None, refusal: Callable[[str], Exception]) -> Iterator[None]:
    """Hold the lock. On a timeout, raise the error that `refusal` returns for the holder's process id."""
    deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
    with path.open("r+b", buffering=0) as file:
        while not _try_lock(file, fcntl.LOCK_EX):
            if time.monotonic() >= deadline:
                raise refusal(_process_id(file))
            time.sleep(_POLL_SECONDS)
        file.write(b"%-10d\n" % os.getpid())
        yield


def holder(path: Path) -> str | None:
    """Return the id of the process that holds the lock, if one does."""
    try:
        with path.open("rb") as file:
            return None if _try_lock(file, fcntl.LOCK_SH) else _process_id(file)
    except FileNotFoundError:
        return None


def _try_lock(file: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _process_id(file: IO[bytes]) -> str:
    return file.read().decode().strip() or "unknown"
