"""A commit's diff, as text that is safe to print and still applies."""

from contextlib import closing
from textwrap import indent

from gitledger.git.blobs import BlobReader
from gitledger.git.records import TreeDifference
from gitledger.git.text import decode_lines
from gitledger.git.whole_patches import as_binary, read_whole_patches
from gitledger.render.values import printable_in_a_file
from gitledger.topics.questions import Questions


def patch_of(ledger: Questions, commit: str) -> str | None:
    """Return a commit's diff from its first parent, or None if the repository lacks what that needs."""
    [(parent, is_unknown)] = ledger.database.rows("show/commit.first_parent", key=commit)
    if is_unknown:
        return None
    with (
        ledger.sealed_git() as git,
        BlobReader(git) as blobs,
        closing(read_whole_patches(git, [(commit, parent)], with_full_ids=False)) as patches,
    ):
        if (files := next(patches)) is None:
            return None
        # Binary content comes last, so that what a reader cuts off is not the code.
        binary = {entry for entry, patch in files if b"\nGIT binary patch\n" in patch}
        return "".join(_as_safe_text(*each, blobs) for each in sorted(files, key=lambda each: each[0] in binary))


def _as_safe_text(entry: TreeDifference, patch: bytes, blobs: BlobReader) -> str:
    """Return a file's patch as printable text.

    A patch with invalid UTF-8 or control characters is given twice: escaped in a comment for people, and as a binary
    patch for git.
    """
    spelled = printable_in_a_file(decode_lines(patch))
    return spelled if spelled.encode() == patch else indent(spelled, "# ") + as_binary(entry, patch, blobs)
