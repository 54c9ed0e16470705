"""Small queries to git about the commit graph, trees and people."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from gitledger.errors import GitError
from gitledger.git.diffs import END, diff_tree
from gitledger.git.formats import HEADER_OPTIONS, parse_time, read_entries, read_header
from gitledger.git.process import as_lines
from gitledger.git.records import Header, ListedCommit, TreeDifference
from gitledger.git.scanner import Scanner
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_path, decode_text, encode_path, encode_person

Person = tuple[str, str]
_FILE_EDIT = re.compile(r"^(\w+) (\w*).*\n\n:(\d+) \d+ (\w+) ", re.MULTILINE)


def list_commits(git: SealedGit, tips: Collection[str], known: Iterable[str]) -> Iterator[ListedCommit]:
    """Yield the commits that are reachable from `tips` and not from `known`, parents first.

    Some ancestors of `known` may be yielded too: git ends its walk by commit dates, which can be wrong, and it ignores
    a known commit that has been pruned. A tip that has been pruned is skipped.
    """
    if not tips:
        return
    command = ("rev-list", "--topo-order", "--reverse", "--timestamp", "--parents", "--ignore-missing")
    revisions = as_lines([*tips, *(f"^{commit}" for commit in known)])
    with git.stream(*command, "--stdin", stdin=revisions) as output:
        for line in output:
            # Interned, each hash is in memory only once.
            time, commit, *parents = map(sys.intern, line.decode().split())
            yield ListedCommit(commit, tuple(parents), parse_time(time) or 0)


def read_headers(git: SealedGit, hashes: Sequence[str]) -> list[Header]:
    """Read commits without looking at their trees."""
    if not hashes:
        return []
    output = git.run("log", "--no-walk=unsorted", "--stdin", *HEADER_OPTIONS, stdin=as_lines(hashes))
    scanner = Scanner([output])
    return [read_header(scanner) for _ in hashes]


def is_cut_off(git: SealedGit, commit: str) -> bool:
    """Tell whether a commit has parents that a shallow clone hides."""
    return commit in git.shallow and b"\nparent " in git.run("cat-file", "commit", commit).split(b"\n\n")[0]


def empty_tree(git: SealedGit) -> str:
    """Return the id of the tree that has no files."""
    return git.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def regex_error(git: SealedGit, regex: bytes) -> str | None:
    """Return why git refuses a regular expression, if it does."""
    try:
        git.run("diff-tree", b"-G" + regex, tree := empty_tree(git), tree)
    except GitError as error:
        if not (fault := error.cause.partition("invalid regex: ")[2]):
            raise
        return fault
    return None


def find_merge_base(git: SealedGit, one: str, *others: str) -> str | None:
    """Return `git merge-base` of the commits, or None if git finds no common ancestor."""
    with suppress(GitError):
        return git.run("merge-base", one, *others).decode().strip()
    return None


def compare_trees(
    git: SealedGit, old: str | None, new: str, renames: Sequence[str] = ("--no-renames",)
) -> list[TreeDifference]:
    """List the files that differ between two commits. With no old one, all files count as added."""
    output = git.run("diff-tree", "-r", "-z", *renames, old or empty_tree(git), new)
    return read_entries(Scanner([output + b"\0"]))


def compare_trees_leniently(git: SealedGit, old: str | None, new: str) -> list[TreeDifference] | None:
    """List the files that differ, with renames, using stand-ins for missing blobs. Return None if a tree is missing."""
    try:
        return compare_trees(git, old, new, ("-M",))
    except GitError:
        if not (missing := git.find_missing(filter(None, (old, new)))):
            raise
    git.stand_in_for(missing)
    try:
        return compare_trees(git, old, new, ("-M",))
    except GitError:
        return None


def find_blobs(git: SealedGit, commit: str, paths: Collection[str]) -> dict[str, str]:
    """Return the blob id of each path that is a file in a commit."""
    if not paths:
        return {}
    listing = git.run("--literal-pathspecs", "ls-tree", "-z", commit, "--", *map(encode_path, paths))
    return {decode_path(path): blob.decode() for blob, path in re.findall(rb"\d+ blob (\w+)\t([^\0]*)\0", listing)}


def map_people(git: SealedGit, people: Sequence[Person]) -> list[Person]:
    """Apply the mailmap to names and e-mail addresses."""
    if not people:
        return []
    request = encode_person("".join(f"{name} <{email}>\n" for name, email in people))
    output = git.run("check-mailmap", "--stdin", stdin=request)
    return [(name.rstrip(), email) for name, email in re.findall(r"([^<\n]*)<(.*)>\n", decode_text(output))]


class FileRevision(NamedTuple):
    """A commit that changed a file, with the file's mode and blob in the first parent. `parent` is empty for a root."""

    hash: str
    parent: str
    old_mode: str
    old_blob: str


def changes_to_file(git: SealedGit, commit: str, path: str) -> Iterator[FileRevision]:
    """Yield each change to a path along a commit's first parents, newest first.

    Git is asked for a few changes at first, and then for four times as many each time, so stopping early is cheap.
    """
    options = ("--first-parent", "--diff-merges=first-parent", "--raw", "--no-abbrev", "--no-renames", "--format=%H %P")
    start: str | None = commit
    count = 4
    while start:
        output = git.run("log", *options, f"--max-count={count}", start, "--", b":(literal)" + encode_path(path))
        edits = [FileRevision(*found) for found in _FILE_EDIT.findall(output.decode(errors="replace"))]
        yield from edits
        start, count = edits[-1].parent if len(edits) == count else None, count * 4


def compare_with_parents(
    git: SealedGit, first_parents: Mapping[str, str], globs: Sequence[str] = ()
) -> Iterator[tuple[str, list[TreeDifference]]]:
    """Yield each commit with the files in which it differs from the given parent. Renames are not sought."""
    requests = [f"{commit} {parent}" for commit, parent in first_parents.items()]
    with diff_tree(git, requests, "--no-commit-id", "-z", "--no-renames", "--", *globs) as scanner:
        for commit in first_parents:
            yield commit, read_entries(scanner)
            scanner.field(END)


def compare_in_turn(
    git: SealedGit, commits: Sequence[str], endings: Iterable[str]
) -> Iterator[tuple[str, list[TreeDifference]]]:
    """Yield each commit with the files that differ from the previous commit in the list. The first has all its files.

    Only paths that end in one of `endings` are listed.
    """
    endings = tuple(endings)
    yield commits[0], [entry for entry in compare_trees(git, None, commits[0]) if entry.path.endswith(endings)]
    yield from compare_with_parents(git, dict(zip(commits[1:], commits, strict=False)), [f"*{end}" for end in endings])
