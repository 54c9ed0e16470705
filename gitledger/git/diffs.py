"""Streaming commits with their changes from `git diff-tree`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from attrs import evolve

from gitledger.git.formats import HEADER_OPTIONS, PATCH_START, read_counts, read_entries, read_header, read_patch
from gitledger.git.process import Argument
from gitledger.git.records import (
    MOST_TEXT_OF_A_COMMIT,
    MOST_TEXT_OF_A_PATCH,
    Commit,
    Describer,
    FileChange,
    Header,
    Patch,
    Problem,
    TreeDifference,
)
from gitledger.git.scanner import Scanner, read_chunks
from gitledger.git.sealed import RENAME_LIMIT, SealedGit

# `git diff-tree --stdin` echoes any input line that is not a hash, so we send this one after each commit to mark the
# end of its output. It starts like a patch, so that it also ends the commit's last patch.
END = PATCH_START + b"end\n"
# Commits that need `--numstat` are held back and recounted together, up to this many files at a time.
_MAX_HELD_FILES = 10_000


def read_file_lists(git: SealedGit, hashes: Sequence[str], *, pickaxe: bytes | None = None) -> Iterator[Commit]:
    """Yield non-merge commits without patches. With `pickaxe`, a `-S` or `-G` option, list only matching files."""
    return _list_files(git, hashes, "-M", *([pickaxe] if pickaxe else []))


def read_sides(git: SealedGit, hashes: Sequence[str], *, parents: Mapping[str, str], moves: bool) -> Iterator[Commit]:
    """Yield each merge as if it had only the given parent. With `moves`, list only added, deleted and renamed files."""
    options = ("-M", "--diff-filter=ADR") if moves else ("--no-renames",)
    return _list_files(git, [f"{commit} {parents[commit]}" for commit in hashes], *options)


def read_ordinary_commits(
    git: SealedGit, hashes: Sequence[str], *, describe: Describer | None, with_text: bool
) -> Iterator[Commit]:
    """Yield commits of at most one parent, with their patches, in no fixed order."""
    held: list[Commit] = []
    held_files = held_text = 0
    # The patches keep git's three lines of context, with which their line counts equal those of `--numstat`. Dropping
    # the context would make git faster, but changes the counts of one commit in 200.
    with diff_tree(git, hashes, *HEADER_OPTIONS, "--always", "-M", "--raw", "-p", "--full-index") as scanner:
        for _ in hashes:
            commit = _read_ordinary_commit(scanner, git.missing, describe, MOST_TEXT_OF_A_COMMIT * with_text)
            if not any(map(_needs_recount, commit.changes or ())):
                yield commit
                continue
            held.append(commit)
            held_files += len(commit.changes or ())
            held_text += commit.text_size
            if held_files > _MAX_HELD_FILES or held_text > MOST_TEXT_OF_A_PATCH:
                yield from _recount(git, held)
                held, held_files, held_text = [], 0, 0
    yield from _recount(git, held)


@contextmanager
def diff_tree(git: SealedGit, requests: Sequence[str], *options: Argument) -> Iterator[Scanner]:
    """Run `git diff-tree` on some requests, and provide its output, in which `END` follows each answer.

    A request is a commit, a commit and a parent, or two trees.
    """
    lines = b"".join(request.encode() + b"\n" + END for request in requests)
    with git.stream("diff-tree", "--stdin", "--root", "-r", *options, stdin=lines) as output:
        yield Scanner(read_chunks(output))


def _list_files(git: SealedGit, requests: Sequence[str], *options: Argument) -> Iterator[Commit]:
    with diff_tree(git, requests, *HEADER_OPTIONS, "--always", "--raw", *options) as scanner:
        for _ in requests:
            header, entries = _read_header_and_entries(scanner)
            scanner.field(END)
            yield Commit(header, [FileChange(entry, None) for entry in entries], [], [])


def _read_header_and_entries(scanner: Scanner) -> tuple[Header, list[TreeDifference]]:
    header = read_header(scanner)
    scanner.skip(b"\n")
    return header, read_entries(scanner)


def _read_ordinary_commit(scanner: Scanner, missing: set[str], describe: Describer | None, text_budget: int) -> Commit:
    """Read a non-merge commit. The text of its patches is kept up to a total of `text_budget` bytes."""
    header, entries = _read_header_and_entries(scanner)
    scanner.skip(b"\0")
    changes, problems = [], unsought_renames(entries)
    for entry in entries:
        absent = [blob for blob in (entry.old_blob, entry.blob) if blob and blob in missing]
        has_patch = not absent or _has_patch(scanner, entry)
        patch = _read_patches(scanner, entry, describe, min(text_budget, MOST_TEXT_OF_A_PATCH)) if has_patch else None
        text_budget -= len(patch.text) if patch and patch.text else 0
        changes.append(FileChange(entry, None if absent else patch))
        if absent:
            problems.append(Problem.of_missing_blobs(entry.path, absent))
    scanner.field(END)
    return Commit(header, changes, [], problems)


def unsought_renames(entries: list[TreeDifference]) -> list[Problem]:
    """Return a problem if a commit adds and deletes so many files that git did not look for renames with edits."""
    if len(entries) <= 2 * RENAME_LIMIT:
        return []
    counts = Counter(entry.change for entry in entries)
    if counts["added"] * counts["deleted"] <= RENAME_LIMIT**2:
        return []
    detail = (
        f"{counts['added']:,} added and {counts['deleted']:,} deleted files are past the limit of {RENAME_LIMIT:,} "
        f"by {RENAME_LIMIT:,}, so renames among them were not sought"
    )
    return [Problem(None, "rename_limit", detail)]


def _has_patch(scanner: Scanner, entry: TreeDifference) -> bool:
    """Tell whether this file's patch comes next. Git prints none if its stand-ins make the two sides equal."""
    if entry.change != "modified" or entry.old_mode != entry.mode:
        return True
    return not scanner.at(END) and scanner.peek_until(b"..").endswith(f"\nindex {entry.old_blob}".encode())


