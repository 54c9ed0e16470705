"""Telling whether a ledger belongs to a repository."""

from pathlib import Path

from gitledger.errors import IncompatibleLedgerError
from gitledger.git.repository import Repository
from gitledger.store.database import Database
from gitledger.store.position import Position


def require_same_repository(repository: Repository, path: Path, database: Database, recorded: Position) -> None:
    """Refuse the ledger of another repository. One may move, or be copied with its ledger inside."""
    if not recorded.git_dir or recorded.git_dir == repository.location:
        return
    has_moved = path.is_relative_to(repository.git_dir) or not Path(recorded.git_dir).exists()
    if not has_moved or (recorded.refs and not repository.present(database.column("position.landmarks"))):
        raise IncompatibleLedgerError(
            f"{path} is the ledger of another repository, {recorded.git_dir}",
            "Give --db a path of its own for this repository.",
        )
