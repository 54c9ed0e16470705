"""One review, top to bottom."""

from collections.abc import Collection
from functools import partial

from gitledger import catalog
from gitledger.errors import UnindexedCommitError
from gitledger.git.lookups import find_fork
from gitledger.git.sealed import SealedGit
from gitledger.topics.files.derived.paths import roles_of
from gitledger.topics.files.languages import is_code
from gitledger.topics.questions import COMMITS_OF_A_SMALL_HISTORY, Questions
from gitledger.topics.review.change import Change, ChangeFinder
from gitledger.topics.review.company import choose_companions, find_candidates, find_tests
from gitledger.topics.review.gaps import Gap, Gaps
from gitledger.topics.review.patches import Patch
from gitledger.topics.review.reading import read_patches
from gitledger.topics.review.records import ChangedFile, FixedFunction, Review, TiedEntity
from gitledger.topics.review.reviewers import find_reviewers
from gitledger.topics.review.settings import settings_of_base
from gitledger.topics.review.undone import find_undone


def review(ledger: Questions, target: str | None, *, is_staged: bool) -> Review:
    """Review a change in an open ledger."""
    ledger.has_lines(COMMITS_OF_A_SMALL_HISTORY)  # This comes first, as it may open the ledger anew.
    gaps = Gaps()
    with ledger.sealed_git() as git:
        change = find_change(ledger, git, gaps, target, is_staged=is_staged)
        with ledger.under_settings(partial(settings_of_base, ledger.repository, git, change.base, gaps)) as of_base:
            return _review(of_base, git, change, gaps)


def find_change(ledger: Questions, git: SealedGit, gaps: Gaps, target: str | None, *, is_staged: bool) -> Change:
    """Return the change that `A..B`, a base, or nothing stands for."""

    def has_a_release(hashes: Collection[str]) -> bool:
        return bool(hashes and ledger.database.value("review.has_a_release", hashes=list(hashes)))

    return ChangeFinder(ledger.repository, git, gaps, has_a_release).find(target, is_staged=is_staged)


def _review(ledger: Questions, git: SealedGit, change: Change, gaps: Gaps) -> Review:
    database = ledger.database
    files, read = read_change(ledger, git, change, gaps)
    patches = {path: patch for path, patch in read.items() if isinstance(patch, Patch)}
    undone = find_undone(database, git, change.entries, read, gaps)
    # Lines are counted in the base, which the ledger must have, and in which no merge has moved them.
    has_lines = ledger.has_lines() and not change.merged and Gap.UNINDEXED not in gaps
    has_trees = Gap.TREES not in gaps
    candidates = find_candidates(database, git, change.base, patches) if change.base and has_trees else []
    return Review(
        scope=change.scope,
        base=change.base,
        undone=undone,
        companions=choose_companions(candidates, patches),
        tests=find_tests(database, git, change.base if has_trees else None, undone),
        files=files,
        functions=_functions(ledger, git, change, patches),
        reviewers=find_reviewers(database, change, patches, has_lines=has_lines),
        entities=_entities(ledger, git, change) if has_trees else [],
        remarks=gaps.remarks(),
    )


def read_change(
    ledger: Questions, git: SealedGit, change: Change, gaps: Gaps
) -> tuple[list[ChangedFile], dict[str, Patch | Gap]]:
    """Set up the tables that the other steps read. Return the files, and for each its patch or why it has none."""
    database, entries = ledger.database, {each.path: each for each in change.entries if not each.is_submodule}
    _hold_history(ledger, git, change, gaps)
    names = ("path", "old_path", "change", "old_blob", "blob")
    columns = {name: [getattr(each, name) for each in change.entries] for name in names}
    paths = columns["path"]
    database.run("review.touch", **columns, role=roles_of(database, paths), is_code=list(map(is_code, paths)))
    database.run("review/company.pair")
    _note_unknown_history(ledger, gaps)
    files = [ChangedFile(**row) for row in database.records("review.files")]
    chosen = [entries[each.path] for each in files if each.path in entries]
    read = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in chosen])
    for each, patch in zip(chosen, read, strict=True):
        if isinstance(patch, Gap) and patch is not Gap.BINARY:  # A binary file is a gap only if it was ever fixed.
            gaps.add(patch, each.path)
    return files, {each.path: patch for each, patch in zip(chosen, read, strict=True)}


def _hold_history(ledger: Questions, git: SealedGit, change: Change, gaps: Gaps) -> None:
    ledger.database.run("review.hold", base=change.base and _last_indexed(ledger, git, change.base, gaps))
    for commit in change.merged:
        if indexed := _last_indexed(ledger, git, commit, gaps):
            ledger.database.run("review.hold_too", merged=indexed)
    ledger.database.run("review.trace")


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
