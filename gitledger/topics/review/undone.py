"""Finding the fixes and reverts that a change takes back.

The ledger names every fix that may be undone. Each of those is then either read and judged, or goes to the gaps.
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

_Read = dict[str, dict[EarlierFile, ParsedPatch | None]]
"""Some files of each of some commits, with their patches if those could be read."""


class ReadChange(NamedTuple):
    """A change with what could be read of it."""

    entries: Sequence[TreeDifference]
    patches: Mapping[str, ParsedPatch]
    binary_files: set[str]
    roles: Mapping[str, str]


def judge_parts(git: SealedGit, parts: Sequence[EarlierFile], change: ReadChange, gaps: Gaps) -> dict[str, Extent]:
    """Return the commits that the change takes back in an essential part, or of which it loses a check."""
    earlier = _read(git, [part for part in parts if part.homes])
    extents = _weigh(git, parts, _find(git, earlier, change))
    for part, patch in (each for commit, own in earlier.items() if commit not in extents for each in own.items()):
        if (home := part.homes[0]) in change.binary_files:
            gaps.add(Gap.BINARY, home)
        elif not patch or _only_line_ends_could_tell(patch, change.patches.get(home)):
            gaps.add(Gap.UNREAD_FIXES, part.hash[:7])
    return extents


def describe(database: Database, history: BaseHistory, extents: Mapping[str, Extent]) -> list[Undone]:
    """Add what the ledger knows of each commit. Security fixes come first."""
    if not extents:
        return []
    rows = database.records(
        "review/undone.describe", hashes=list(extents), sure=SURE, past_changes=history.past_changes
    )
    return [Undone(**row, **extents[row["hash"]]._asdict()) for row in rows]


def _find(git: SealedGit, earlier: _Read, change: ReadChange) -> dict[str, Finding]:
    old_blobs, findings = {each.path: each.old_blob for each in change.entries}, {}
    with BlobReader(git) as blobs:

        def read_old(path: str) -> bytes:
            return ((blob := old_blobs[path]) and blobs.read(blob, sys.maxsize)) or b""

        @cache
        def judge_for(roles: frozenset[str]) -> Judge:
            """Code lives on only in files of its own role. A changelog or a test that quotes it is no new home."""
            patches = [patch for path, patch in change.patches.items() if change.roles[path] in roles]
            return Judge(BaseFiles(patches, read_old))

        for commit, own in earlier.items():
            if finding := judge_for(frozenset(change.roles[part.homes[0]] for part in own)).finding(own):
                findings[commit] = finding
    return findings


def _only_line_ends_could_tell(earlier: ParsedPatch, own: ParsedPatch | None) -> bool:
    return bool(own and own.changes_line_ends and earlier.changes_line_ends and not effects_of([earlier]))


def _weigh(git: SealedGit, parts: Sequence[EarlierFile], findings: Mapping[str, Finding]) -> dict[str, Extent]:
    """A commit's other files only tell how much of it is undone, so they are not read until anything is."""
    others = _read(git, [part for part in parts if not part.homes and part.hash in findings])
    counts = Counter(part.hash for part in parts)
    return {
        commit: extent
        for commit, finding in findings.items()
        if (extent := finding.extent(list(filter(None, others.get(commit, {}).values())), counts[commit]))
    }


def _read(git: SealedGit, parts: Sequence[EarlierFile]) -> _Read:
    grouped: _Read = defaultdict(dict)
    patches = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in parts])
    for part, patch in zip(parts, patches, strict=True):
        grouped[part.hash][part] = patch if isinstance(patch, ParsedPatch) else None
    return dict(grouped)
