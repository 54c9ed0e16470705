"""Reading file contents through one long-lived git process."""

from contextlib import ExitStack
from typing import IO

from gitledger.errors import GitError
from gitledger.git.sealed import SealedGit

_CHUNK_BYTES = 1 << 20


class BlobReader(ExitStack):
    """Starts git on first use, and ends it on leaving the `with` block."""

    def __init__(self, git: SealedGit) -> None:
        super().__init__()
        self._git = git
        self._pipes: tuple[IO[bytes], IO[bytes]] | None = None

    def read(self, blob: str, limit: int) -> bytes | None:
        """Return at most `limit` bytes of a blob, or None if it is missing."""
        if blob in self._git.missing:
            return None
        self._pipes = self._pipes or self.enter_context(self._git.dialogue("cat-file", "--batch"))
        requests, answers = self._pipes
        requests.write(f"{blob}\n".encode())
        requests.flush()
        header = answers.readline().split()
        if header[-1:] == [b"missing"]:
            return None
        size = int(header[-1]) if header else 0
        content = answers.read(min(size, limit))
        for offset in range(len(content), size, _CHUNK_BYTES):
            answers.read(min(_CHUNK_BYTES, size - offset))
        if answers.read(1) != b"\n":
            raise GitError(f"git cat-file could not read {blob}", "`git fsck` tells what is damaged.")
        return content
