"""Finds the fixes and reverts that a change takes back.

The ledger names every fix that may be undone. Each is then either read and judged, or recorded as a gap.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gitledger.git.blobs import BlobReader
from gitledger.git.records import TreeDifference
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.candidates import EarlierFile
from gitledger.topics.review.findings import Extent, Finding, Judge
from gitledger.topics.review.gaps import Gap, Gaps
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.reading import read_patches
from gitledger.topics.review.records import SURE, Undone
from gitledger.topics.review.undoing import effects_of

_PatchesByCommit = dict[str, dict[EarlierFile, ParsedPatch | None]]
"""Files of earlier commits, by commit hash. Each has its patch, or None if that could not be read."""


class ReadChange(NamedTuple):
    """A change with the patches that could be read, its binary files, and the role of each path."""

    entries: Sequence[TreeDifference]
    patches: Mapping[str, ParsedPatch]
    binary_files: set[str]
    roles: Mapping[str, str]


def judge_earlier_files(
    git: SealedGit, files: Sequence[EarlierFile], change: ReadChange, gaps: Gaps
) -> dict[str, Extent]:
    """Return, by hash, the commits that the change takes back to an essential extent, or whose checks it loses."""
    earlier = _read(git, [file for file in files if file.changed_paths])
    extents = _weigh(git, files, _find(git, earlier, change))
    for file, patch in (each for commit, own in earlier.items() if commit not in extents for each in own.items()):
        if (changed_path := file.changed_paths[0]) in change.binary_files:
            gaps.add(Gap.BINARY, changed_path)
        elif not patch or _only_line_ends_could_tell(patch, change.patches.get(changed_path)):
            gaps.add(Gap.UNREAD_FIXES, file.hash[:7])
    return extents


def describe(database: Database, history: BaseHistory, extents: Mapping[str, Extent]) -> list[Undone]:
    """Add what the ledger knows of each commit. Security fixes come first."""
    if not extents:
        return []
    rows = database.records(
        "review/undone.describe", hashes=list(extents), sure=SURE, past_changes=history.past_changes
    )
    return [Undone(**row, **extents[row["hash"]]._asdict()) for row in rows]


def _find(git: SealedGit, earlier: _PatchesByCommit, change: ReadChange) -> dict[str, Finding]:
    """Return what the change does to each earlier commit, leaving out the commits that it does not affect."""
    old_blobs, findings = {each.path: each.old_blob for each in change.entries}, {}
    with BlobReader(git) as blobs:

        def read_old(path: str) -> bytes:
            return ((blob := old_blobs[path]) and blobs.read(blob, sys.maxsize)) or b""

        @cache
        def judge_for(roles: frozenset[str]) -> Judge:
            """Return a judge that sees only files of these roles. Code that a test or doc quotes has not moved."""
            patches = [patch for path, patch in change.patches.items() if change.roles[path] in roles]
            return Judge(BaseFiles(patches, read_old))

        for commit, own in earlier.items():
            if finding := judge_for(frozenset(change.roles[file.changed_paths[0]] for file in own)).finding(own):
                findings[commit] = finding
    return findings


def _only_line_ends_could_tell(earlier: ParsedPatch, own: ParsedPatch | None) -> bool:
    return bool(own and own.changes_line_ends and earlier.changes_line_ends and not effects_of([earlier]))


def _weigh(git: SealedGit, files: Sequence[EarlierFile], findings: Mapping[str, Finding]) -> dict[str, Extent]:
    """Work out how much of each affected commit is undone.

    Its other files matter only for that, so are read only now.
    """
    others = _read(git, [file for file in files if not file.changed_paths and file.hash in findings])
    counts = Counter(file.hash for file in files)
    return {
        commit: extent
        for commit, finding in findings.items()
        if (extent := finding.extent(list(filter(None, others.get(commit, {}).values())), counts[commit]))
    }


def _read(git: SealedGit, files: Sequence[EarlierFile]) -> _PatchesByCommit:
    grouped: _PatchesByCommit = defaultdict(dict)
    patches = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in files])
    for file, patch in zip(files, patches, strict=True):
        grouped[file.hash][file] = patch if isinstance(patch, ParsedPatch) else None
    return dict(grouped)
