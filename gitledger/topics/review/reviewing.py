"""Runs one review from start to finish."""

from collections.abc import Collection
from functools import partial

from gitledger.git.sealed import SealedGit
from gitledger.topics.questions import COMMITS_OF_A_SMALL_HISTORY, Questions
from gitledger.topics.review.change import ChangeFinder, ProposedChange
from gitledger.topics.review.gaps import Gaps
from gitledger.topics.review.history import read_history
from gitledger.topics.review.reading import read_change
from gitledger.topics.review.records import Review
from gitledger.topics.review.settings import settings_of_base


def review(ledger: Questions, target: str | None, *, is_staged: bool) -> Review:
    """Review a change in an open ledger."""
    ledger.has_lines(COMMITS_OF_A_SMALL_HISTORY)  # This comes first, as it may open the ledger anew.
    gaps = Gaps()
    with ledger.sealed_git() as git:
        change = find_change(ledger, git, gaps, target, is_staged=is_staged)
        with ledger.under_settings(partial(settings_of_base, ledger.repository, git, change.base, gaps)) as of_base:
            return _review(of_base, git, change, gaps)


def find_change(
    ledger: Questions, git: SealedGit, gaps: Gaps, target: str | None, *, is_staged: bool
) -> ProposedChange:
    """Return the change that `target` names: a range `A..B`, the work since a base, or else the current work."""

    def has_a_release(hashes: Collection[str]) -> bool:
        return bool(hashes and ledger.database.value("review.has_a_release", hashes=list(hashes)))

    return ChangeFinder(ledger.repository, git, gaps, has_a_release).find(target, is_staged=is_staged)


def _review(ledger: Questions, git: SealedGit, change: ProposedChange, gaps: Gaps) -> Review:
    """Review a change. Another thread queries the ledger while this one reads and judges patches."""
    database = ledger.database
    with database.in_background(partial(read_history, ledger, git, change, gaps)) as reading:
        from gitledger.topics.review import advice, candidates, companions, undone  # Slow to import.

        patches, binary_files = read_change(git, change.entries, gaps)
    history = reading.result()
    roles = dict[str, str](database.rows("review.roles", touched=history.touched))
    earlier_files = candidates.find_earlier_files(database, history, git, patches)
    with database.in_background(partial(advice.advise, ledger, history, git, change, patches, gaps)) as advised:
        read = undone.ReadChange(change.entries, patches, binary_files, roles)
        extents = undone.judge_earlier_files(git, earlier_files, read, gaps)
    found, others = undone.describe(database, history, extents), advised.result()
    others = others._replace(tests=companions.with_tests_of(found, others.tests))
    return Review(change.scope, change.base, found, **others._asdict(), remarks=gaps.remarks())