def _read_patches(scanner: Scanner, entry: TreeDifference, describe: Describer | None, most_text: int) -> Patch:
    patch = read_patch(scanner, entry.path, describe, most_text=most_text)
    if entry.change != "type_changed":
        return patch
    # Git prints a change of type as two patches: a deletion, and then a creation.
    creation = read_patch(scanner, entry.path, most_text=most_text)
    text = None if patch.text is None or creation.text is None else patch.text + creation.text
    return Patch(None, None, patch.hunk_headers + creation.hunk_headers, text=text)


def _needs_recount(change: FileChange) -> bool:
    """Tell whether a file's counts of added and deleted lines must come from `--numstat` instead of its patch.

    A file that is only renamed or changes its mode has no hunks, so the patch does not show whether it is binary. A
    file that changes its type is printed as deleted and created, and not as the lines that differ.
    """
    entry = change.entry
    return change.patch is not None and (entry.old_blob == entry.blob or entry.change == "type_changed")


def _recount(git: SealedGit, commits: list[Commit]) -> Iterator[Commit]:
    """Yield the commits, with line counts from `--numstat` for each file that needs a recount."""
    if not commits:
        return
    hashes = [commit.header.hash for commit in commits]
    # Git pairs identical files first, so the costly search for similar ones can be left out.
    with diff_tree(git, hashes, "--no-commit-id", "-z", "-M100%", "--numstat", "--diff-filter=MRT") as scanner:
        for commit in commits:
            counts = read_counts(scanner, END)
            yield evolve(commit, changes=[_recounted(change, counts) for change in commit.changes or ()])


def _recounted(change: FileChange, counts: dict[str, tuple[int, int] | None]) -> FileChange:
    if not change.patch or not _needs_recount(change):
        return change
    additions, deletions = counts[change.entry.path] or (None, None)
    return FileChange(change.entry, evolve(change.patch, additions=additions, deletions=deletions))
