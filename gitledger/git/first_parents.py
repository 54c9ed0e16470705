"""What commits changed against their first parent, merges included."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitledger.git.diffs import END, diff_tree
from gitledger.git.formats import read_entries
from gitledger.git.records import Entry
from gitledger.git.sealed import SealedGit
from gitledger.git.text import encode_path

_FILE_EDIT = re.compile(r"^(\w+) (\w*).*\n\n:(\d+) \d+ (\w+) ", re.MULTILINE)


class FileEdit(NamedTuple):
    """A commit that changed a file, and the file in its first parent. A root's parent is empty."""

    hash: str
    parent: str
    old_mode: str
    old_blob: str


def changes_to_file(git: SealedGit, commit: str, path: str) -> Iterator[FileEdit]:
    """Yield each change to a path on a commit's first-parent line, newest first. Git is asked for ever more at once."""
    options = ("--first-parent", "--diff-merges=first-parent", "--raw", "--no-abbrev", "--no-renames", "--format=%H %P")
    start: str | None = commit
    count = 4
    while start:
        output = git.run("log", *options, f"--max-count={count}", start, "--", b":(literal)" + encode_path(path))
        edits = [FileEdit(*found) for found in _FILE_EDIT.findall(output.decode(errors="replace"))]
        yield from edits
        start, count = edits[-1].parent if len(edits) == count else None, count * 4


def compare_with_parents(git: SealedGit, first_parents: Mapping[str, str]) -> Iterator[tuple[str, list[Entry]]]:
    """Yield each commit with the files in which it differs from the given parent. Renames are not sought."""
    requests = [f"{commit} {parent}" for commit, parent in first_parents.items()]
    with diff_tree(git, requests, "--no-commit-id", "-z", "--no-renames") as scanner:
        for commit in first_parents:
            yield commit, read_entries(scanner)
            scanner.field(END)
