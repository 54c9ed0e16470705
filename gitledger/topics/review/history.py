"""Setting up the tables that a review's questions read: the base's history, and the change's files within it."""

from gitledger import catalog
from gitledger.errors import UnindexedCommitError
from gitledger.git.lookups import find_fork
from gitledger.git.sealed import SealedGit
from gitledger.topics.files.derived.paths import roles_of
from gitledger.topics.files.languages import is_code
from gitledger.topics.questions import Questions
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.gaps import Gap, Gaps


def hold_history(ledger: Questions, git: SealedGit, change: ProposedChange, gaps: Gaps) -> dict[str, str]:
    """Make the tables `held`, `past` and `touched`, and note what they lack. Return the role of each changed file."""
    database = ledger.database
    database.run("review.hold", base=change.base and _last_indexed(ledger, git, change.base, gaps))
    for commit in change.merged:
        if indexed := _last_indexed(ledger, git, commit, gaps):
            database.run("review.hold_too", merged=indexed)
    database.run("review.trace")
    names = ("path", "old_path", "change", "old_blob", "blob")
    columns = {name: [getattr(each, name) for each in change.entries] for name in names}
    paths, roles = columns["path"], roles_of(database, columns["path"])
    database.run("review.touch", **columns, role=roles, is_code=list(map(is_code, paths)))
    _note_unknown_history(ledger, gaps)
    return dict(zip(paths, roles, strict=True))


def _last_indexed(ledger: Questions, git: SealedGit, commit: str, gaps: Gaps) -> str | None:
    """Return a commit, or if no indexed ref reaches it, its fork from the ledger's HEAD."""
    try:
        return ledger.commit_of(commit)
    except UnindexedCommitError:
        gaps.add(Gap.UNINDEXED, commit[:7])
        return find_fork(git, commit, ledger.commit_of("HEAD"))


def _note_unknown_history(ledger: Questions, gaps: Gaps) -> None:
    [version] = (layer.version for layer in catalog.LAYERS if layer.name == "changes")
    [(is_outdated, unknown)] = ledger.database.rows("review/undone.unknown_history", version=version)
    if is_outdated:
        gaps.add(Gap.OLD_LEDGER)
    if ledger.is_shallow():
        gaps.add(Gap.SHALLOW)
    for commit in unknown or ():
        gaps.add(Gap.UNKNOWN_COMMITS, commit)
