"""Reading commits' patches whole, as text that `git apply` takes."""

import logging
import re
import sys
import zlib
from base64 import b85encode
from collections import deque
from collections.abc import Generator, Sequence
from string import ascii_letters

from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.diffs import END, diff_tree
from gitledger.git.formats import PATCH_START, read_entries
from gitledger.git.process import GitKilledError
from gitledger.git.records import TreeDifference
from gitledger.git.scanner import Scanner
from gitledger.git.sealed import SealedGit

FilePatches = list[tuple[TreeDifference, bytes]]

_OPTIONS = ("--no-commit-id", "-z", "-M", "--raw", "--binary")
_INDEX_LINE = re.compile(rb"\nindex (\w+)\.\.(\w+)(.*)\n")
_BYTES_PER_LINE = 52
_log = logging.getLogger(__name__)


def read_whole_patches(
    git: SealedGit, commits: Sequence[tuple[str, str | None]], *, with_full_ids: bool = True
) -> Generator[FilePatches | None, None, None]:
    """Yield the patches of each commit against the parent given with it, or None if an object is missing."""
    unread = deque(" ".join(filter(None, commit)) for commit in commits)
    while unread:
        try:
            with diff_tree(git, list(unread), *_OPTIONS, *["--full-index"] * with_full_ids) as scanner:
                while unread:
                    yield _read_commit(scanner)
                    unread.popleft()
        except GitKilledError:
            raise
        except GitError as error:
            _log.info("no patch for %s: %s", unread.popleft(), error)
            yield None


def as_text(entry: TreeDifference, patch: bytes, blobs: BlobReader) -> str:
    """Decode a file's patch. If it is not UTF-8, it is converted to a binary patch, which is plain ASCII."""
    try:
        return patch.decode()
    except UnicodeDecodeError:
        return as_binary(entry, patch, blobs)


def as_binary(entry: TreeDifference, patch: bytes, blobs: BlobReader) -> str:
    """Convert a file's patch to a git binary patch, which gives all of the new content in base 85."""
    index = next(_INDEX_LINE.finditer(patch))
    # A binary patch needs full blob ids, so they come from the entry. A change of type is printed as two patches, and
    # each of those must keep its zeros for the side that it lacks.
    zeros = "0" * len(entry.blob or entry.old_blob or "")
    old, new = (
        blob if blob and short.strip(b"0") else zeros
        for blob, short in ((entry.old_blob, index[1]), (entry.blob, index[2]))
    )
    header = f"{patch[: index.start()].decode()}\nindex {old}..{new}{index[3].decode()}\n"
    content = blobs.read(new, sys.maxsize) or b""
    return f"{header}GIT binary patch\nliteral {len(content)}\n{_encode_binary(content)}\n"


def _read_commit(scanner: Scanner) -> FilePatches:
    entries = read_entries(scanner)
    scanner.skip(b"\0")
    # A change of type is printed as a deletion and then a creation.
    patches = [(entry, _read_patch(scanner)) for entry in entries for _ in range(1 + (entry.change == "type_changed"))]
    scanner.field(END)
    return patches


def _read_patch(scanner: Scanner) -> bytes:
    pieces, is_whole = [], False
    while not is_whole:
        piece, is_whole = scanner.lines_before(PATCH_START)
        pieces.append(piece)
    return b"".join([*pieces, b"\n"])


def _encode_binary(content: bytes) -> str:
    """Encode content as git does: each line is a letter for its length (A is 1 byte, z is 52) and then base 85."""
    packed = zlib.compress(content)
    parts = (packed[start : start + _BYTES_PER_LINE] for start in range(0, len(packed), _BYTES_PER_LINE))
    return "".join(f"{ascii_letters[len(part) - 1].swapcase()}{b85encode(part, pad=True).decode()}\n" for part in parts)
