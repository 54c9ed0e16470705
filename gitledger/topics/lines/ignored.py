"""The revisions that blame ignores: those in HEAD's `.git-blame-ignore-revs` and in `blame.ignoreRevsFile`."""

import re

from gitledger.git.blobs import BlobReader
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_text
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

_USUAL_FILE = ".git-blame-ignore-revs"
_MAX_FILE_BYTES = 1 << 24
_FULL_HASH = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def follow_ignore_files(database: Database, git: SealedGit, change: HistoryChange | None) -> bool:
    """Tell whether the revisions to ignore have changed. If so, empty the tables of `blame` and store the new list."""
    stored = database.rows("lines/derived/blame.ignored_revisions")
    # A hash that named no known commit is looked up again, because it may be that of a tag which has arrived since.
    if change and _USUAL_FILE not in change.head_paths and all(is_known for *_, is_known in stored):
        return False
    entries = _read_entries(database, git)
    hashes = sorted({revision for revision, _ in entries if _FULL_HASH.fullmatch(revision or "")}, key=str)
    commits = dict(zip(hashes, git.look_up([f"{each}^{{commit}}" for each in hashes]), strict=True))
    rows = {(revision, path, commits.get(revision) or revision) for revision, path in entries}
    if rows == {row[:3] for row in stored}:
        return False
    database.run("lines/derived/blame.tables")
    database.append("derived.ignored_revisions", ["revision", "path", "hash"], list(rows))
    return True


def _read_entries(database: Database, git: SealedGit) -> set[tuple[str | None, str]]:
    """Return a pair (revision, path) for each entry of the ignore files, and (None, path) for each missing file."""
    with BlobReader(git) as blobs:
        found = database.column("lines/derived/blame.ignore_file", path=_USUAL_FILE)
        usual = decode_text(b"".join(blobs.read(blob, _MAX_FILE_BYTES) or b"" for blob in found))
    files = [(_USUAL_FILE, usual), *git.ignore_files.items()]
    # Many people set `blame.ignoreRevsFile` to the usual name for all their repositories, so that file may be missing.
    absent = {(None, path) for path, text in files if text is None and path != _USUAL_FILE}
    return {(revision, path) for path, text in files for revision in _parse(text or "")} | absent


def _parse(text: str) -> set[str]:
    """Return the revisions that an ignore file lists, in lower case and without comments."""
    return {line.partition("#")[0].strip().lower() for line in text.removeprefix("\ufeff").splitlines()} - {""}
