"""One review, top to bottom."""

from gitledger.errors import UnindexedCommitError
from gitledger.git.lookups import find_fork
from gitledger.git.sealed import SealedGit
from gitledger.render.values import counted, some_of
from gitledger.topics.files.derived.paths import roles_of
from gitledger.topics.files.languages import is_code
from gitledger.topics.questions import COMMITS_OF_A_SMALL_HISTORY, Questions
from gitledger.topics.review.change import UNSHALLOW, Change, find_change
from gitledger.topics.review.company import choose_companions, find_candidates, find_tests
from gitledger.topics.review.patches import Patch, read_patches
from gitledger.topics.review.records import ChangedFile, FixedFunction, Review, TiedEntity
from gitledger.topics.review.reviewers import find_reviewers
from gitledger.topics.review.undone import find_undone

MOST_FILES_READ = 300
_MOST_BYTES_READ = 1 << 22


def review(ledger: Questions, target: str | None, *, is_staged: bool) -> Review:
    """Review a change in an open ledger."""
    has_lines = ledger.has_lines(COMMITS_OF_A_SMALL_HISTORY)  # This comes first, as it may open the ledger anew.
    database = ledger.database
    with ledger.sealed_git() as git:
        change = find_change(ledger.repository, git, target, is_staged=is_staged)
        files, patches, gaps = read_change(ledger, git, change)
        if ledger.trunk and _last_indexed(ledger, git, change.base) != change.base:
            has_lines = False
        undone, unread = find_undone(database, git, patches)
        if unread:
            commits = some_of([commit[:7] for commit in unread])
            gaps.append(f"Left out earlier fixes to these files whose patches are too long or missing: {commits}.")
        candidates = find_candidates(database, git, change.base, patches) if change.base else []
        return Review(
            scope=change.scope,
            base=change.base,
            undone=undone,
            companions=choose_companions(candidates, patches),
            tests=find_tests(database, git, change.base, undone),
            files=files,
            functions=_functions(ledger, git, change, patches),
            reviewers=find_reviewers(database, change, patches, has_lines=has_lines),
            entities=_entities(ledger, git, change),
            is_complete=not gaps,
            remarks=gaps,
        )


def read_change(
    ledger: Questions, git: SealedGit, change: Change
) -> tuple[list[ChangedFile], dict[str, Patch], list[str]]:
    """Set up the tables that the other steps read. Return the files, their patches, and what could not be read."""
    database, entries = ledger.database, {each.path: each for each in change.entries if not each.is_submodule}
    database.run("review.hold", base=(last_indexed := _last_indexed(ledger, git, change.base)))
    database.run("review.trace")
    names = ("path", "old_path", "change", "old_blob", "blob")
    columns = {name: [getattr(each, name) for each in change.entries] for name in names}
    paths = columns["path"]
    database.run("review.touch", **columns, role=roles_of(database, paths), is_code=list(map(is_code, paths)))
    database.run("review/company.pair")
    files = [ChangedFile(**row) for row in database.records("review.files")]
    chosen = [entries[each.path] for each in files if each.path in entries][:MOST_FILES_READ]
    read = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in chosen], _MOST_BYTES_READ)
    gaps = list(change.gaps)
    if last_indexed != change.base:
        gaps.append("Left out the fixes among the checkout's own commits, which no indexed ref reaches.")
    if ledger.is_shallow():
        gaps.append(f"This shallow clone lacks the history that a review stands on. {UNSHALLOW}")
    if len(entries) > len(chosen):
        gaps.append(
            f"Only the {MOST_FILES_READ} most fragile files were read. Left out: the lines of "
            f"{len(entries) - len(chosen):,} more, in which a fix may be undone too."
        )
    if unread := [chosen[at].path for at, patch in read.items() if not patch]:
        gaps.append(f"Left out the lines of {counted(len(unread), 'file')}, too long or missing: {some_of(unread)}.")
    return files, {patch.path: patch for patch in read.values() if patch}, gaps


def _last_indexed(ledger: Questions, git: SealedGit, base: str | None) -> str | None:
    """Return the base. A ledger that follows a trunk may lack a detached checkout, and then this is their fork."""
    try:
        return base and ledger.commit_of(base)
    except UnindexedCommitError:
        if not (base and ledger.trunk):
            raise
        return find_fork(git, base, ledger.commit_of("HEAD"))


def _functions(ledger: Questions, git: SealedGit, change: Change, patches: dict[str, Patch]) -> list[FixedFunction]:
    if not ledger.has_layer("functions"):
        return []
    from gitledger.topics.review.functions import find_fixed_functions  # It needs an extra.

    return find_fixed_functions(ledger.database, git, change, patches)


def _entities(ledger: Questions, git: SealedGit, change: Change) -> list[TiedEntity]:
    if not ledger.database.value("review.may_concern_entities"):
        return []
    from gitledger.topics.review.plans import find_entities  # Slow to import.

    return find_entities(ledger.database, git, change, ledger.config.entities)
