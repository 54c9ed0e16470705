"""Groups the commits of a range into contributions: one for each pull request, and one for each other commit."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence

from attrs import frozen

_STOCK_TITLE = re.compile(r"Merged? (?:branch|pull request|remote|in |#)")


@frozen(eq=False)
class NotedCommit:
    """What the notes need to know of a commit."""

    hash: str
    parents: list[str]
    title: str
    body: str
    pull_requests: list[str]
    type: str | None
    category: str
    confidence: float
    is_breaking: bool
    is_security: bool
    advisories: list[str]
    is_routine: bool
    feature: str | None
    is_grouped_by_scope: bool
    code_lines: int
    touches_source: bool
    edits_code: bool
    """Whether it changes more of the source than comments, layout and tests."""
    may_show_to_users: bool
    """Whether it adds docs, tests or a public name. Always true in a project that has few tests to go by."""
    issues: list[str]
    tasks: list[dict[str, str]]
    authors: list[str]
    reverts: list[str]
    first_copy: str
    raised_minimum: str | None = None
    is_about_others: bool = False
    """Whether its changesets name only other packages, or it changes only this package's tests and docs."""

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def has_own_work(self) -> bool:
        """Whether the commit has work of its own. A merge has only if it is itself a fix."""
        return not self.is_merge or self.category == "fix"


@frozen(eq=False)
class Contribution:
    """A pull request, or a commit that belongs to none."""

    pull_request: str | None
    titled: NotedCommit
    """The commit that gives it its title."""
    commits: list[NotedCommit]
    """Its commits that have work of their own, oldest first."""
    is_security: bool

    @property
    def has_code(self) -> bool:
        return any(commit.touches_source and commit.category != "release" for commit in self.commits)

    @property
    def is_a_release(self) -> bool:
        return all(commit.category == "release" for commit in self.commits)

    @property
    def describes_others(self) -> bool:
        """Whether it is a release or only changes docs, so that its changelog entries describe other contributions."""
        return all(
            each.category == "release" or (each.category == "docs" and not each.edits_code) for each in self.commits
        )


def gather_contributions(commits: Sequence[NotedCommit], own: Container[str]) -> list[Contribution]:
    """Group the commits whose hashes are in `own` into contributions.

    The commits must come oldest first. Those that are not in `own` only serve to show which merge brought in what.
    Later copies of a commit are left out, and so are reverted commits and their reverts.
    """
    merged_by = _nearest_merges(commits)
    commits = [commit for commit in commits if commit.hash in own or commit.is_merge]
    written = {commit for commit in commits if commit.hash in own and commit.has_own_work}
    undone = _undone(commits)
    requests: dict[str, str | None] = {}
    forks: dict[str, str] = {}  # What is merged from an advisory's private fork has no pull request.
    members = defaultdict[str, list[NotedCommit]](list)
    for commit in reversed(commits):
        merge = merged_by.get(commit.hash, "")
        if commit.is_merge and commit.is_security:
            forks[commit.hash] = commit.hash
        elif merge in forks:
            forks[commit.hash] = forks[merge]
        if merge in undone:
            undone.add(commit.hash)
        if commit.pull_requests:  # A merge of several pull requests does not say which branch belongs to which.
            requests[commit.hash] = commit.pull_requests[0] if len(commit.pull_requests) == 1 else None
        else:
            requests[commit.hash] = requests.get(merge)
        members[forks.get(commit.hash) or requests[commit.hash] or commit.hash].append(commit)
    firsts = {each.first_copy: each for each in reversed(commits) if each in written and each.hash not in undone}
    contributions = []
    for group in reversed(members.values()):
        parts = [commit for commit in reversed(group) if commit in written]
        kept = [commit for commit in parts if firsts.get(commit.first_copy) is commit]
        if kept and (any(commit.code_lines for commit in kept) or not any(commit.code_lines for commit in parts)):
            named = [commit for commit in group if commit.pull_requests and not _STOCK_TITLE.match(commit.title)]
            titled = next((commit for commit in named if commit.is_merge), None) or main_commit(named or kept)
            is_security = any(commit.is_security for commit in group)
            contributions.append(Contribution(requests[group[0].hash], titled, kept, is_security))
    return contributions


def main_commit(commits: Sequence[NotedCommit]) -> NotedCommit:
    """Return the commit that changes the most code."""
    return max(commits, key=lambda commit: commit.code_lines)


def _undone(commits: Sequence[NotedCommit]) -> set[str]:
    """Return the reverts and what they undo. A revert that is itself reverted undoes nothing."""
    present, undone = {commit.hash for commit in commits}, set[str]()
    for commit in reversed(commits):
        if commit.hash not in undone and (targets := present.intersection(commit.reverts)):
            undone |= {commit.hash, *targets}
    return undone


def _nearest_merges(commits: Sequence[NotedCommit]) -> dict[str, str]:
    """Return the merge that brought in each commit that is not on the first-parent line of a tip."""
    unplaced = {commit.hash: commit.parents for commit in commits}
    merged_by: dict[str, str] = {}
    children_have = {parent for commit in commits for parent in commit.parents}
    branches = [(commit.hash, "") for commit in commits if commit.hash not in children_have]
    while branches:
        commit, merge = branches.pop()
        while (parents := unplaced.pop(commit, None)) is not None:
            merged_by[commit] = merge
            # The oldest merge's branches end up on top of the stack, so a commit that is merged twice goes to the first
            # merge.
            branches += [(parent, commit) for parent in reversed(parents[1:])]
            commit = parents[0] if parents else ""
    return merged_by
