"""Collects everything that a review could not read. A review is complete only if it has no gaps."""

from enum import Enum

from gitledger.render.values import some_of

UNSHALLOW = "`git fetch --unshallow` gets it; in GitHub Actions, check out with `fetch-depth: 0`."
_UNFILTER = "A clone without `--filter` has all objects, and `git fsck` names those that are damaged."


class Gap(Enum):
    """A reason why an undone fix could go unseen. Its value is the remark to print, with `{}` for what is left out."""

    NO_BASE = "There is no main branch to compare with, so commits are left out. Name a base to have them too."
    SHALLOW = f"This shallow clone lacks the history that a review stands on. {UNSHALLOW}"
    TREES = f"Left out the commits of the change, since the repository lacks their trees. {_UNFILTER}"
    MERGED_TREES = f"Left out what is being merged, since the repository lacks its trees. {_UNFILTER}"
    UNINDEXED = "Left out the fixes among the commits up to {}, which no indexed ref reaches."
    OLD_LEDGER = "Left out some earlier fixes, since an older release wrote this ledger. `gitledger index` updates it."
    SETTINGS = "The base's settings cannot be read, so the defaults were used: {}."
    CONFLICT = "Left out for conflicts that are not resolved yet: {}."
    RENAMES = "Too many files are added and deleted to tell which were moved and edited. Review the move by itself."
    TOO_LARGE = "Left out the lines of files that are too large: {}."
    MISSING = f"Left out the lines of files that the repository lacks: {{}}. {_UNFILTER}"
    BINARY = "Left out files that were fixed before, and that git takes for binary, as it does UTF-16: {}."
    SUBMODULE = "Left out submodules that go back, or that are not checked out to show where they go: {}."
    UNKNOWN_COMMITS = f"Left out earlier commits whose changes are not fully known: {{}}. {_UNFILTER}"
    UNREAD_FIXES = "Left out earlier fixes whose patches are too long, missing, binary or only of line endings: {}."


class Gaps:
    """What one review has capped, skipped or failed to read. Every step that can leave something out is given this."""

    def __init__(self) -> None:
        self._left_out: dict[Gap, set[str]] = {}

    def add(self, gap: Gap, name: str = "") -> None:
        """Note a gap, with the name of the file or commit that it is about."""
        self._left_out.setdefault(gap, set()).add(name)

    def __contains__(self, gap: Gap) -> bool:
        return gap in self._left_out

    def remarks(self) -> list[str]:
        """Return a sentence for each kind of gap."""
        return [gap.value.format(some_of(sorted(self._left_out[gap]))) for gap in Gap if gap in self._left_out]
