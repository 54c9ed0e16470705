"""Finding the fixes and reverts that a change takes back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.files.line_prints import print_lines
from gitledger.topics.review.patches import Patch, read_patches
from gitledger.topics.review.records import Undone
from gitledger.topics.review.undoing import Undoer, telling_edits, weight

_ESSENTIAL_SHARE = 0.3
_MOST_BYTES_OF_PATCHES = 1 << 22


class _Part(NamedTuple):
    """A file of an earlier commit's implementation."""

    hash: str
    path: str
    old_blob: str | None
    blob: str | None
    homes: list[str]
    """The files of the change that may have its code now."""
    is_put_back: bool
    """Whether the change turns this very content into the one before."""


class _Finding(NamedTuple):
    share: float
    path: str
    line: int | None


def find_undone(database: Database, git: SealedGit, patches: Mapping[str, Patch]) -> tuple[list[Undone], list[str]]:
    """Return the commits that the change takes back, wholly or in an essential part, and those that cannot be read."""
    prints = {path: print_lines(patch.text) for path, patch in patches.items()}
    rows = [{"path": path, "written": written, "removed": removed} for path, (written, removed) in prints.items()]
    parts = list(map(_Part._make, database.rows("review/undone.candidates", prints=rows)))
    earlier = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in parts], _MOST_BYTES_OF_PATCHES)
    by_commit = defaultdict[str, list[tuple[_Part, Patch | None]]](list)
    for at, part in enumerate(parts):
        by_commit[part.hash].append((part, earlier.get(at)))
    undoer = Undoer(list(patches.values()))
    found = {commit: finding for commit, own in by_commit.items() for finding in _judge(undoer, patches, own)}
    undone = [
        Undone(**row, path=(its := found[row["hash"]]).path, line=its.line, is_whole=its.share > 0.99)
        for row in (database.records("review/undone.describe", hashes=list(found)) if found else ())
    ]
    return undone, sorted({parts[at].hash for at, patch in earlier.items() if not patch and parts[at].homes} - {*found})


def _judge(undoer: Undoer, patches: Mapping[str, Patch], parts: list[tuple[_Part, Patch | None]]) -> Iterator[_Finding]:
    """Yield how much of one commit is undone and where, if that is enough to speak of."""
    by_path = {part.path: part for part, _ in parts}
    edits, findings = telling_edits([patch for _, patch in parts if patch]), []
    for patch, edit in edits:
        part = by_path[patch.path]
        homes = (patches[home] for home in part.homes if home in patches)
        if own := next((own for home in homes for own in undoer.places(edit, home)), None):
            findings.append(_Finding(weight(edit), own.path, own.line))
        elif part.is_put_back:
            findings.append(_Finding(weight(edit), part.homes[0], None))
    total = sum(weight(edit) for _, edit in edits)
    if not edits:  # It changed only binary files, say.
        findings, total = [_Finding(1, part.homes[0], None) for part, _ in parts if part.is_put_back], len(parts)
    if (share := sum(each.share for each in findings) / total) >= _ESSENTIAL_SHARE:
        yield max(findings, key=lambda each: each.share)._replace(share=share)
