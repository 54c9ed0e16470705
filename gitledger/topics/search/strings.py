"""`search -S`: the layer `words` selects the commits that may add or remove a string, and git checks those."""

import sys
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from gitledger.git.blobs import BlobReader
from gitledger.git.commits import read_with_pickaxe
from gitledger.git.records import SUBMODULE_MODE
from gitledger.git.sealed import SealedGit
from gitledger.topics.questions import Questions
from gitledger.topics.search.pickaxe import LACKS_FILES, ask_in_parallel, take_findings
from gitledger.topics.search.records import Search, StringChange, StringCommit
from gitledger.topics.words.cutting import cut_words


def search_string(ledger: Questions, string: bytes, filters: Mapping[str, Any], limit: int | None) -> Search:
    """Search an open ledger and its repository."""
    # The layer cannot narrow down a string of several lines. Deleting the lines between its parts can create it, and
    # then none of its words is in a changed line.
    words = [] if b"\n" in string else sorted(word.decode() for word in cut_words(string))
    with ledger.sealed_git() as git:
        can_narrow = words and ledger.has_layer("words", sys.maxsize)
        database = ledger.database
        hashes = database.column("search/pickaxe.commits", **filters)
        if can_narrow:
            likely = set(database.column("search/pickaxe.with_words", words=words, longest=max(words, key=len)))
            hashes = [commit for commit in hashes if commit in likely]
        findings = take_findings(
            database, ask_in_parallel(git, hashes, partial(_count_in, git, string)), filters, limit
        )
        commits = [StringCommit(**fields, change=_net_change(files), files=files) for fields, files in findings]
    return Search(commits, remarks=[LACKS_FILES] if git.missing else [])


def _count_in(git: SealedGit, string: bytes, hashes: Sequence[str]) -> list[tuple[str, list[StringChange]]]:
    """Return the commits that `git log -M -S` finds, and count the string on both sides of their files."""
    found = {commit.header.hash: commit.entries for commit in read_with_pickaxe(git, hashes, b"-S" + string)}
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


def _net_change(files: list[StringChange]) -> Any:
    growth = sum(each.new_count - each.old_count for each in files)
    return "added" if growth > 0 else "removed" if growth else "moved"
