"""`search -G`: matches a regular expression against the layer `diffs`, and asks git about the doubtful commits."""

import sys
from collections import defaultdict
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from gitledger.errors import QueryError
from gitledger.git.commits import read_with_pickaxe
from gitledger.git.lookups import regex_error
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.questions import Questions
from gitledger.topics.search.pickaxe import LACKS_FILES, ask_in_parallel, take_findings
from gitledger.topics.search.posix_regex import LinePattern, find_plain_escapes, translate
from gitledger.topics.search.records import ChangedLine, MatchingCommit, MatchingFile, Search

_LINES_OF_A_FILE = 3
_Matches = Mapping[str, Mapping[str, MatchingFile]]
"""The files that surely match, by commit and path."""


def search_regex(ledger: Questions, regex: str, filters: Mapping[str, Any], limit: int | None) -> Search:
    """Search an open ledger and its repository."""
    encoded = regex.encode(errors="surrogateescape")
    with ledger.sealed_git() as git:
        git.match_characters()
        if fault := regex_error(git, encoded):
            hint = "It is a POSIX extended one, as for `git log -G`. Put a backslash before a bracket that is text."
            raise QueryError(f"git refuses the regular expression: {fault}", hint)
        pattern = translate(regex)
        has_layer = pattern and ledger.has_layer("diffs", sys.maxsize)
        database = ledger.database
        hashes = database.column("search/pickaxe.commits", **filters)
        matches, doubtful = _match_in_layer(database, pattern, filters) if pattern and has_layer else ({}, set(hashes))
        findings = take_findings(database, _confirm_with_git(git, encoded, hashes, matches, doubtful), filters, limit)
        commits = [MatchingCommit(**fields, files=files) for fields, files in findings]
    remarks = [f"As in git, {each} stands for the letter {each[1]}." for each in find_plain_escapes(regex)]
    return Search(commits, remarks=remarks + [LACKS_FILES] * bool(git.missing))


def _match_in_layer(database: Database, pattern: LinePattern, filters: Mapping[str, Any]) -> tuple[_Matches, set[str]]:
    """Return the files that certainly match, and the commits that git must check because other files may match."""
    matches = defaultdict[str, dict[str, MatchingFile]](dict)
    doubtful = set(database.column("search/pickaxe.with_unread_lines"))
    rows = database.rows("search/pickaxe.matching_files", **pattern._asdict(), **filters, shown=_LINES_OF_A_FILE)
    for commit, path, lines, count in rows:
        if lines:
            matches[commit][path] = MatchingFile(path, [ChangedLine(**line) for line in lines], count)
        else:
            doubtful.add(commit)
    return matches, doubtful


def _confirm_with_git(
    git: SealedGit, regex: bytes, hashes: Sequence[str], matches: _Matches, doubtful: Collection[str]
) -> Generator[tuple[str, list[MatchingFile]], None, None]:
    """Yield each candidate commit with its matching files, in the order of `hashes`. Git decides the doubtful ones."""
    asked = [commit for commit in hashes if commit in doubtful]
    with closing(ask_in_parallel(git, asked, partial(_matching_paths, git, regex))) as answers:
        for commit in hashes:
            if commit in doubtful or commit in matches:
                known = matches.get(commit, {})
                paths = next(answers) if commit in doubtful else known
                yield commit, [known.get(path) or MatchingFile(path, [], None) for path in sorted(paths)]


def _matching_paths(git: SealedGit, regex: bytes, hashes: Sequence[str]) -> list[list[str]]:
    """Return, for each commit, the paths at which `git log -M -G` finds a match."""
    found = {commit.header.hash: commit.entries for commit in read_with_pickaxe(git, hashes, b"-G" + regex)}
    return [[entry.path for entry in found[commit]] for commit in hashes]
