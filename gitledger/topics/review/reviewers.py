"""Suggests reviewers: the people who wrote the lines that a change touches, or else who worked on its files."""

from collections import Counter
from collections.abc import Mapping

from gitledger.store.database import Database
from gitledger.topics.lines.stored import true_origins
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.records import Reviewer


def find_reviewers(
    database: Database,
    history: BaseHistory,
    change: ProposedChange,
    patches: Mapping[str, ParsedPatch],
    *,
    has_lines: bool,
) -> list[Reviewer]:
    """Return the suggested reviewers. They are still active, and are neither bots nor authors of the change."""
    old_paths = {each.path: each.old_path for each in change.entries if each.old_blob and each.path in patches}
    origins = true_origins(database, change.base, list(old_paths.values())) if has_lines and change.base else None
    counts = Counter[int]()
    for path, old_path in old_paths.items():
        for edit in patches[path].edits_beyond_layout:
            # A pure insertion is credited to the authors of the line above and the line below.
            start, length = (edit.line - 1, len(edit.removed)) if edit.removed else (max(edit.line - 2, 0), 2)
            counts.update((origins or {}).get(old_path, [])[start : start + length])
    authors = [{"name": name, "email": email} for name, email in change.authors]
    active = database.keep("review/people.active", authors=authors, **history._asdict())
    lines = {"numbers": list(counts), "counts": list(counts.values()), "ancestors": history.ancestors}
    rows = database.records("review/people.reviewers_by_lines", active=active, **lines) if counts else []
    files = {"past_changes": history.past_changes, "touched": history.touched}
    return [Reviewer(**row) for row in rows or database.records("review/people.reviewers", active=active, **files)]
