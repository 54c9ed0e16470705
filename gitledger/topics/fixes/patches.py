"""A fix's change as two patches, of its implementation and of its tests. They come from git, and are not stored."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing

from attrs import asdict

from gitledger.git.applying import reversal_check
from gitledger.git.blobs import BlobReader
from gitledger.git.records import TreeDifference
from gitledger.git.repository import Repository
from gitledger.git.whole_patches import FilePatches, as_text, read_whole_patches
from gitledger.topics.files.languages import language_of
from gitledger.topics.fixes.questions import FixCandidate, PatchedFix
from gitledger.topics.fixes.split_patch import split_rust_change

_BEFORE_HUNKS = re.compile(r"(diff .*\n)index .*\n(--- .*\n\+\+\+ .*\n)")


def read_patches(
    repository: Repository, trunk: str | None, fixes: Sequence[FixCandidate], roles: Iterable[tuple[str, str, str]]
) -> Iterator[PatchedFix]:
    """Yield each fix with its two patches. `roles` has the commit, path and role of each file that goes into them."""
    is_test = defaultdict[str, dict[str, bool]](dict)
    for commit, path, role in roles:
        is_test[commit][path] = role == "test"
    comparable = [(fix.hash, fix.parent_hash) for fix in fixes if fix.files is not None]
    state = repository.read_state((), trunk)
    with (
        repository.temporary_sealed_git(state) as git,
        BlobReader(git) as blobs,
        closing(read_whole_patches(git, comparable)) as patches,
    ):
        reverts_cleanly = reversal_check(git, state.refs.get("HEAD"))
        for fix in fixes:
            files = None if fix.files is None else next(patches)
            patch, test_patch = (None, None) if files is None else _divide(files, is_test[fix.hash], blobs)
            is_clean = None if patch is None else reverts_cleanly(patch)
            yield PatchedFix(**asdict(fix, recurse=False), patch=patch, test_patch=test_patch, reverts_cleanly=is_clean)


def _divide(files: FilePatches, is_test: Mapping[str, bool], blobs: BlobReader) -> tuple[str, str]:
    """Return the patch of the implementation and that of the tests. Files that `is_test` lacks are in neither."""
    halves = [
        ("", as_text(entry, patch, blobs))
        if is_test[entry.path]
        else _take_out_tests(entry, as_text(entry, patch, blobs), blobs)
        for entry, patch in files
        if entry.path in is_test
    ]
    return "".join(code for code, _ in halves), "".join(tests for _, tests in halves)


def _take_out_tests(entry: TreeDifference, patch: str, blobs: BlobReader) -> tuple[str, str]:
    """Split a source file's patch into its code and its inline tests.

    A patch that creates, moves or deletes the file stays whole, because only one of the halves could do that.
    """
    if not language_of(entry.path).has_inline_tests or not (header := _BEFORE_HUNKS.match(patch)):
        return patch, ""
    try:
        old, new = ((blobs.read(blob or "", sys.maxsize) or b"").decode() for blob in (entry.old_blob, entry.blob))
    except UnicodeDecodeError:
        return patch, ""
    code, tests = split_rust_change(old, new)
    if code and tests:
        return header.expand(r"\1\2") + code, header.expand(r"\1\2") + tests
    return ("", patch) if tests else (patch, "")
