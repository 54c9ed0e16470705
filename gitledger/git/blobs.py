"""Reading file contents, and comparing many pairs of them as `git blame` does: without context, which shifts hunks."""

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
_SNIFFED_BYTES = 8000  # As far as git looks for a NUL.
_MAX_TEXT_BYTES = 1 << 21
BlobPair = tuple[str | None, str | None]
"""The old and the new content of a file. A side on which it is absent has no blob."""

_RANGES = re.compile(rb"\n@@ -(\d+),?(\d*) \+\d+,?(\d*)")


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
        return _read_answer(answers, blob, limit)


def read_blobs(git: SealedGit, blobs: Sequence[str], limit: int, total: int) -> dict[str, bytes]:
    """Return at most `limit` bytes of each blob that is there, and stop once that makes `total`."""
    found = {}
    with suppress(_EnoughError), git.stream("cat-file", "--batch", "--buffer", stdin=as_lines(blobs)) as answers:
        for blob in blobs:
            if (content := _read_answer(answers, blob, limit)) is not None:
                found[blob] = content
                if (total := total - len(content)) <= 0:
                    raise _EnoughError
    return found


def is_binary(content: bytes) -> bool:
    """Tell whether git takes some content for binary."""
    return b"\0" in content[:_SNIFFED_BYTES]


def count_lines(git: SealedGit, blobs: Sequence[str]) -> dict[str, int]:
    """Return the number of lines of each blob that is there. A last line counts without its newline."""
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
    """Return at most `limit` bytes of a file in a commit, through any links within it."""
    header, _, rest = git.run(
        "cat-file", "--batch", "--follow-symlinks", stdin=as_lines([f"{commit}:{path}"])
    ).partition(b"\n")
    if header.split()[1] != b"blob":
        raise GitError(f"git cannot read {path} in {commit}", "`git fsck` tells what is damaged.")
    return rest[:-1][:limit]


class _EnoughError(Exception):
    """Ends git before it has said all."""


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
    """Yield the last bytes of a blob in chunks, and step over the end of its answer."""
    for offset in range(0, size, _CHUNK_BYTES):
        yield answers.read(min(_CHUNK_BYTES, size - offset))
    if answers.read(1) != b"\n":
        raise GitError(f"git cat-file could not read {blob}", "`git fsck` tells what is damaged.")


class BlobDiff(NamedTuple):
    """How one text becomes another."""

    hunks: list[tuple[int, int, int]]
    """For each hunk: how many old lines come before it, how many it removes, and how many it adds."""
    text: bytes = b""
    """The hunks themselves, in which a newline comes before every line. Empty unless asked for, or if too long."""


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
    # Git takes only one pair of blobs at a time, but a pair of trees may hold any number.
    # Both get a filler, because git would write an empty tree by touching the repository's own copy of it.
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
    return as_lines(f"100644 blob {blob}\t{number:09}" for number, blob in enumerate(blobs) if blob)


def _read_diff(scanner: Scanner, max_text_bytes: int) -> BlobDiff | None:
    text, is_whole = scanner.lines_before(PATCH_START)
    if (start := text.find(b"\n@@")) < 0:
        return None if b"\nBinary files " in text else BlobDiff([])
    text, hunks, whole = text[start:], [], b""
    while True:
        for first, removed, added in _RANGES.findall(text):
            # A missing count is 1. A hunk that removes nothing names the line before it.
            hunks.append((int(first) - (removed != b"0"), int(removed or 1), int(added or 1)))
        if len(whole) <= max_text_bytes:
            whole += text
        if is_whole:
            return BlobDiff(hunks, whole if len(whole) <= max_text_bytes else b"")
        text, is_whole = scanner.lines_before(PATCH_START)
