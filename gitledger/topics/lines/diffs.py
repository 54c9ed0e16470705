"""The diffs of a batch of commits."""

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack

from gitledger.git.blobs import BlobPair, diff_blobs
from gitledger.git.sealed import SealedGit
from gitledger.topics.files.languages import language_of
from gitledger.topics.lines.comparisons import ParentDiff
from gitledger.topics.lines.scripts import Hunk
from gitledger.topics.lines.sides import FileDiff


class BatchDiffs(ExitStack):
    """The diffs of a batch, whose texts are kept in a temporary file.

    Git is fastest when it diffs all versions of one path after another, but the diffs are needed commit by commit.
    """

    def __init__(self, git: SealedGit, missing: set[str]) -> None:
        super().__init__()
        self.hunks: dict[BlobPair, list[Hunk]] = {}
        self._git, self._missing = git, missing
        self._file = self.enter_context(tempfile.SpooledTemporaryFile(1 << 20))  # noqa: SIM115 (The stack closes it.)
        self._spans: dict[BlobPair, tuple[int, int]] = {}

    def ask_git(self, pairs: Iterable[BlobPair]) -> None:
        """Have git diff pairs of blobs, and keep the results. Pairs that need a missing blob are skipped."""
        readable = [pair for pair in dict.fromkeys(pairs) if self._missing.isdisjoint(pair) or pair[0] == pair[1]]
        for pair, diff in diff_blobs(self._git, readable, with_text=True):
            self.hunks[pair] = diff.hunks
            self._spans[pair] = self._file.tell(), self._file.write(diff.text)

    def size(self, file: ParentDiff) -> int:
        """Return the length of a diff's text. It is 0 for a data file, and for a diff that was too long to keep."""
        return 0 if language_of(file.path).kind == "data" else self._spans.get(file.blobs, (0, 0))[1]

    def read(self, file: ParentDiff) -> FileDiff:
        """Return a file's diff with its text. Call this only if its `size` is not 0."""
        start, size = self._spans[file.blobs]
        self._file.seek(start)
        return FileDiff(file.path, file.old_path, self.hunks[file.blobs], self._file.read(size))
