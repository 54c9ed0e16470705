"""Separating the committer's own edits in an unfinished merge from the changes that the merged branch brings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import evolve

from gitledger.errors import GitError
from gitledger.git.lookups import compare_trees_leniently
from gitledger.git.records import ChangeKind, TreeDifference
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit


def merging_commits(repository: Repository) -> list[str]:
    """Return the commits that are being merged into HEAD."""
    file = repository.git_dir / "MERGE_HEAD"
    return file.read_text().split() if file.is_file() else []


def diff_from_automatic_merge(
    git: SealedGit, entries: Sequence[TreeDifference], base: str, fork: str | None, other: str
) -> list[TreeDifference] | None:
    """Rewrite `entries`, a diff from `base`, as a diff from git's automatic merge of `base` and `other`.

    The changes of `other` then disappear from the diff, and any of them that the committer has discarded appear in
    reverse. `fork` is the merge base. Return None if the repository lacks a tree.
    """
    ours, theirs = (compare_trees_leniently(git, fork, side) for side in (base, other))
    if ours is None or theirs is None:
        return None
    our_changes = {each.old_path: each for each in ours}
    final = {each.old_path: None for each in entries} | {each.path: each.blob for each in entries}
    merged_paths, own = set[str](), []
    for their in theirs:
        our = our_changes.get(their.old_path) or evolve(their, path=their.old_path, blob=their.old_blob)
        path = our.path if our.change == "renamed" and our.path != our.old_path else their.path
        blob = final.get(path, our.blob if path == our.path else None)
        expected = _merged(git, their, our.blob, blob)
        merged_paths |= {our.path, their.path}
        if blob != expected:
            change: ChangeKind = "modified" if blob and expected else "added" if blob else "deleted"
            own.append(evolve(their, change=change, old_path=path, path=path, old_blob=expected, blob=blob))
    return [*own, *_entries_outside(entries, merged_paths)]


def _entries_outside(entries: Sequence[TreeDifference], paths: set[str]) -> Iterator[TreeDifference]:
    """Yield the entries that are not at one of `paths`. A file that is renamed to one of them counts as deleted."""
    for each in entries:
        if each.path not in paths:
            yield each
        elif each.old_path not in paths:
            yield evolve(each, change="deleted", path=each.old_path, blob=None)


def _merged(git: SealedGit, their: TreeDifference, ours: str | None, final: str | None) -> str | None:
    """Return the blob that merging both sides gives, to serve as the old side of the committer's diff.

    At a conflict it has the side that `final`, the committer's version, does not keep. The diff then shows that side as
    removed.
    """
    if ours in (their.old_blob, their.blob):
        return their.blob
    if not ours or not their.blob or their.blob == their.old_blob:
        return ours or (their.blob if final else None)
    with suppress(GitError):  # Git does not merge submodules or binary files, and a blob may be missing.
        for name, blob in (("ours", ours), ("old", their.old_blob), ("theirs", their.blob)):
            (git.folder / name).write_bytes(_content(git, blob))
        sides = (git.run("merge-file", "-p", choice, "ours", "old", "theirs") for choice in ("--ours", "--theirs"))
        by_ours, by_theirs = (text.splitlines(keepends=True) for text in sides)
        return git.keep_blob(
            b"".join(_not_chosen(by_ours, by_theirs, set(_content(git, final).splitlines(keepends=True))))
        )
    return their.blob if final == ours else ours


def _not_chosen(ours: list[bytes], theirs: list[bytes], final: set[bytes]) -> Iterator[bytes]:
    """Merge two resolutions of a file: yield their common lines, and at each conflict the side that `final` lacks.

    If `final` keeps all the lines of both sides, both are yielded.
    """
    from rapidfuzz.distance import Indel  # Slow to import, and few merges need it.

    our_end = their_end = 0
    for our_start, their_start, size in Indel.editops(ours, theirs).as_matching_blocks():
        one, other = ours[our_end:our_start], theirs[their_end:their_start]
        lacking = [line for side in (one, other) if not final.issuperset(side) for line in side]
        # If one side is empty and `final` keeps the other, the empty side is the one that was not chosen.
        yield from lacking or (one + other if one and other else [])
        our_end, their_end = our_start + size, their_start + size
        yield from ours[our_start:our_end]


def _content(git: SealedGit, blob: str | None) -> bytes:
    return git.run("cat-file", "blob", blob) if blob else b""
