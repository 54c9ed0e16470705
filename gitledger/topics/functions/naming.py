"""Checks whether HEAD has a function of some name, so that a typo does not start building the `functions` layer."""

import re
from contextlib import suppress

from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import find_blobs
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_path
from gitledger.topics.functions.grammars import grammar_of
from gitledger.topics.functions.layer import Unread, read_outline

_MOST_FILES_PARSED = 300


def has_function(git: SealedGit, commit: str, name: str) -> bool:
    """Tell whether a commit has a function with this name, possibly qualified: `total` matches `Cart.total`."""
    words, listing = (option for word in name.split(".") for option in ("-e", word)), b""
    with suppress(GitError):  # `git grep` exits with an error if it finds nothing.
        listing = git.run("grep", "-lzwFI", "--all-match", *words, commit)
    paths = [path for path in map(decode_path, re.findall(rb"\w+:([^\0]+)", listing)) if grammar_of(path)]
    with BlobReader(git) as blobs:
        for path, blob in find_blobs(git, commit, paths[:_MOST_FILES_PARSED]).items():
            outline = read_outline(blobs, grammar_of(path), blob)
            if not isinstance(outline, Unread) and any(f".{each.name}".endswith(f".{name}") for each in outline):
                return True
    return False
