"""A process that reads shards, and the handle by which its parent uses it.

It is a fresh interpreter that talks through two pipes. `multiprocessing` would either copy the locks of DuckDB's
threads, or run the user's script again.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.fact_rows import FactRows
from gitledger.git.process import GitKilledError
from gitledger.git.sealed import Seal, SealedGit
from gitledger.update.shard import Shard, read_shard

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Worker:
    """Starts the process. It has a process group of its own, so Ctrl-C is for its parent, and its git ends with it."""

    def __init__(self, folder: Path, seal: Seal, config: Config) -> None:
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            process_group=0,
        )
        self._setup: list[object] = [(folder, seal, config)]

    def read(self, shard: Shard) -> Generator[FactRows, None, None]:
        """Yield a shard's batches, or raise what reading them raised."""
        try:
            for request in (*self._setup, shard):
                _send(cast(IO[bytes], self._process.stdin), request)
            self._setup = []
            while isinstance(answer := pickle.load(cast(IO[bytes], self._process.stdout)), FactRows):
                yield answer
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise self._why_it_ended() from None
        if answer:
            raise answer

    def kill(self) -> None:
        """End the process and all that it has started, whatever they are doing."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Kill it, and let go of its files."""
        self.kill()
        with suppress(BrokenPipeError), self._complaints, self._process:
            pass

    def _why_it_ended(self) -> GitError:
        self.kill()
        self._complaints.seek(0)
        if last_words := self._complaints.read().decode(errors="replace").strip().rpartition("\n")[2]:
            return GitKilledError(f"a process that read commits failed: {last_words}", "`index --jobs 1` needs none.")
        return GitKilledError("a process that read commits was killed", "Is memory short?")


def serve() -> None:
    """Answer each shard with its batches, and then with None or the error that ended it."""
    gc.set_threshold(50_000)  # Reading makes millions of short-lived rows, and hardly any cycles.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    requests = queue.SimpleQueue[Any]()
    threading.Thread(target=_listen_until_orphaned, args=[requests], daemon=True).start()
    folder, seal, config = requests.get()
    git = SealedGit(folder, seal)  # Its own, because each puts stand-ins there for the objects that it misses.
    seal.sharing.apply(folder, *folder.rglob("*"))
    while True:
        try:
            for rows in read_shard(git, config, requests.get()):
                _send(answers, rows)
        except Exception as error:
            _send(answers, error)
        else:
            _send(answers, None)


def _listen_until_orphaned(requests: "queue.SimpleQueue[Any]") -> None:
    """Pass on what the parent sends. The pipe closes when that dies, however it dies."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os.killpg(0, signal.SIGKILL)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()
