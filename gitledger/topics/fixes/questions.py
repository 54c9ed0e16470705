"""Listing the bug fixes."""

import logging
from collections.abc import Iterator, Sequence
from datetime import datetime

from attrs import Factory, evolve, field, frozen

from gitledger.errors import NotARepositoryError
from gitledger.topics.questions import Questions, require_limit
from gitledger.topics.source import question
from gitledger.topics.window import ALL_HISTORY, Window

_log = logging.getLogger(__name__)


@frozen
class FixCandidate:
    """A row of `fixes`, or with `everything`, any commit that may mend a bug."""

    hash: str
    parent_hash: str | None
    date: datetime | None
    subject: str
    author: str | None
    author_email: str | None
    files: list[str] | None
    test_files: list[str] | None
    doc_files: list[str] | None
    hunk_count: int | None
    additions: int | None
    deletions: int | None
    adds_test: bool | None
    reason: str
    confidence: float
    duplicate_of: str | None
    on_head: bool
    fix_key: str | None = field(default=None, kw_only=True)
    is_security: bool = field(default=False, kw_only=True)
    advisories: list[str] = field(factory=list, kw_only=True)
    is_fix: bool = field(default=True, kw_only=True)
    fix_chance: float = field(default=Factory(lambda fix: fix.confidence, takes_self=True), kw_only=True)
    reverts: str | None = field(default=None, kw_only=True)
    """The commit that a revert takes back, which had the bug."""


@frozen
class MissingFix(FixCandidate):
    """A fix that a branch lacks."""

    applies: bool | None = field(default=None, kw_only=True)
    """Whether the code that it mends is on that branch. None if git cannot tell."""


@frozen
class PatchedFix(FixCandidate):
    """A fix with two patches that each apply to its parent. Both are None if git cannot tell its changes."""

    patch: str | None
    test_patch: str | None
    # These two are declared again so that they come after the patches in the order of the output's columns.
    is_security: bool = field(default=False, kw_only=True)
    advisories: list[str] = field(factory=list, kw_only=True)
    reverts_cleanly: bool | None = field(default=None, kw_only=True)
    """Whether `patch` applies in reverse to HEAD. None if git lacks an object that would tell."""
    applies: bool | None = field(default=None, kw_only=True)
    """The same as `MissingFix.applies`, or None if no branch was asked about."""


def applying_first(fix: FixCandidate) -> int:
    """A sort key: first the fixes that apply, then those for which that is unknown, and then the rest."""
    return {True: 0, None: 1, False: 2}[fix.applies if isinstance(fix, MissingFix) else None]


@frozen
class FixFilters:
    """Filters on the fixes of a workspace. Each means the same as the argument of `Ledger.fixes` with its name."""

    paths: Sequence[str] = ()
    """Alternative spellings of one file, folder or glob, from the root. Each repository uses the first that it has."""
    confidence: float = 0
    head_only: bool = False
    missing_from: str | None = None
    limit: int | None = field(default=None, validator=lambda _filters, _field, limit: require_limit(limit))
    security: bool = False
    everything: bool = False


class FixQuestions(Questions):
    """The questions about fixes."""

    @question
    def fixes(
        self,
        window: Window = ALL_HISTORY,
        *,
        path: str | None = None,
        confidence: float = 0,
        head_only: bool = False,
        missing_from: str | None = None,
        limit: int | None = None,
        security: bool = False,
        everything: bool = False,
    ) -> list[FixCandidate]:
        """Return the bug-fix candidates, newest first. `path` is a file, folder or glob.

        With `missing_from`, each is a `MissingFix`, and those that apply come first. Those that the setting
        `backports.skipped` keeps from that branch are left out, and a warning counts them.

        `everything` adds the less likely fixes, each small change to code with a test, and each revert.
        """
        require_limit(limit)
        within = self._in_window(window)
        if not (place := self.find_path(path) if path else (None, False)):
            _log.warning("history has no path %r", self.paths_for(path or "")[-1])
            return []
        ref = self.commit_of(missing_from) if missing_from else None
        wanted = {"confidence": confidence, "head_only": head_only, "security": security, "missing_from": ref}
        rows = self.database.records(
            "fixes.candidates",
            path=place[0],
            is_glob=place[1],
            limit=None if ref else limit,
            everything=everything,
            **wanted,
            **within,
        )
        if ref and missing_from:
            missing = self._without_skipped(missing_from, self._backports(ref, [MissingFix(**row) for row in rows]))
            return sorted(missing, key=applying_first)[:limit]
        return [FixCandidate(**row) for row in rows]

    def _without_skipped(self, branch: str, missing: Sequence[FixCandidate]) -> list[FixCandidate]:
        skipped = set(self.database.column("fixes.skipped", branch=branch))
        if count := len({fix.fix_key for fix in missing if fix.hash in skipped}):
            _log.warning("%d skipped: backports.skipped keeps them from %s", count, branch)
        return [fix for fix in missing if fix.hash not in skipped]

    def _backports(self, ref: str, missing: list[MissingFix]) -> Sequence[FixCandidate]:
        """Set `applies` on each fix, and drop the fixes whose edits the ref already has."""
        from gitledger.topics.fixes.backports import judge_backports  # Slow to import.

        paths = list({path for fix in missing for path in fix.files or ()})
        other_paths = dict[str, list[str]](self.database.rows("fixes.other_paths", paths=paths))
        try:
            missing = list(judge_backports(self.repository, ref, missing, other_paths))
        except NotARepositoryError:
            _log.warning("without the repository, it is unknown which of these fixes apply")
        never_affected = set(self.database.column("fixes.with_cause_absent_from_ref", ref=ref))
        return [evolve(fix, applies=False) if fix.hash in never_affected else fix for fix in missing]

    def patches(self, found: Sequence[FixCandidate]) -> Iterator[PatchedFix]:
        """Yield these fixes with their patches, which git makes one at a time."""
        from gitledger.topics.fixes.patches import read_patches  # Slow to import.

        with self.opened() as ledger:
            files = ledger.database.rows("fixes.patched_files", hashes=[fix.hash for fix in found])
        yield from read_patches(self.repository, self.trunk, found, files)

    @question
    def scanned_commits(self, window: Window, *, head_only: bool) -> list[tuple[str, str]]:
        """Return the full and the short hash of each commit among which fixes are sought, newest first."""
        return self.database.rows("fixes.scanned", head_only=head_only, **self._in_window(window))

    @question
    def idle_corrections(self) -> list[str]:
        """Describe each hash in the settings that matches no commit or several, and each cause newer than its fix."""
        faults = []
        for setting, prefix, match_count in self.database.rows("fixes.unmatched_hashes"):
            fault = f"matches {match_count} commits; give more digits" if match_count else "matches no commit"
            faults.append(f"{setting}: {prefix} {fault}")
        for fix, cause in self.database.rows("fixes.causes_that_come_later"):
            faults.append(f"fixes.causes: {cause} is no older than {fix}; write the fix first, and then its cause")
        return faults
