"""Asking git which commits change how often a string occurs, and counting it on both sides."""

import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import chain

from gitledger.git.blobs import BlobReader
from gitledger.git.commits import read_with_string
from gitledger.git.records import SUBMODULE_MODE
from gitledger.git.sealed import SealedGit
from gitledger.machine import core_count
from gitledger.topics.search.records import StringChange

_FEWEST_AT_ONCE = 25
_MOST_AT_ONCE = 2000

Finding = tuple[str, list[StringChange]]


def find_string(git: SealedGit, string: bytes, hashes: Sequence[str]) -> Generator[Finding, None, None]:
    """Yield those of the commits that `git log -M -S` finds, in their order. Closing it stops git."""
    size = min(max(len(hashes) // (2 * core_count()), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
    shares = [hashes[start : start + size] for start in range(0, len(hashes), size)]
    with ThreadPoolExecutor(core_count()) as threads:
        try:
            yield from chain.from_iterable(threads.map(partial(_find_in, git, string), shares))
        finally:
            git.stop()


def _find_in(git: SealedGit, string: bytes, hashes: Sequence[str]) -> list[Finding]:
    found = {commit.header.hash: commit.entries for commit in read_with_string(git, hashes, string)}
    with BlobReader(git) as blobs:

        @cache
        def count(blob: str | None, mode: str) -> int:
            if mode == SUBMODULE_MODE:  # This is the text that git searches in a submodule's place.
                return f"Subproject commit {blob}\n".encode().count(string)
            return (blobs.read(blob, sys.maxsize) or b"").count(string) if blob else 0

        return [
            (commit, [StringChange.of(e.path, count(e.old_blob, e.old_mode), count(e.blob, e.mode)) for e in entries])
            for commit in hashes
            if (entries := found.get(commit))
        ]
