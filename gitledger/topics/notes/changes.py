"""The commits of a range, gathered into changes: a pull request each, or a commit that has none."""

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
    """Whether it comes with docs, tests or a public name, or the project is not one where features do."""
    issues: list[str]
    tasks: list[dict[str, str]]
    authors: list[str]
    reverts: list[str]
    first_copy: str
    raised_minimum: str | None = None
    is_about_others: bool = False
    """Whether its changesets name only other packages, or it changes only the tests and docs of this one."""

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def is_written(self) -> bool:
        """Whether it is a change of its own. A merge is only if it mends something."""
        return not self.is_merge or self.category == "fix"


@frozen(eq=False)
class Contribution:
    """A pull request or a lone commit: its written commits, oldest first, and the commit whose title it goes by."""

    pull_request: str | None
    titled: NotedCommit
    commits: list[NotedCommit]
    is_security: bool

    @property
    def has_code(self) -> bool:
        return any(commit.touches_source and commit.category != "release" for commit in self.commits)

    @property
    def is_a_release(self) -> bool:
        return all(commit.category == "release" for commit in self.commits)

    @property
    def writes_for_others(self) -> bool:
        """Whether it is a release or only changes docs. What it writes in a changelog is then about other changes."""
        return all(
            each.category == "release" or (each.category == "docs" and not each.edits_code) for each in self.commits
        )


def gather_changes(commits: Sequence[NotedCommit], own: Container[str]) -> list[Contribution]:
    """Group a package's own commits. Copies are left out, and so is what is reverted, with its revert.

    The commits come oldest first. Those of other packages only show which merge brought in what.
    """
    merged_by = _nearest_merges(commits)
    commits = [commit for commit in commits if commit.hash in own or commit.is_merge]
    written = {commit for commit in commits if commit.hash in own and commit.is_written}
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
        if commit.pull_requests:  # A batch of several does not say which branch is whose.
            requests[commit.hash] = commit.pull_requests[0] if len(commit.pull_requests) == 1 else None
        else:
            requests[commit.hash] = requests.get(merge)
        members[forks.get(commit.hash) or requests[commit.hash] or commit.hash].append(commit)
    firsts = {each.first_copy: each for each in reversed(commits) if each in written and each.hash not in undone}
    changes = []
    for group in reversed(members.values()):
        parts = [commit for commit in reversed(group) if commit in written]
        kept = [commit for commit in parts if firsts.get(commit.first_copy) is commit]
        if kept and (any(commit.code_lines for commit in kept) or not any(commit.code_lines for commit in parts)):
            named = [commit for commit in group if commit.pull_requests and not _STOCK_TITLE.match(commit.title)]
            titled = next((commit for commit in named if commit.is_merge), None) or main_commit(named or kept)
            is_security = any(commit.is_security for commit in group)
            changes.append(Contribution(requests[group[0].hash], titled, kept, is_security))
    return changes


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
            # The oldest merge's branches end up on top, so it claims what later ones bring in again.
            branches += [(parent, commit) for parent in reversed(parents[1:])]
            commit = parents[0] if parents else ""
    return merged_by
