"""Which branch the work in hand is meant for, when nobody says: the nearest of those that live long."""

import re
from collections.abc import Callable, Collection, Sequence

from gitledger.git.branches import Branch, commits_beyond
from gitledger.git.sealed import SealedGit

_MAIN = ("HEAD", "main", "master")
_KEPT_UP = r"(?:stable|maint|maintenance|lts)"
_LINE = rf"v?\d+(?:[-._]\d+)* (?: [-._]x | (?:[-._]x)?[-_]{_KEPT_UP} )"
_SURELY_LONG_LIVED = re.compile(
    rf"""{_KEPT_UP} (?:[-/_]v?\d[-._\dx]*)? | (?:(?:releases?|support|branch)[-/_])? (?: v?\d+\.\d+ | {_LINE} )""",
    re.VERBOSE | re.IGNORECASE,
)
# These could be a topic's names too, as are `fix/3.x` and `v2`.
_MAYBE_LONG_LIVED = re.compile(rf"develop | v\d+ | [a-z]+[-/_]{_LINE}", re.VERBOSE | re.IGNORECASE)


def choose_base(
    git: SealedGit, branches: Sequence[Branch], head: str, has_a_release: Callable[[Collection[str]], bool]
) -> Branch | None:
    """Return the long-lived branch that leaves the fewest commits to review. Of equals, the main branch comes first.

    A topic must never pass for one, or else pushing it would end its review. So the current branch, its copies and
    its upstream count only if their name leaves no doubt, or if a release was made from them.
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
    best, own = candidates[0], commits_beyond(git, head, candidates[0].hash)
    for each in candidates[1:]:
        # A branch can have some of these commits only if it is no older than they are.
        is_young = own and each.commit_time >= min(own.values())
        if is_young and len(rest := commits_beyond(git, head, each.hash)) < len(own):
            best, own = each, rest
    followed = upstream or (current if current in others else None)
    if own and followed and has_a_release(own.keys() - commits_beyond(git, head, followed.hash).keys()):
        return followed
    return best


def _main_and_other_branches(branches: Sequence[Branch], upstream: Branch | None) -> tuple[list[Branch], list[Branch]]:
    """Return those of the remotes that matter, `origin` first. Local ones count if no remote has a main branch."""
    remotes = ("origin", "upstream", (upstream and upstream.remote) or "origin")
    of_remotes = [each for each in branches if each.remote in remotes]
    has_a_main = any(each.name in _MAIN for each in of_remotes)
    group = of_remotes if has_a_main else of_remotes + [each for each in branches if not each.remote]
    mains = [each for each in group if each.name in _MAIN]
    mains.sort(key=lambda each: (each.remote != "origin", _MAIN.index(each.name)))
    return mains, [each for each in group if each.name not in _MAIN]
