"""The advisory parts of a review, such as forgotten files, tests and reviewers. They never affect the verdict."""

from typing import NamedTuple

from gitledger.git.sealed import SealedGit
from gitledger.topics.questions import Questions
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.companions import choose_companions, find_candidates, find_tests
from gitledger.topics.review.gaps import Gap, Gaps
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.records import ChangedFile, Companion, FixedFunction, Reviewer, TestToRun, TiedEntity
from gitledger.topics.review.reviewers import find_reviewers


class Advice(NamedTuple):
    """The fields of `Review` that only give advice."""

    companions: list[Companion]
    tests: list[TestToRun]
    files: list[ChangedFile]
    functions: list[FixedFunction]
    reviewers: list[Reviewer]
    entities: list[TiedEntity]


def advise(
    ledger: Questions,
    history: BaseHistory,
    git: SealedGit,
    change: ProposedChange,
    patches: dict[str, ParsedPatch],
    gaps: Gaps,
) -> Advice:
    """Return what the base's history says about the change's files."""
    database = ledger.database
    pairs = database.keep("review/companions.pairs", **history._asdict())
    base = None if Gap.TREES in gaps else change.base
    # Line numbers refer to the base. They can be looked up only if the ledger has indexed the base, and no merge in
    # progress has shifted them.
    has_lines = ledger.has_lines() and not change.merged and Gap.UNINDEXED not in gaps
    return Advice(
        companions=choose_companions(
            find_candidates(database, history, pairs, git, base, patches) if base else [], patches
        ),
        tests=find_tests(database, history, pairs, git, base),
        files=[ChangedFile(**row) for row in database.records("review.files", **history._asdict())],
        functions=_functions(ledger, history, git, change, patches),
        reviewers=find_reviewers(database, history, change, patches, has_lines=has_lines),
        entities=[] if Gap.TREES in gaps else _entities(ledger, history, git, change),
    )


def _functions(
    ledger: Questions, history: BaseHistory, git: SealedGit, change: ProposedChange, patches: dict[str, ParsedPatch]
) -> list[FixedFunction]:
    if not ledger.has_layer("functions"):
        return []
    from gitledger.topics.review.functions import find_fixed_functions  # It needs an optional dependency.

    return find_fixed_functions(ledger.database, history, git, change, patches)


def _entities(ledger: Questions, history: BaseHistory, git: SealedGit, change: ProposedChange) -> list[TiedEntity]:
    if not ledger.database.value("review.may_concern_entities", touched=history.touched):
        return []
    from gitledger.topics.review.plans import find_entities  # Slow to import.

    return find_entities(ledger.database, history, git, change, ledger.config.entities)
