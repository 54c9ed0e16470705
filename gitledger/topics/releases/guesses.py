"""Heuristics for the folder of a series, for when no manifest declares its package or the manifest is misleading.

In doubt a series is left at the root, because its releases then leave out the fewest commits.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from attrs import evolve

from gitledger.topics.releases.manifests import is_outside_packages, short_name
from gitledger.topics.releases.series import Series

_PARENTS_OF_PACKAGES = re.compile(
    r"(?i)(?:.*/)?(?:packages|pkgs|crates|libs|apps|modules|plugins|services|components|projects)"
)
_BINDINGS = re.compile(
    r"(?i)(?:.*/)?(?:(?:bindings?|wrappers?|contrib)/.+|js|node(?:js)?|npm|py|python|r(?:s|ust|uby))"
)


def guess_folders(series: Series, first_changes: Mapping[str, int]) -> Series:
    """Give each series that no manifest declares the folder that has its name, if that folder looks like a package.

    It does if it is in a folder such as `packages/`, or next to another package. `first_changes` has the time of each
    folder's first commit. Releases from before that time keep no folder.
    """
    namesakes = defaultdict[str, list[str]](list)
    for folder in sorted(first_changes, key=lambda folder: (not _is_among_packages(folder), folder.count("/"), folder)):
        if not is_outside_packages(folder):
            namesakes[short_name(folder)].append(folder)
    guesses = {
        name: name if "/" in name and name in first_changes else namesakes[short_name(name)][0]
        for name, releases in series.items()
        if namesakes[short_name(name)] and all(each.folder is None and each.version.series == name for each in releases)
    }
    declared = filter(None, (releases[-1].folder for releases in series.values()))
    sibling_counts = Counter(map(posixpath.dirname, [*guesses.values(), *declared]))
    guessed = dict(series)
    for name, folder in guesses.items():
        # A lone `shop/` or `include/shop/` is more likely to be part of the product.
        if _is_among_packages(folder) or sibling_counts[posixpath.dirname(folder)] > 1:
            began = first_changes[folder]
            guessed[name] = [evolve(each, folder=folder) if each.time >= began else each for each in series[name]]
    return guessed


def without_bindings(series: Series) -> Series:
    """Move a repository's only series to the root if its manifest is merely that of a language binding.

    For example, a C library may be tagged `shop-1.2.0` while `bindings/python/pyproject.toml` declares `shop`. The tags
    then release the whole repository, and not only that folder.
    """
    if len(series) > 1:
        return series
    return {
        name: [
            evolve(each, folder="") if each.manifest and _BINDINGS.fullmatch(each.folder or "") else each
            for each in releases
        ]
        for name, releases in series.items()
    }


def _is_among_packages(folder: str) -> bool:
    return bool(_PARENTS_OF_PACKAGES.fullmatch(posixpath.dirname(folder)))
