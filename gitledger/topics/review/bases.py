"""Chooses the base of a review when the user names none: the nearest main or maintenance branch."""

import re
from collections.abc import Callable, Collection, Sequence

from gitledger.git.branches import Branch, commits_beyond
from gitledger.git.sealed import SealedGit

_MAIN = ("HEAD", "main", "master")
_MAINTAINED = r"(?:stable|maint|maintenance|lts)"
# The name of a release line, such as `1.x` or `3-2-stable`.
_LINE = rf"v?\d+(?:[-._]\d+)* (?: [-._]x | (?:[-._]x)?[-_]{_MAINTAINED} )"
_SURELY_LONG_LIVED = re.compile(
    rf"""{_MAINTAINED} (?:[-/_]v?\d[-._\dx]*)? | (?:(?:releases?|support|branch)[-/_])? (?: v?\d+\.\d+ | {_LINE} )""",
    re.VERBOSE | re.IGNORECASE,
)
# Names such as `fix/3.x` and `v2`, which a short-lived topic branch could have too.
_MAYBE_LONG_LIVED = re.compile(rf"develop | v\d+ | [a-z]+[-/_]{_LINE}", re.VERBOSE | re.IGNORECASE)


def choose_base(
    git: SealedGit, branches: Sequence[Branch], head: str, has_a_release: Callable[[Collection[str]], bool]
) -> Branch | None:
    """Return the long-lived branch that leaves the fewest commits to review. The main branch wins a tie.

    A topic branch must never be chosen, or pushing it would leave nothing to review. So a branch with the current
    branch's name counts only if that name is surely long-lived. The tracked branch is also chosen if it has a release
    among the commits to review.
    """
    current = next((each for each in branches if each.is_checked_out), None)
    upstream = next((each for each in branches if current and each.ref == current.upstream), None)
    own_name = current and current.name
    mains, others = _main_and_other_branches(branches, upstream)
    candidates = mains + [
        each
        for each in others
        if _SURELY_LONG_LIVED.fullmatch(each.name) or (_MAYBE_LONG_LIVED.fullmatch(each.name) and each.name != own_name)
    ]
    if not candidates:
        return None
    best, to_review = candidates[0], commits_beyond(git, head, candidates[0].hash)
    for each in candidates[1:]:
        # A branch that is older than all the commits to review cannot contain any, so git need not be asked.
        is_new_enough = to_review and each.commit_time >= min(to_review.values())
        if is_new_enough and len(rest := commits_beyond(git, head, each.hash)) < len(to_review):
            best, to_review = each, rest
    tracked = upstream or (current if current in others else None)
    if to_review and tracked and has_a_release(to_review.keys() - commits_beyond(git, head, tracked.hash).keys()):
        return tracked
    return best


def _main_and_other_branches(branches: Sequence[Branch], upstream: Branch | None) -> tuple[list[Branch], list[Branch]]:
    """Return the main branches, those of `origin` first, and all other branches.

    The remotes that count are `origin`, `upstream` and the one that the current branch tracks. Local branches count
    only if none of these remotes has a main branch.
    """
    remotes = ("origin", "upstream", (upstream and upstream.remote) or "origin")
    of_remotes = [each for each in branches if each.remote in remotes]
    has_a_main = any(each.name in _MAIN for each in of_remotes)
    group = of_remotes if has_a_main else of_remotes + [each for each in branches if not each.remote]
    mains = [each for each in group if each.name in _MAIN]
    mains.sort(key=lambda each: (each.remote != "origin", _MAIN.index(each.name)))
    return mains, [each for each in group if each.name not in _MAIN]
