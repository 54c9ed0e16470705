"""Which branch the work in hand is meant for, when nobody says: the nearest of those that live long."""

import re
from collections.abc import Callable, Collection, Sequence

from gitledger.git.branches import Branch, commits_beyond
from gitledger.git.sealed import SealedGit

_MAIN = ("HEAD", "main", "master")
_KEPT_UP = r"(?:stable|maint|maintenance|lts)"
_NUMBERS = r"\d+(?:[-._]\d+)*"
_MAINTENANCE = re.compile(
    rf"""{_KEPT_UP} (?:[-/_]v?{_NUMBERS})?
    | (?:(?:releases?|support|branch)[-/_])? (?: v?\d+[-._]\d+ | v\d+ )
    | (?:[a-z]+[-/_])? v?{_NUMBERS} (?: [-._]x | (?:[-._]x)?[-_]{_KEPT_UP} )""",
    re.VERBOSE | re.IGNORECASE,
)


def is_named_for_maintenance(name: str) -> bool:
    """Tell a branch for a line of releases by its name. One for a single release is still work to be merged.

    >>> [is_named_for_maintenance(name) for name in ("3-2-stable", "tokio-1.38.x", "3.13", "release/3.1.2", "to-2.1")]
    [True, True, True, False, False]
    """
    return bool(_MAINTENANCE.fullmatch(name))


def choose_base(
    git: SealedGit, branches: Sequence[Branch], tips: Sequence[str], has_a_release: Callable[[Collection[str]], bool]
) -> Branch | None:
    """Return the long-lived branch that leaves the fewest commits to review. Of equals, the main branch comes first.

    A topic's own copy on a remote is no base, or else pushing would end its review.
    """
    current = next((each for each in branches if each.is_checked_out), None)
    upstream = next((each for each in branches if current and each.ref == current.upstream), None)
    is_own_copy = bool(current and upstream and upstream.name == current.name and upstream.name not in _MAIN)
    candidates = _long_lived(branches, upstream and upstream.remote)
    if upstream and not is_own_copy and (upstream.remote or upstream.name not in _MAIN):
        candidates.append(upstream)
    if not candidates:
        return None
    best, own = candidates[0], commits_beyond(git, tips, candidates[0].hash)
    for each in candidates[1:]:
        # A branch can have some of these commits only if it is no older than they are.
        if (
            own
            and each.commit_time >= min(own.values())
            and len(rest := commits_beyond(git, tips, each.hash)) < len(own)
        ):
            best, own = each, rest
    # Whatever its name, a branch from which a release was made is maintained.
    if own and upstream and is_own_copy and has_a_release(own.keys() - commits_beyond(git, tips, upstream.hash).keys()):
        return upstream
    return best


def _long_lived(branches: Sequence[Branch], own_remote: str | None) -> list[Branch]:
    """Return the main branches and then those for maintenance. Local ones count only if no remote has a main one."""
    remotes = ("origin", "upstream", own_remote or "origin")
    for group in (
        [each for each in branches if each.remote in remotes],
        [each for each in branches if not each.remote],
    ):
        mains = sorted(
            (each for each in group if each.name in _MAIN),
            key=lambda each: (each.remote != "origin", _MAIN.index(each.name)),
        )
        if mains:
            return mains + [each for each in group if is_named_for_maintenance(each.name)]
    return [each for each in branches if each.remote in remotes and is_named_for_maintenance(each.name)]
