"""Selects the rows that a review's queries start from: the base's history, and the change's files."""

from typing import NamedTuple

from gitledger import catalog
from gitledger.errors import UnindexedCommitError
from gitledger.git.lookups import find_merge_base
from gitledger.git.sealed import SealedGit
from gitledger.store.database import KeptRows
from gitledger.topics.files.derived.paths import roles_of
from gitledger.topics.files.languages import is_code
from gitledger.topics.questions import Questions
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.gaps import Gap, Gaps


class BaseHistory(NamedTuple):
    """What a review knows of the past: the history of the change's base, and of no later commit."""

    ancestors: KeptRows
    """The base and its ancestors. During a merge, the history that is being merged too."""
    past_changes: KeptRows
    """What those commits did to each file."""
    touched: KeptRows
    """The files of the change under review."""


def read_history(ledger: Questions, git: SealedGit, change: ProposedChange, gaps: Gaps) -> BaseHistory:
    """Select the history behind a change, and note in `gaps` what the ledger lacks of it."""
    database = ledger.database
    ancestors = database.keep("review.ancestors", base=change.base and _last_indexed(ledger, git, change.base, gaps))
    for commit in change.merged:
        if indexed := _last_indexed(ledger, git, commit, gaps):
            ancestors = database.keep("review.with_merged", ancestors=ancestors, merged=indexed)
    past_changes = database.keep("review.past_changes", ancestors=ancestors)
    names = ("path", "old_path", "change", "old_blob", "blob")
    columns = {name: [getattr(each, name) for each in change.entries] for name in names}
    columns |= {"role": roles_of(database, columns["path"]), "is_code": list(map(is_code, columns["path"]))}
    history = BaseHistory(
        ancestors, past_changes, database.keep("review.touched", past_changes=past_changes, **columns)
    )
    _note_unknown_history(ledger, history, gaps)
    return history


def _last_indexed(ledger: Questions, git: SealedGit, commit: str, gaps: Gaps) -> str | None:
    """Return the commit itself if it is indexed, and otherwise its merge base with the ledger's HEAD."""
    try:
        return ledger.commit_of(commit)
    except UnindexedCommitError:
        gaps.add(Gap.UNINDEXED, commit[:7])
        return find_merge_base(git, commit, ledger.commit_of("HEAD"))


def _note_unknown_history(ledger: Questions, history: BaseHistory, gaps: Gaps) -> None:
    [version] = (layer.version for layer in catalog.LAYERS if layer.name == "changes")
    [(is_outdated, unknown)] = ledger.database.rows(
        "review/undone.unknown_history", version=version, **history._asdict()
    )
    if is_outdated:
        gaps.add(Gap.OLD_LEDGER)
    if ledger.is_shallow():
        gaps.add(Gap.SHALLOW)
    for commit in unknown or ():
        gaps.add(Gap.UNKNOWN_COMMITS, commit)
