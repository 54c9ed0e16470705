"""Bug fixes."""

from gitledger.questions.window import ResolvedWindow
from gitledger.records import FixCandidate
from gitledger.store.database import Database


def fix_candidates(
    database: Database, window: ResolvedWindow, *, path: str | None, confidence: float, head_only: bool
) -> list[FixCandidate]:
    """Return the fixes, newest first."""
    filters = {"path": path, "confidence": confidence, "head_only": head_only}
    return [FixCandidate(**row) for row in database.records("fixes.candidates", **filters, **window.parameters())]


def scanned_commits(database: Database, window: ResolvedWindow, *, head_only: bool) -> list[tuple[str, str]]:
    """Return the full and the short hash of each commit among which fixes are sought, newest first."""
    return database.rows("fixes.scanned", head_only=head_only, **window.parameters())
