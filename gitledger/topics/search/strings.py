"""One search for a string: the layer `words` picks the commits that may have it, and git decides."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import islice
from typing import Any

from gitledger.git.words import cut_words
from gitledger.store.database import Database
from gitledger.topics.questions import Questions
from gitledger.topics.search.pickaxe import Finding, find_string
from gitledger.topics.search.records import Search, StringChange, StringCommit


def search_string(ledger: Questions, string: bytes, filters: Mapping[str, Any], limit: int | None) -> Search:
    """Search an open ledger and its repository."""
    # A string of several lines can come about in lines that no patch shows, when those between them go.
    words = [] if b"\n" in string else sorted(word.decode() for word in cut_words(string))
    with ledger.sealed_git() as git:
        can_narrow = words and ledger.has_layer("words", sys.maxsize)
        database = ledger.database
        hashes = database.column("search/strings.commits", **filters)
        if can_narrow:
            likely = set(database.column("search/strings.candidates", words=words, longest=max(words, key=len)))
            hashes = [commit for commit in hashes if commit in likely]
        with closing(find_string(git, string, hashes)) as findings:
            found = dict(islice(_at_path(database, findings, hashes, filters), limit))
    rows = {row["hash"]: row for row in database.records("search.commits", hashes=list(found))}
    releases = dict[str, str](database.rows("search.releases", hashes=list(found)))
    commits = [
        StringCommit(**rows[commit], release=releases.get(commit), change=_in_all(files), files=files)
        for commit, files in found.items()
    ]
    return Search(commits, remarks=[_LACKS_FILES] if git.missing else [])


_LACKS_FILES = "The repository lacks some files, which count as empty. So commits may be missing here, or be too many."


def _at_path(
    database: Database, findings: Iterator[Finding], hashes: list[str], filters: Mapping[str, Any]
) -> Iterator[Finding]:
    if filters["path"] is None:
        yield from findings
        return
    wanted = set(
        database.rows("search/strings.changes_at", hashes=hashes, path=filters["path"], is_glob=filters["is_glob"])
    )
    for commit, files in findings:
        if own := [each for each in files if (commit, each.path) in wanted]:
            yield commit, own


def _in_all(files: list[StringChange]) -> Any:
    growth = sum(each.new_count - each.old_count for each in files)
    return "added" if growth > 0 else "removed" if growth else "moved"
