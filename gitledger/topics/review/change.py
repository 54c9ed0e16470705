"""Works out which change is to be reviewed: its base, its commits and its files."""

from collections.abc import Callable, Collection
from contextlib import suppress

from attrs import Factory, evolve, frozen

from gitledger.errors import GitError, QueryError
from gitledger.git import uncommitted
from gitledger.git.branches import list_branches
from gitledger.git.diffs import unsought_renames
from gitledger.git.lookups import Person, compare_trees_leniently, find_merge_base, list_commits, read_headers
from gitledger.git.merging import diff_from_automatic_merge, merging_commits
from gitledger.git.records import Header, TreeDifference
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.topics.review.bases import choose_base
from gitledger.topics.review.gaps import UNSHALLOW, Gap, Gaps
from gitledger.topics.window import split_range


@frozen
class ProposedChange:
    """A change, committed or not."""

    scope: str
    """What is reviewed, in words, such as "what is staged"."""
    base: str | None
    entries: list[TreeDifference]
    commits: list[Header]
    branch: str
    authors: list[Person]
    merged: list[str] = Factory(list)
    """The commits that are being merged in. Their edits count as part of each entry's old side."""


@frozen
class ChangeFinder:
    """Finds the change that the argument of `review` stands for: a range `A..B`, a base, or no argument."""

    repository: Repository
    git: SealedGit
    gaps: Gaps
    has_a_release: Callable[[Collection[str]], bool]
    """Tells whether any of the given commits is a release."""

    def find(self, target: str | None, *, is_staged: bool) -> ProposedChange:
        if target and is_staged:
            raise QueryError("what is staged is always compared with HEAD", "Give a base or --staged, not both.")
        change = self._range(target) if target and ".." in target else self._current_work(target, is_staged)
        if unsought_renames(change.entries):
            self.gaps.add(Gap.RENAMES)
        for each in change.entries:
            is_moved = each.is_submodule and each.old_blob and each.blob and each.old_blob != each.blob
            if is_moved and not uncommitted.is_fast_forward(self.repository, each):
                self.gaps.add(Gap.SUBMODULE, each.path)
        return change

    def _range(self, target: str) -> ProposedChange:
        # `A...B` is read as `A..B`, since both start at the merge base here.
        start, end = split_range(target.replace("...", "..", 1))
        tip = self._resolve(end)
        return self._committed(target, self._fork(start, self._resolve(start), [tip]), tip, end)

    def _current_work(self, target: str | None, is_staged: bool) -> ProposedChange:
        head = None
        with suppress(QueryError):
            head = self.repository.resolve("HEAD")
        if target and not head:
            raise QueryError(f"there is no commit yet that could fork from {target}", "Give no base.")
        if is_staged or not head:
            return self._uncommitted(head, head, "what is staged" if is_staged else "the work tree", is_staged)
        tips, base, scope = [head, *merging_commits(self.repository)], head, "the work tree"
        if target:
            base, scope = self._fork(target, self._resolve(target), tips), f"the work since the fork from {target}"
        elif branch := choose_base(self.git, list_branches(self.repository), head, self.has_a_release):
            base = self._fork(branch.short_name, branch.hash, tips)
            scope = f"the work since the fork from {branch.short_name}"
        else:
            self.gaps.add(Gap.NO_BASE)
        if not self.repository.work_tree:
            return self._committed(scope, base, head, "")
        return self._uncommitted(base, head, scope, is_staged=False)

    def _committed(self, scope: str, base: str, tip: str, branch: str) -> ProposedChange:
        commits = self._commits_between(base, tip)
        if (entries := compare_trees_leniently(self.git, base, tip)) is None:
            self.gaps.add(Gap.TREES)
        return ProposedChange(scope, base, entries or [], commits, branch, _authors(commits))

    def _uncommitted(self, base: str | None, head: str | None, scope: str, is_staged: bool) -> ProposedChange:
        if not self.repository.work_tree:
            raise QueryError(
                "a bare repository has nothing staged or uncommitted", "Give a range, such as main..topic."
            )
        try:
            found = uncommitted.read_uncommitted(self.repository, self.git, base, is_staged=is_staged)
        except GitError:
            if not head or base == head or compare_trees_leniently(self.git, None, base or head) is not None:
                raise
            self.gaps.add(Gap.TREES)
            return self._uncommitted(head, head, scope, is_staged)
        for gap, paths in ((Gap.CONFLICT, found.conflicts), (Gap.TOO_LARGE, found.too_large)):
            for path in paths:
                self.gaps.add(gap, path)
        commits = self._commits_between(base, head) if base and head else []
        authors = _authors(commits) + uncommitted.committing_person(self.repository)
        change = ProposedChange(
            scope, base, found.entries, commits, uncommitted.current_branch(self.repository), authors
        )
        for other in merging_commits(self.repository) if head else ():
            change = self._without_merged_edits(change, head or other, other, {*found.conflicts, *found.too_large})
        return change

    def _without_merged_edits(
        self, change: ProposedChange, head: str, other: str, left_out: set[str]
    ) -> ProposedChange:
        """Remove from a change the edits that come from merging `other`, unless the base already contains it."""
        assert change.base
        if find_merge_base(self.git, other, change.base) == other:
            return change
        fork = find_merge_base(self.git, other, head, change.base)
        if (entries := diff_from_automatic_merge(self.git, change.entries, change.base, fork, other)) is None:
            self.gaps.add(Gap.MERGED_TREES)
            return change
        return evolve(
            change, entries=[each for each in entries if each.path not in left_out], merged=[*change.merged, other]
        )

    def _resolve(self, revision: str) -> str:
        try:
            return self.repository.resolve(revision)
        except QueryError as error:
            if self.git.shallow:
                raise QueryError(f"{error.cause} in this shallow clone", UNSHALLOW) from error
            raise

    def _fork(self, name: str, start: str, tips: list[str]) -> str:
        if fork := find_merge_base(self.git, start, *tips):
            return fork
        if self.git.shallow:
            raise QueryError(f"this shallow clone lacks the history in which the change forks from {name}", UNSHALLOW)
        raise QueryError(f"the change has no history in common with {name}", "Name another base.")

    def _commits_between(self, base: str, tip: str) -> list[Header]:
        hashes = [each.hash for each in list_commits(self.git, [tip], [base])] if base != tip else []
        return read_headers(self.git, hashes)


def _authors(commits: list[Header]) -> list[Person]:
    return sorted({(each.author, each.author_email) for each in commits})
