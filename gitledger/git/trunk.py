"""A trunk is a ref that stands for HEAD in a ledger, whatever is checked out."""

import re
from collections.abc import Collection

from gitledger.errors import TrunkError

_FULL_NAME_FORMATS = ("{}", "refs/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD", "refs/tags/{}")
_HEAD_AT_THE_START = re.compile(r"^(HEAD|@)(?=$|[~^]|@\{)")


def find_trunk(name: str, refs: Collection[str]) -> str:
    """Expand a short ref name to a full one. Unlike in git, a branch wins over a tag of the same name."""
    for full_name in _FULL_NAME_FORMATS:
        if full_name.format(name) in refs:
            return full_name.format(name)
    raise TrunkError(
        f"the repository has no ref {name} to follow as the trunk",
        "The ledger is as it was, and --no-update reads it so. Fetch or make that ref, choose another with "
        "`gitledger index --trunk REF`, or follow the checkout with `--trunk HEAD`.",
    )


def on_trunk(revision: str, trunk: str | None) -> str:
    """Return a revision with the trunk in the place of HEAD.

    >>> on_trunk("HEAD~3", "refs/heads/main")
    'refs/heads/main~3'
    """
    return _HEAD_AT_THE_START.sub(lambda _: trunk, revision) if trunk else revision
