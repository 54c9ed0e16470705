"""Applies the mailmap to each name and address that commits have."""

from gitledger.config import Config
from gitledger.git.lookups import map_people
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange


def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, _config: Config) -> None:
    """Apply the mailmap to the authors, co-authors and committers that have no row yet."""
    people = database.rows("people/derived/people.unknown", hashes=change and change.arrived)
    rows = [(*written, *mapped) for written, mapped in zip(people, map_people(git, people), strict=True)]
    database.append("derived.people", ["written_name", "written_email", "name", "email"], rows)
