"""Reading merges, with the files in which they differ from every parent."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from gitledger.git.diffs import END, diff_tree
from gitledger.git.formats import HEADER_OPTIONS, read_header, read_merge_changes, read_patch
from gitledger.git.records import Commit, Patch, Problem
from gitledger.git.sealed import SealedGit
from gitledger.git.text import unquote_path

# The subjects that git and the forges write by themselves.
_GENERATED_MERGE_SUBJECT = re.compile(
    r"""(?:Merged?|Auto\ merge\ of|Rollup\ merge\ of|Pull|Sync\ with)\ (?:
        (?:(?:remote[- ](?:tracking\ )?)?branch(?:es)?|tags?|commits?)\ '[^']*'(?:(?:,|\ and)\ '[^']*')*
        | pull\ request\ \#\d+ | \#\d+\ -\ .* | in\ \S+\ \(pull\ request\ \#\d+\) | \S+
    )(?:\ \(early\ part\))?(?:\ (?:of|from|into|with)\ \S+)*""",
    re.VERBOSE,
)


def read_merges(git: SealedGit, hashes: Sequence[str], *, with_patches: bool) -> Iterator[Commit]:
    """Yield merges, in no fixed order.

    A merge's own patch (`git show --cc`) costs five times as much as its list of files, and serves only to tell whether
    the merge makes a fix itself. So it is read only if the subject was written by hand.
    """
    held = []
    with diff_tree(git, hashes, *HEADER_OPTIONS, "--always", "-c", "--raw") as scanner:
        for _ in hashes:
            header = read_header(scanner)
            scanner.skip(b"\0")
            merge = Commit(header, [], read_merge_changes(scanner), [])
            scanner.field(END)
            if with_patches and merge.merge_changes and not _GENERATED_MERGE_SUBJECT.fullmatch(header.subject):
                held.append(merge)
            else:
                yield merge
    yield from _add_own_patches(git, held)


def _add_own_patches(git: SealedGit, merges: list[Commit]) -> Iterator[Commit]:
    """Yield the merges with the lines that they wrote themselves, which no parent has."""
    if not merges:
        return
    hashes = [merge.header.hash for merge in merges]
    with diff_tree(git, hashes, "--no-commit-id", "--cc", "-p") as scanner:
        for merge in merges:
            patches = {}
            while not scanner.skip(END):
                if scanner.skip(b"diff --cc "):
                    path = unquote_path(scanner.peek_until(b"\n"))
                    patches[path] = read_patch(scanner, path, parent_count=len(merge.header.parents))
                else:
                    scanner.field(b"\n")
            changes, problems = [], []
            for change in merge.merge_changes:
                absent = [blob for blob in (*change.parent_blobs, change.blob) if blob and blob in git.missing]
                own_patch = None if absent else patches.get(change.path, Patch(0, 0, ""))
                changes.append(evolve(change, own_patch=own_patch))
                if absent:
                    problems.append(Problem.of_missing_blobs(change.path, absent))
            yield evolve(merge, merge_changes=changes, problems=problems)
