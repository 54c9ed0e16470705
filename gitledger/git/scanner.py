"""Reading git's output in bounded memory, without looking at each line in Python."""

from collections.abc import Iterator
from typing import IO

CHUNK_BYTES = 1 << 16
PIECE_BYTES = 1 << 20


class Scanner:
    """A cursor over a stream. Reading past its end raises EOFError."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._buffer = b""
        self._position = 0

    def at(self, prefix: bytes) -> bool:
        """Tell whether the prefix comes next."""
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

    def peek_until(self, marker: bytes) -> bytes:
        """Return what comes before the marker, and stay in place."""
        while (end := self._buffer.find(marker, self._position)) < 0:
            self._fill()
        return self._buffer[self._position : end]

    def field(self, terminator: bytes = b"\0") -> bytes:
        """Return what comes before the terminator, and step over both."""
        value = self.peek_until(terminator)
        self._position += len(value) + len(terminator)
        return value

    def lines_before(self, marker: bytes) -> Iterator[bytes]:
        """Yield the text before the next line that starts with the marker, in pieces of bounded size.

        A piece is cut before a newline, so `\\n+` and the like are never split. Only a line longer
        than a piece is cut elsewhere.
        """
        boundary = b"\n" + marker
        while (end := self._buffer.find(boundary, self._position)) < 0:
            if len(self._buffer) - self._position > PIECE_BYTES:
                cut = self._buffer.rfind(b"\n", self._position + 1)
                cut = len(self._buffer) if cut < 0 else cut
                yield self._buffer[self._position : cut]
                self._position = cut
            self._fill()
        start, self._position = self._position, end + 1
        yield self._buffer[start:end]

    def _fill(self) -> None:
        rest = self._buffer[self._position :]
        # Reading as much again as is held keeps the copying linear.
        chunk = self._stream.read(max(CHUNK_BYTES, len(rest)))
        if not chunk:
            raise EOFError
        self._buffer, self._position = rest + chunk, 0
