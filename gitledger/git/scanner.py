"""Reading git's output in bounded memory, without looking at each line in Python."""

import fcntl
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

PIECE_BYTES = 1 << 18


class Scanner:
    """A cursor over a stream. Reading past its end raises EOFError."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._buffer = b""
        self._position = 0

    def at(self, prefix: bytes) -> bool:
        """Tell whether the unread input starts with the prefix."""
        while len(self._buffer) - self._position < len(prefix):
            if not prefix.startswith(self._buffer[self._position :]):
                return False
            self._fill()
        return self._buffer.startswith(prefix, self._position)

    def skip(self, prefix: bytes) -> bool:
        """Step over the prefix if it comes next, and tell whether it did."""
        if is_there := self.at(prefix):
            self._position += len(prefix)
        return is_there

    def field(self, terminator: bytes = b"\0") -> bytes:
        """Return what comes before the terminator, and step over both."""
        while (end := self._buffer.find(terminator, self._position)) < 0:
            self._fill()
        start, self._position = self._position, end + len(terminator)
        return self._buffer[start:end]

    def peek_until(self, marker: bytes) -> bytes:
        """Return what comes before the marker, and stay in place."""
        value = self.field(marker)
        self._position -= len(value) + len(marker)
        return value

    def lines_before(self, marker: bytes) -> tuple[bytes, bool]:
        """Return the text before the next line that starts with the marker, and False if this is only a piece of it.

        A long text comes in pieces, each cut before a newline so that `\\n+` and the like are never
        split. Only a line longer than a piece is cut elsewhere.
        """
        boundary = b"\n" + marker
        while (end := self._buffer.find(boundary, self._position)) < 0:
            if len(self._buffer) - self._position > PIECE_BYTES:
                cut = self._buffer.rfind(b"\n", self._position + 1)
                start, self._position = self._position, len(self._buffer) if cut < 0 else cut
                return self._buffer[start : self._position], False
            self._fill()
        start, self._position = self._position, end + 1
        return self._buffer[start:end], True

    def _fill(self) -> None:
        if not (chunk := next(self._chunks, b"")):
            raise EOFError
        self._buffer, self._position = self._buffer[self._position :] + chunk, 0


_PIPE_BYTES = 1 << 20
_SMALL_READ_BYTES = 1 << 16
_SECONDS_TO_LET_THE_PIPE_FILL = 0.008


def read_chunks(pipe: IO[bytes]) -> Iterator[bytes]:
    """Yield what comes through a pipe.

    Git writes 4 KiB at a time, and waking a waiting reader for each write slows git by a fifth. So if the pipe's buffer
    can be enlarged, we sleep after each small read of a long output, to let the buffer fill. That saves 6% of the time
    of a first index of git/git.
    """
    is_enlarged, total = _enlarge(pipe), 0
    while chunk := os.read(pipe.fileno(), _PIPE_BYTES):
        yield chunk
        total += len(chunk)
        if is_enlarged and len(chunk) < _SMALL_READ_BYTES < total:
            time.sleep(_SECONDS_TO_LET_THE_PIPE_FILL)


def _enlarge(pipe: IO[bytes]) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES) >= _PIPE_BYTES
    return False
