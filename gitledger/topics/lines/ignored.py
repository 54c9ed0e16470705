"""The revisions that blame passes over: those in HEAD's `.git-blame-ignore-revs`, and in `blame.ignoreRevsFile`."""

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
    """Empty the derivation's tables if other revisions are to be ignored than before, and tell whether that is so."""
    stored = database.rows("lines/derived/blame.ignored_revisions")
    # A hash that names no commit may be that of a tag which has come since.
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
    """Return each revision with its file, and None with each file that is not there."""
    with BlobReader(git) as blobs:
        found = database.column("lines/derived/blame.ignore_file", path=_USUAL_FILE)
        usual = decode_text(b"".join(blobs.read(blob, _MAX_FILE_BYTES) or b"" for blob in found))
    files = [(_USUAL_FILE, usual), *git.ignore_files.items()]
    # Many people have git name the usual file in all their repositories, whether these have one or not.
    absent = {(None, path) for path, text in files if text is None and path != _USUAL_FILE}
    return {(revision, path) for path, text in files for revision in _parse(text or "")} | absent


def _parse(text: str) -> set[str]:
    """Return what the lines name, in lower case and without comments."""
    return {line.partition("#")[0].strip().lower() for line in text.removeprefix("\ufeff").splitlines()} - {""}
