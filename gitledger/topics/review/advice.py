"""All that a review says besides what is undone. It is about the change's files, and never sets the verdict."""

from typing import NamedTuple

from gitledger.git.sealed import SealedGit
from gitledger.topics.questions import Questions
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.company import choose_companions, find_candidates, find_tests
from gitledger.topics.review.gaps import Gap, Gaps
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.records import ChangedFile, Companion, FixedFunction, Reviewer, TestToRun, TiedEntity
from gitledger.topics.review.reviewers import find_reviewers


class Advice(NamedTuple):
    """These are fields of `Review`."""

    companions: list[Companion]
    tests: list[TestToRun]
    files: list[ChangedFile]
    functions: list[FixedFunction]
    reviewers: list[Reviewer]
    entities: list[TiedEntity]


def advise(
    ledger: Questions, git: SealedGit, change: ProposedChange, patches: dict[str, ParsedPatch], gaps: Gaps
) -> Advice:
    """Ask a ledger in which the change's history is held."""
    database = ledger.database
    database.run("review/company.pair")
    base = None if Gap.TREES in gaps else change.base
    # Lines are counted in the base, which the ledger must have, and in which no merge has moved them.
    has_lines = ledger.has_lines() and not change.merged and Gap.UNINDEXED not in gaps
    return Advice(
        companions=choose_companions(find_candidates(database, git, base, patches) if base else [], patches),
        tests=find_tests(database, git, base),
        files=[ChangedFile(**row) for row in database.records("review.files")],
        functions=_functions(ledger, git, change, patches),
        reviewers=find_reviewers(database, change, patches, has_lines=has_lines),
        entities=[] if Gap.TREES in gaps else _entities(ledger, git, change),
    )


def _functions(
    ledger: Questions, git: SealedGit, change: ProposedChange, patches: dict[str, ParsedPatch]
) -> list[FixedFunction]:
    if not ledger.has_layer("functions"):
        return []
    from gitledger.topics.review.functions import find_fixed_functions  # It needs an extra.

    return find_fixed_functions(ledger.database, git, change, patches)


def _entities(ledger: Questions, git: SealedGit, change: ProposedChange) -> list[TiedEntity]:
    if not ledger.database.value("review.may_concern_entities"):
        return []
    from gitledger.topics.review.plans import find_entities  # Slow to import.

    return find_entities(ledger.database, git, change, ledger.config.entities)
