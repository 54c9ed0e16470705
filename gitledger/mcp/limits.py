"""The limits on one call's time, memory and output, and a text buffer that enforces the limit on output."""

import io
import sys

from attrs import frozen

MOST_LINES = 1000
MOST_BYTES = 50_000
MOST_BYTES_OF_REMARKS = 5000


@frozen
class Limits:
    """The time that some work may take, and by how much its memory may grow."""

    seconds: int
    megabytes: int


INDEXING = Limits(seconds=600, megabytes=sys.maxsize)


class PageFullError(Exception):
    """Raised by a full `Page`, to stop the work on text that would only be dropped."""


class Page(io.StringIO):
    """A text stream that keeps the first `most_bytes` bytes and `MOST_LINES` lines, and drops the rest."""

    def __init__(self, most_bytes: int, *, stops_when_full: bool = False) -> None:
        super().__init__()
        self._most_bytes = most_bytes
        self._stops_when_full = stops_when_full
        self._kept = b""
        self.exceeded_limit: str | None = None

    def write(self, text: str) -> int:
        if not self.exceeded_limit:
            self._kept += text[: self._most_bytes + 1].encode(errors="backslashreplace")
            self._trim()
        if self.exceeded_limit and self._stops_when_full:
            raise PageFullError
        return len(text)

    def getvalue(self) -> str:
        return self._kept.decode(errors="ignore").rstrip("\n")  # The cut may have gone through a character.

    def _trim(self) -> None:
        if len(self._kept) > self._most_bytes:
            self.exceeded_limit = f"{self._most_bytes:,} bytes"
            whole_lines = self._kept[: self._kept.rfind(b"\n", 0, self._most_bytes) + 1]
            # Cutting at a line's end would lose too much, so keep the start of the huge line.
            if len(whole_lines) < self._most_bytes // 2:
                self._kept = self._kept[: self._most_bytes]
                self.exceeded_limit += ", in the middle of a line"
            else:
                self._kept = whole_lines
        if self._kept.count(b"\n", 0, -1) >= MOST_LINES:
            self.exceeded_limit = f"{MOST_LINES:,} rows or lines"
            self._kept = b"\n".join(self._kept.split(b"\n")[:MOST_LINES])
