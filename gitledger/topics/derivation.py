"""Keeping up the derived tables.

A derivation's upkeep is the function `keep_up_NAME(database, change)` in its topic's `upkeep.py`. The change is None if
the tables are empty and must be filled from scratch. One that needs the repository also gets git and the settings.
"""

from importlib import import_module
from itertools import groupby

from attrs import frozen

from gitledger import sqlfiles
from gitledger.catalog import Derivation
from gitledger.store.database import Database

FEW_COMMITS = 100
_BATCH_SIZE = 100_000


@frozen
class Change:
    """What an update did to the history."""

    arrived: list[str]
    """The commits that have become reachable."""
    departed: list[str]
    """The commits that are no longer reachable."""
    moved: list[str]
    """The commits that joined or left HEAD's history, or landed on it in another way."""
    head_paths: list[str]
    """The paths at which HEAD's files differ."""
    added_or_deleted_paths: list[str]
    """Those of them that only one of the two HEADs has."""


def keep_up(derivation: Derivation, database: Database, change: Change | None, *git_and_config: object) -> None:
    """Bring a derivation's tables in line with the history."""
    if derivation.is_per_commit:
        forget_departed(derivation.sql, database, change)
        add_rows(derivation, database, change.arrived if change else None)
        return
    upkeep = getattr(import_module(f"gitledger.topics.{derivation.topic}.upkeep"), f"keep_up_{derivation.name}")
    upkeep(database, change, *(git_and_config if derivation.needs_repository else ()))


def add_rows(derivation: Derivation, database: Database, commits: list[str] | None) -> None:
    """Run a derivation's statement `add` for some commits, or for all."""
    for hashes in _batches(database, commits):
        database.run(f"{derivation.sql}.add", hashes=hashes)


def _batches(database: Database, commits: list[str] | None) -> list[list[str]]:
    """Split the commits that need rows, because DuckDB cannot spill the lists and texts that the rules gather."""
    if commits is not None and len(commits) <= FEW_COMMITS:
        return [commits] if commits else []
    rows = database.stream("history/derived/history.batches", hashes=commits, size=_BATCH_SIZE).rows
    return [[commit for _, commit in batch] for _, batch in groupby(rows, key=lambda row: row[0])]


def forget_departed(file: str, database: Database, change: Change | None) -> None:
    """Delete the commits that are no longer reachable from the tables that a file of SQL defines."""
    if change and change.departed:
        for table in sqlfiles.created_tables(sqlfiles.read(file)):
            database.run_template("store/facts.forget_rows", {"table": table}, hashes=change.departed)
