"""Stores the sign of each run of cherry-picks, which may be the parts of a commit that was squashed elsewhere."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.fixes.copy_signs import as_number, sign_of_parts

_SQL = "fixes/derived/picked_runs"


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Follow each new cherry-pick back through those before it."""
    if change and change.departed:
        database.run(f"{_SQL}.forget", hashes=change.departed)
    if picks := database.column(f"{_SQL}.picks", hashes=change and change.arrived):
        runs = database.rows(f"{_SQL}.runs", hashes=picks)
        rows = [(commit, as_number(sign_of_parts(subjects))) for commit, subjects in runs]
        database.append("derived.run_signs", ["hash", "sign"], rows)
