"""Turning a retired generation into a copy of the current one, by writing only what differs."""

import fcntl
import os
import sys
from pathlib import Path

_BLOCK_BYTES = 1 << 17


def is_unused(path: Path) -> bool:
    """Tell whether no process has the file open. Only Linux can say, by granting a lease."""
    if sys.platform != "linux" or path.stat().st_nlink > 1:
        return False
    with path.open("rb") as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        except OSError:
            return False
    return True


def overwrite_differences(source: Path, target: Path) -> None:
    """Make the target equal the source. Comparing cached pages is far cheaper than writing and syncing."""
    with source.open("rb", buffering=0) as wanted, target.open("r+b") as file:
        while block := wanted.read(_BLOCK_BYTES):
            offset = wanted.tell() - len(block)
            if os.pread(file.fileno(), len(block), offset) != block:
                file.seek(offset)
                file.write(block)
        file.truncate(wanted.tell())
