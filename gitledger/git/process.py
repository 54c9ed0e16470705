"""Running the git program."""

import logging
import subprocess
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, cast

from gitledger.errors import GitError, GitUnavailableError
from gitledger.git.text import decode_text

Argument = str | bytes
_log = logging.getLogger(__name__)


class GitKilledError(GitError):
    """Git was stopped by a signal, so its failure says nothing about the repository."""


def as_lines(items: Iterable[str]) -> bytes:
    """Encode items for git's standard input, one on each line."""
    return "".join(f"{item}\n" for item in items).encode()


class Git:
    """Runs git with fixed options and environment, and owns the processes that it starts."""

    def __init__(self, *options: str, environment: Mapping[str, str]) -> None:
        self._command = ("git", *options)
        self._environment = {**environment, "LC_ALL": "C", "GIT_FLUSH": "0"}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._is_stopped = False

    def match_characters(self) -> None:
        """Make git's regular expressions match UTF-8 characters instead of bytes, as they do in a user's terminal."""
        self._environment |= {"LC_ALL": "C.UTF-8", "LANGUAGE": ""}

    def run(self, *arguments: Argument, stdin: bytes = b"") -> bytes:
        """Return all that a command prints."""
        return self.run_with_warnings(*arguments, stdin=stdin)[0]

    def run_with_warnings(self, *arguments: Argument, stdin: bytes = b"") -> tuple[bytes, bytes]:
        """Return the standard output and the standard error of a command that succeeds."""
        with self._start(arguments, subprocess.PIPE, subprocess.PIPE) as process:
            output, error_text = process.communicate(stdin)
        _check(arguments, process.returncode, error_text)
        return output, error_text

    def look_up(self, names: Collection[str]) -> list[str | None]:
        """Return the id of the object that each name stands for, or None if there is no such object."""
        if not names:
            return []
        answer = self.run("cat-file", "--buffer", "--batch-check=%(objectname)", stdin=as_lines(names))
        return [None if " " in line else line for line in answer.decode().splitlines()]

    @contextmanager
    def stream(self, *arguments: Argument, stdin: bytes) -> Iterator[IO[bytes]]:
        """Provide a command's output as a stream. If the block raises EOFError, that is reported as git's failure."""
        # Standard input and standard error are files, because a pipe could fill up and stall git.
        with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as error_file:
            request.write(stdin)
            request.seek(0)
            with self._start(arguments, request, error_file) as process:
                try:
                    yield cast(IO[bytes], process.stdout)
                except EOFError:
                    status = process.wait() or 1
                else:
                    status = process.wait()
            error_file.seek(0)
            _check(arguments, status, error_file.read())

    @contextmanager
    def dialogue(self, *arguments: Argument) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Provide the input and output pipes of a command that answers one request at a time."""
        with self._start(arguments, subprocess.PIPE, subprocess.DEVNULL) as process:
            yield cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def stop(self) -> None:
        """Kill all running git processes, whichever thread started them, and refuse to start more."""
        with self._lock:
            self._is_stopped = True
            for process in self._running:
                process.kill()

    @contextmanager
    def _start(
        self, arguments: tuple[Argument, ...], stdin: int | IO[bytes], stderr: int | IO[bytes]
    ) -> Iterator[subprocess.Popen[bytes]]:
        _log.debug("git %s", " ".join(map(str, arguments)))
        with self._lock:
            if self._is_stopped:
                raise GitKilledError("git was stopped", "Run the command again.")
            try:
                process = subprocess.Popen(
                    [*self._command, *arguments],
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=stderr,
                    env=self._environment,
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
                raise GitUnavailableError("git is not on PATH", "Install git, or add it to PATH.") from error
            self._running.add(process)
        with process:
            try:
                yield process
            finally:
                process.kill()
                with self._lock:
                    self._running.discard(process)


def _check(arguments: tuple[Argument, ...], status: int, error_text: bytes) -> None:
    if status < 0:
        raise GitKilledError(f"git {arguments[0]!s} was killed by signal {-status}", "Is memory short?")
    if status:
        cause = f"git {arguments[0]!s} failed: {decode_text(error_text).strip()}"
        raise GitError(cause, "Try again; if it stays, `git fsck` tells what is damaged.")
