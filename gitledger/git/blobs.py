"""Reading blobs, and diffing many pairs of them at once.

By default a diff has no lines of context, as in `git blame`, because asking for context can shift the hunks.
"""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, NamedTuple

from gitledger.errors import GitError
from gitledger.git.diffs import END, diff_tree
from gitledger.git.formats import PATCH_START
from gitledger.git.process import as_lines
from gitledger.git.scanner import Scanner
from gitledger.git.sealed import SealedGit

_CHUNK_BYTES = 1 << 20
_SNIFFED_BYTES = 8000  # Git looks this far for a NUL byte, to tell whether a file is binary.
_MAX_TEXT_BYTES = 1 << 21
BlobPair = tuple[str | None, str | None]
"""The ids of a file's old and new blobs. An added file has None for the old, and a deleted one for the new."""

_HUNK_RANGES = re.compile(rb"\n@@ -(\d+),?(\d*) \+\d+,?(\d*)")


class BlobReader(ExitStack):
    """Reads blobs one at a time from `git cat-file`, which starts on first use and ends with the `with` block."""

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
        return _read_answer(answers, blob, limit)


def read_blobs(git: SealedGit, blobs: Sequence[str], limit: int, total: int) -> dict[str, bytes]:
    """Return the first `limit` bytes of each blob that exists. Reading stops once `total` bytes are collected."""
    found = {}
    with suppress(_StopReadingError), git.stream("cat-file", "--batch", "--buffer", stdin=as_lines(blobs)) as answers:
        for blob in blobs:
            if (content := _read_answer(answers, blob, limit)) is not None:
                found[blob] = content
                if (total := total - len(content)) <= 0:
                    raise _StopReadingError
    return found


def is_binary(content: bytes) -> bool:
    """Tell whether git would treat this content as binary."""
    return b"\0" in content[:_SNIFFED_BYTES]


def count_lines(git: SealedGit, blobs: Sequence[str]) -> dict[str, int]:
    """Return the number of lines in each blob that exists. A last line counts even if it has no newline."""
    counts: dict[str, int] = {}
    if not (blobs := [blob for blob in blobs if blob not in git.missing]):
        return counts
    with git.stream("cat-file", "--batch", "--buffer", stdin=as_lines(blobs)) as answers:
        for blob in blobs:
            if (size := _read_size(answers)) is not None:
                newlines, chunk = 0, b"\n"
                for chunk in _read_rest(answers, blob, size):
                    newlines += chunk.count(b"\n")
                counts[blob] = newlines + (not chunk.endswith(b"\n"))
    return counts


def read_file_of(git: SealedGit, commit: str, path: str, limit: int) -> bytes:
    """Return at most `limit` bytes of a file in a commit, following symbolic links within that commit."""
    header, _, rest = git.run(
        "cat-file", "--batch", "--follow-symlinks", stdin=as_lines([f"{commit}:{path}"])
    ).partition(b"\n")
    if header.split()[1] != b"blob":
        raise GitError(f"git cannot read {path} in {commit}", "`git fsck` tells what is damaged.")
    return rest[:-1][:limit]


class _StopReadingError(Exception):
    """Raised to leave the `with` block early, which kills git instead of waiting for the rest of its output."""


def _read_answer(answers: IO[bytes], blob: str, limit: int) -> bytes | None:
    if (size := _read_size(answers)) is None:
        return None
    content = answers.read(min(size, limit))
    deque(_read_rest(answers, blob, size - len(content)), maxlen=0)
    return content


def _read_size(answers: IO[bytes]) -> int | None:
    """Read the line that opens an answer of `git cat-file`. A missing object has no size."""
    header = answers.readline().split()
    return None if header[-1:] == [b"missing"] else int(header[-1]) if header else 0


def _read_rest(answers: IO[bytes], blob: str, size: int) -> Iterator[bytes]:
    """Yield a blob's remaining `size` bytes in chunks, and consume the newline that git prints after them."""
    for offset in range(0, size, _CHUNK_BYTES):
        yield answers.read(min(_CHUNK_BYTES, size - offset))
    if answers.read(1) != b"\n":
        raise GitError(f"git cat-file could not read {blob}", "`git fsck` tells what is damaged.")


class BlobDiff(NamedTuple):
    """The diff between two blobs."""

    hunks: list[tuple[int, int, int]]
    """For each hunk: how many old lines come before it, how many it removes, and how many it adds."""
    text: bytes = b""
    """The text of the hunks, with a newline before every line. It is empty if it is too long or was not asked for."""


def diff_blobs(
    git: SealedGit,
    pairs: Sequence[BlobPair],
    *,
    with_text: bool = False,
    with_context: bool = False,
    most_bytes: int = _MAX_TEXT_BYTES,
) -> Iterator[tuple[BlobPair, BlobDiff]]:
    """Yield the diff of each pair in which neither side is binary. No blob may be missing."""
    yield from ((pair, BlobDiff([])) for pair in pairs if pair[0] == pair[1])
    if not (pairs := [pair for pair in pairs if pair[0] != pair[1]]):
        return
    # Git diffs only one pair of blobs per call, so the old blobs are put into one tree and the new ones into another.
    # Both trees get a filler entry so that neither is empty: to write the empty tree, git would update the modification
    # time of the repository's own copy of it.
    filler = pairs[0][0] or pairs[0][1]
    listings = (_list_as_tree([*side, filler]) for side in zip(*pairs, strict=True))
    trees = git.run("mktree", "--batch", stdin=b"\n".join(listings))
    context = "-U3" if with_context else "-U0"
    with diff_tree(git, [" ".join(trees.decode().split())], "-p", context, "--full-index") as scanner:
        scanner.field(b"\n")
        for pair in pairs:
            if diff := _read_diff(scanner, most_bytes * with_text):
                yield pair, diff
        scanner.field(END)


def find_missing_blobs(git: SealedGit, blobs: Collection[str]) -> set[str]:
    """Return those of the blobs that the repository lacks."""
    return {blob for blob, found in zip(blobs, git.look_up(blobs), strict=True) if not found or blob in git.missing}


def _list_as_tree(blobs: Sequence[str | None]) -> bytes:
    """Return the input of `git mktree` for a tree in which each blob is named after its position in the list."""
    return as_lines(f"100644 blob {blob}\t{number:09}" for number, blob in enumerate(blobs) if blob)


def _read_diff(scanner: Scanner, max_text_bytes: int) -> BlobDiff | None:
    """Read the next file's patch. Return None if the file is binary."""
    text, is_whole = scanner.lines_before(PATCH_START)
    if (start := text.find(b"\n@@")) < 0:
        return None if b"\nBinary files " in text else BlobDiff([])
    text, hunks, whole = text[start:], [], b""
    while True:
        for first, removed, added in _HUNK_RANGES.findall(text):
            # Git leaves out a count of 1. A hunk that removes nothing gives the number of the line before it.
            hunks.append((int(first) - (removed != b"0"), int(removed or 1), int(added or 1)))
        if len(whole) <= max_text_bytes:
            whole += text
        if is_whole:
            return BlobDiff(hunks, whole if len(whole) <= max_text_bytes else b"")
        text, is_whole = scanner.lines_before(PATCH_START)
