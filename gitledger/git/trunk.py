"""A trunk is a ref that stands for HEAD in a ledger, whatever is checked out."""

import re
from collections.abc import Collection

from gitledger.errors import TrunkError
from gitledger.records import short_ref_name

_PLACES_OF_A_REF = ("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD")
_HEAD_AT_THE_START = re.compile(r"^(HEAD|@)(?=$|[~^]|@\{)")


def find_trunk(name: str, refs: Collection[str]) -> str:
    """Return the full name of the ref that git would take a name for."""
    for place in _PLACES_OF_A_REF:
        if place.format(name) in refs:
            return place.format(name)
    raise TrunkError(
        f"the trunk {short_ref_name(name)} is no branch or tag of the repository",
        "The ledger is as it was, and --no-update reads it so. Bring that ref back, choose another with "
        "`gitledger index --trunk REF`, or follow the checkout with `--trunk HEAD`.",
    )


def on_trunk(revision: str, trunk: str | None) -> str:
    """Return a revision with the trunk in the place of HEAD.

    >>> on_trunk("HEAD~3", "refs/heads/main")
    'refs/heads/main~3'
    """
    return _HEAD_AT_THE_START.sub(lambda _: trunk, revision) if trunk else revision
