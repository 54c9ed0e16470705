"""Running a program that nobody attends to, and that may hang."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event
from typing import Any

_POLL_SECONDS = 0.05
_SECONDS_TO_END = 2


class Unattended:
    """A running program."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process

    def wait(self, seconds: float, stop: Event | None = None) -> int | None:
        """Return its exit status, or None if it still runs after some seconds or when `stop` is set."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not (stop and stop.is_set()):
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(_POLL_SECONDS)
        return self._process.poll()

    def end(self) -> None:
        """End it with all that it has started, unless it is over. It first gets a chance to clean up."""
        if self._process.poll() is None:
            for number in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, number)
                self.wait(_SECONDS_TO_END)


@contextmanager
def run_unattended(command: Sequence[str], **options: Any) -> Iterator[Unattended]:
    """Start a program, which does not outlast the block. It has no terminal, so it cannot ask for a password there."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        program = Unattended(process)
        try:
            yield program
        finally:
            program.end()
