"""Reading a long output with few wake-ups."""

import fcntl
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

_PIPE_BYTES = 1 << 20
_WORTHWHILE_BYTES = 1 << 16
_NAP_SECONDS = 0.008


def read_chunks(pipe: IO[bytes]) -> Iterator[bytes]:
    """Yield what comes through a pipe.

    Git writes 4 KiB at a time, and waking a waiting reader for each write slows git by a fifth. So
    where the pipe can be made large, the reader of a long output lets it fill.
    """
    is_roomy, total = _enlarge(pipe), 0
    while chunk := os.read(pipe.fileno(), _PIPE_BYTES):
        yield chunk
        total += len(chunk)
        if is_roomy and len(chunk) < _WORTHWHILE_BYTES < total:
            time.sleep(_NAP_SECONDS)


def _enlarge(pipe: IO[bytes]) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES) >= _PIPE_BYTES
    return False
