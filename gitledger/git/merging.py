"""Telling what the committer does in concluding a merge from what the other side has done."""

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


def without_other_side(
    git: SealedGit, entries: Sequence[TreeDifference], base: str, fork: str | None, other: str
) -> list[TreeDifference] | None:
    """Turn a change from the base into one from what git would make of the base and the other side by itself.

    So what the other side did drops out, and what the committer leaves out of it comes in. None means that the
    repository lacks a tree.
    """
    ours, theirs = (compare_trees_leniently(git, fork, side) for side in (base, other))
    if ours is None or theirs is None:
        return None
    our_changes = {each.old_path: each for each in ours}
    final = {each.old_path: None for each in entries} | {each.path: each.blob for each in entries}
    settled, own = set[str](), []
    for their in theirs:
        our = our_changes.get(their.old_path) or evolve(their, path=their.old_path, blob=their.old_blob)
        path = our.path if our.change == "renamed" and our.path != our.old_path else their.path
        blob = final.get(path, our.blob if path == our.path else None)
        expected = _merged(git, their, our.blob, blob)
        settled |= {our.path, their.path}
        if blob != expected:
            change: ChangeKind = "modified" if blob and expected else "added" if blob else "deleted"
            own.append(evolve(their, change=change, old_path=path, path=path, old_blob=expected, blob=blob))
    return [*own, *_elsewhere(entries, settled)]


def _elsewhere(entries: Sequence[TreeDifference], paths: set[str]) -> Iterator[TreeDifference]:
    """Yield the entries of other paths than these. Of a rename that has only one end among them, the other remains."""
    for each in entries:
        if each.path not in paths:
            yield each
        elif each.old_path not in paths:
            yield evolve(each, change="deleted", path=each.old_path, blob=None)


def _merged(git: SealedGit, their: TreeDifference, ours: str | None, final: str | None) -> str | None:
    """Return the blob that merging gives. Where the sides conflict, it has what the committer has not chosen."""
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
    """Yield the lines that two results share, and at each conflict the side that the final text lacks, or else both."""
    from rapidfuzz.distance import Indel  # Slow to import, and few merges need it.

    our_end = their_end = 0
    for our_start, their_start, size in Indel.editops(ours, theirs).as_matching_blocks():
        one, other = ours[our_end:our_start], theirs[their_end:their_start]
        lacking = [line for side in (one, other) if not final.issuperset(side) for line in side]
        yield from lacking or (one + other if one and other else [])  # An empty side lacks if the other's lines stay.
        our_end, their_end = our_start + size, their_start + size
        yield from ours[our_start:our_end]


def _content(git: SealedGit, blob: str | None) -> bytes:
    return git.run("cat-file", "blob", blob) if blob else b""
