"""Stores which changes belong to the same file. `files/identity.py` has the algorithm and an example."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.files.identity import PathChange, identify_files


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Work out the identity of files again, for the paths that the update can affect."""
    paths = _affected_paths(database, change) if change else None
    if paths == []:
        return
    events = [PathChange(*row) for row in database.stream("files/derived/file_identity.events", paths=paths).rows]
    found = identify_files(events, database.column("files/derived/file_identity.head_paths", paths=paths))
    stays = [(*stay, last_rank, *file) for stay, last_rank, file in found.stays]
    late_edits = [(event.hash, event.path, *file) for event, file in found.late_edits]
    database.run("files/derived/file_identity.clear_stays", paths=paths)
    database.run("files/derived/file_identity.clear_late_edits", paths=paths)
    database.append("derived.file_stays", ["path", "first_rank", "last_rank", "file_key", "current_path"], stays)
    database.append("derived.late_edits", ["hash", "path", "file_key", "current_path"], late_edits)


def _affected_paths(database: Database, change: HistoryChange) -> list[str]:
    """Return the paths at which the update may change a file's identity, and all paths that renames connect to them."""
    unsettled = list(change.added_or_deleted_paths)
    if change.moved:
        unsettled += database.column("files/derived/file_identity.unsettled_paths", hashes=change.moved)
    return database.column("files/derived/file_identity.related_paths", paths=unsettled) if unsettled else []
