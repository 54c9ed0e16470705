"""Stores the signature of each run of cherry-picks, which may match a commit that squashed the same commits."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.fixes.copy_signatures import digest_of, signature_of_squash

_SQL = "fixes/derived/picked_runs"


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Add a signature for each run of consecutive cherry-picks that ends at a new commit."""
    if change and change.departed:
        database.run(f"{_SQL}.forget", hashes=change.departed)
    if picks := database.column(f"{_SQL}.picks", hashes=change and change.arrived):
        runs = database.rows(f"{_SQL}.runs", hashes=picks)
        rows = [(commit, digest_of(signature_of_squash(subjects))) for commit, subjects in runs]
        database.append("derived.run_signatures", ["hash", "signature"], rows)
