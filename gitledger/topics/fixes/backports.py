"""Tells whether the code that a fix changes exists on another branch, by comparing its patch with the files there."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache, partial
from typing import NamedTuple

from attrs import evolve

from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_trees, find_merge_base
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.git.whole_patches import FilePatches, read_whole_patches
from gitledger.topics.files.code_lines import BARE_KEYWORDS
from gitledger.topics.fixes.questions import MissingFix

_LEAST_SHARE = 0.5
"""The share of a fix's edits that must fit the branch. Branches drift apart, so not all edits need to."""
_CACHED_FILES = 128
_COMMENT = re.compile(rb"\s*(?://|/\*|\*(?:\s|/|$)|#(?:\s|$))")
# A line such as `}` or `else {` is in every file, so finding it proves nothing.
_TRIVIAL_LINE = re.compile(rb"(?:\W|" + BARE_KEYWORDS + rb")*")


class _Edit(NamedTuple):
    """A run of changed lines, and the lines around it. Only lines of code count, each without its white space."""

    before: list[bytes]
    removed: list[bytes]
    added: list[bytes]
    after: list[bytes]


class _Code(NamedTuple):
    """A file's lines of code without white space, both as a set and joined into one text."""

    lines: frozenset[bytes]
    text: bytes

    def has_place_for(self, edit: _Edit) -> bool:
        """Tell whether the file has most of the lines that an edit replaces, or both neighbours of a pure insertion."""
        wanted = edit.removed or [*edit.before[-1:], *edit.after[:1]]
        return sum(line in self.lines for line in wanted) > len(wanted) / 2

    def has_result_of(self, edit: _Edit) -> bool:
        """Tell whether the edit is already made: its new lines are between its neighbours, and its old ones are not."""
        old, new = (_joined([*edit.before[-1:], *lines, *edit.after[:1]]) for lines in (edit.removed, edit.added))
        return edit.removed != edit.added and new in self.text and not (edit.removed and old in self.text)


_Files = Callable[[str], _Code | None]
"""Maps a path to its code in some commit: empty if the commit has no such file, and None if git lacks the object."""


def judge_backports(
    repository: Repository, ref: str, fixes: Sequence[MissingFix], other_paths: Mapping[str, Sequence[str]]
) -> Iterator[MissingFix]:
    """Yield the fixes with `applies` set. Leave out those whose edits the branch has already made in other commits.

    `other_paths` maps each path to the other paths that the same file has had.
    """
    comparable = [(fix.hash, fix.parent_hash) for fix in fixes if fix.files]
    with (
        repository.temporary_sealed_git(repository.read_state(())) as git,
        BlobReader(git) as blobs,
        closing(read_whole_patches(git, comparable)) as patches,
    ):
        files_at = lru_cache(2)(partial(_files_at, git, blobs, other_paths))
        on_ref = files_at(ref)
        for fix in fixes:
            files = next(patches) if fix.files else None
            edits = _edits_of(files or [], fix.files or [])
            if not edits or any(on_ref(path) is None for path, _ in edits):
                yield fix
            elif not_made := _edits_not_made(on_ref, edits):
                yield evolve(fix, applies=_applies(on_ref, not_made))
            # The branch has the fixed code. But if it already had that at the merge base, it never had the bug and made
            # no backport. The fix is then listed as one that does not apply.
            elif not (fork := find_merge_base(git, fix.hash, ref)) or not _edits_not_made(files_at(fork), edits):
                yield evolve(fix, applies=False)


def _applies(files: _Files, edits: Sequence[tuple[str, _Edit]]) -> bool:
    found = [bool((code := files(path)) and code.has_place_for(edit)) for path, edit in edits]
    # The replaced lines are the bug itself, while added lines may be a helper that fits anywhere. So the edits that
    # replace lines must reach the share by themselves too.
    replacing = [is_found for is_found, (_, edit) in zip(found, edits, strict=True) if edit.removed]
    return all(sum(each) >= _LEAST_SHARE * len(each) for each in (found, replacing))


def _edits_not_made(files: _Files, edits: Sequence[tuple[str, _Edit]]) -> list[tuple[str, _Edit]]:
    """Return the edits whose result is not in the files."""
    return [(path, edit) for path, edit in edits if not ((code := files(path)) and code.has_result_of(edit))]


def _files_at(git: SealedGit, blobs: BlobReader, other_paths: Mapping[str, Sequence[str]], commit: str) -> _Files:
    try:
        tree = {entry.path: entry.blob for entry in compare_trees(git, None, commit)}
    except GitError:  # A partial clone may lack trees.
        return lambda _path: None

    @lru_cache(_CACHED_FILES)
    def read(path: str) -> _Code | None:
        blob = next(filter(None, map(tree.get, (path, *other_paths.get(path, ())))), None)
        if (content := blobs.read(blob, sys.maxsize) if blob else b"") is None:
            return None
        lines = _code_in(content.splitlines())
        return _Code(frozenset(lines), _joined(lines))

    return read


def _edits_of(patches: FilePatches, paths: Sequence[str]) -> list[tuple[str, _Edit]]:
    """Return the edits to the given files, except new files. Edits to comments count only if there are no others."""
    edits = [
        (entry.old_path, edit)
        for entry, patch in patches
        if entry.path in paths and entry.old_blob
        for hunk in re.split(rb"\n@@ .*", patch)[1:]
        for edit in _edits_in(hunk)
    ]
    return [(path, edit) for path, edit in edits if edit.removed != edit.added] or edits


def _edits_in(hunk: bytes) -> Iterator[_Edit]:
    pieces = re.split(rb"((?:\n[-+\\].*)+)", hunk)
    for before, changed, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        edit = _Edit(
            _code_with_marker(before, b" "),
            _code_with_marker(changed, b"-"),
            _code_with_marker(changed, b"+"),
            _code_with_marker(after, b" "),
        )
        if edit.removed or edit.before or edit.after:
            yield edit


def _code_with_marker(piece: bytes, marker: bytes) -> list[bytes]:
    """Return the code in those lines of a patch that start with a marker: a space, `-` or `+`."""
    return _code_in(line[1:] for line in piece.split(b"\n") if line[:1] == marker)


def _code_in(lines: Iterable[bytes]) -> list[bytes]:
    bare = (b"".join(line.split()) for line in lines if not _COMMENT.match(line))
    return [line for line in bare if not _TRIVIAL_LINE.fullmatch(line)]


def _joined(lines: Iterable[bytes]) -> bytes:
    return b"\n%s\n" % b"\n".join(lines)
