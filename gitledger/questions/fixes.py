"""Bug fixes."""

import logging
from collections.abc import Sequence

from attrs import field, frozen, validators

from gitledger.questions.window import ResolvedWindow, Resolver, resolve_commit
from gitledger.records import FixCandidate
from gitledger.store.database import Database

_ANYWHERE = {"path": None, "is_glob": False}
_log = logging.getLogger(__name__)


@frozen
class FixFilters:
    """Which fixes are wanted, besides those of a window."""

    paths: Sequence[str] = ()
    """The readings of one file, folder or glob, each from the root. The first that history has counts."""
    confidence: float = 0
    head_only: bool = False
    missing_from: str | None = None
    limit: int | None = field(default=None, validator=validators.optional(validators.ge(0)))


def fix_candidates(
    database: Database, window: ResolvedWindow, filters: FixFilters, ask_git: Resolver
) -> list[FixCandidate]:
    """Return the fixes, newest first."""
    place = find_path(database, filters.paths)
    if filters.paths and place is None:
        _log.warning("history has no path %r", filters.paths[-1])
        return []
    present = set[str]()
    if filters.missing_from:
        present.update(
            database.column("fixes.keys_in", revision=resolve_commit(database, filters.missing_from, ask_git))
        )
    wanted = {"confidence": filters.confidence, "head_only": filters.head_only}
    rows = database.records("fixes.candidates", **wanted, **(place or _ANYWHERE), **window.parameters())
    return [FixCandidate(**row) for row in rows if row["fix_key"] not in present][: filters.limit]


def find_path(database: Database, paths: Sequence[str]) -> dict[str, str | bool] | None:
    """Return the first of the paths that history has, and whether it matches as a glob."""
    for is_glob in (False, True):
        for path in paths:
            if database.value("fixes.has_path", path=path, is_glob=is_glob):
                return {"path": path, "is_glob": is_glob}
    return None


def scanned_commits(database: Database, window: ResolvedWindow, *, head_only: bool) -> list[tuple[str, str]]:
    """Return the full and the short hash of each commit among which fixes are sought, newest first."""
    return database.rows("fixes.scanned", head_only=head_only, **window.parameters())
