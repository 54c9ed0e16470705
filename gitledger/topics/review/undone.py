"""Finding the fixes and reverts that a change takes back.

The ledger names every fix that may be undone. Each of those is then either read and judged, or goes to the gaps.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from gitledger.git.blobs import BlobReader
from gitledger.git.records import Entry
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.candidates import Part, find_parts
from gitledger.topics.review.findings import Extent, Finding, Judge
from gitledger.topics.review.gaps import Gap, Gaps
from gitledger.topics.review.patches import Patch
from gitledger.topics.review.reading import read_patches
from gitledger.topics.review.records import SURE, Undone
from gitledger.topics.review.undoing import effects_of

_Read = dict[str, dict[Part, Patch | None]]
"""Some files of each of some commits, with their patches if those could be read."""


def find_undone(
    database: Database, git: SealedGit, entries: Sequence[Entry], patches: Mapping[str, Patch | Gap], gaps: Gaps
) -> list[Undone]:
    """Return the commits that the change takes back in an essential part, or of which it loses a check."""
    readable = {path: patch for path, patch in patches.items() if isinstance(patch, Patch)}
    parts, old_blobs = find_parts(database, git, readable), {each.path: each.old_blob for each in entries}
    earlier, roles = (
        _read(git, [part for part in parts if part.homes]),
        dict[str, str](database.rows("review/undone.roles")),
    )
    with BlobReader(git) as blobs:

        def read_old(path: str) -> bytes:
            return ((blob := old_blobs[path]) and blobs.read(blob, sys.maxsize)) or b""

        @cache
        def judge_of(own_roles: frozenset[str]) -> Judge:
            """Code lives on only in files of its own role. A changelog or a test that quotes it is no new home."""
            return Judge(BaseFiles([patch for path, patch in readable.items() if roles[path] in own_roles], read_old))

        judged = (
            (commit, judge_of(frozenset(roles[part.homes[0]] for part in own)), own) for commit, own in earlier.items()
        )
        findings = {commit: finding for commit, judge, own in judged if (finding := judge.finding(own))}
    extents = _weigh(git, parts, findings)
    for part, patch in (each for commit, own in earlier.items() if commit not in extents for each in own.items()):
        if (own := patches.get(part.homes[0])) is Gap.BINARY:
            gaps.add(Gap.BINARY, part.homes[0])
        elif not patch or (
            isinstance(own, Patch) and patch.changes_line_ends and own.changes_line_ends and not effects_of([patch])
        ):
            gaps.add(Gap.UNREAD_FIXES, part.hash[:7])
    rows = database.records("review/undone.describe", hashes=list(extents), sure=SURE) if extents else ()
    return [Undone(**row, **extents[row["hash"]]._asdict()) for row in rows]


def _weigh(git: SealedGit, parts: Sequence[Part], findings: Mapping[str, Finding]) -> dict[str, Extent]:
    """A commit's other files only tell how much of it is undone, so they are not read until anything is."""
    others = _read(git, [part for part in parts if not part.homes and part.hash in findings])
    counts = Counter(part.hash for part in parts)
    return {
        commit: extent
        for commit, finding in findings.items()
        if (extent := finding.extent(list(filter(None, others.get(commit, {}).values())), counts[commit]))
    }


def _read(git: SealedGit, parts: Sequence[Part]) -> _Read:
    grouped: _Read = defaultdict(dict)
    patches = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in parts])
    for part, patch in zip(parts, patches, strict=True):
        grouped[part.hash][part] = patch if isinstance(patch, Patch) else None
    return dict(grouped)
