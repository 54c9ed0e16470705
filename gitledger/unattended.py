"""Running a program that has no terminal and may hang."""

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
        """Return the exit status, or None if the program still runs after `seconds` or when `stop` is set."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not (stop and stop.is_set()):
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(_POLL_SECONDS)
        return self._process.poll()

    def end(self) -> None:
        """If the program still runs, send its process group SIGTERM, and after a chance to clean up, SIGKILL."""
        if self._process.poll() is None:
            for number in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, number)
                self.wait(_SECONDS_TO_END)


@contextmanager
def run_unattended(command: Sequence[str], **options: Any) -> Iterator[Unattended]:
    """Start a program, and end it with the block. It has no terminal, so it cannot prompt for a password."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        program = Unattended(process)
        try:
            yield program
        finally:
            program.end()
