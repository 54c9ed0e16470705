"""Where a series belongs when the manifests say nothing, or mislead. In doubt it is the root's, which hides least."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from attrs import evolve

from gitledger.topics.releases.manifests import is_aside, short_name
from gitledger.topics.releases.series import Series

_COLLECTIONS = re.compile(
    r"(?i)(?:.*/)?(?:packages|pkgs|crates|libs|apps|modules|plugins|services|components|projects)"
)
_BINDINGS = re.compile(
    r"(?i)(?:.*/)?(?:(?:bindings?|wrappers?|contrib)/.+|js|node(?:js)?|npm|py|python|r(?:s|ust|uby))"
)


def guess_folders(series: Series, first_changes: Mapping[str, int]) -> Series:
    """Give a series that no manifest declares the folder of its name. `first_changes` has when each folder began."""
    namesakes = defaultdict[str, list[str]](list)
    for folder in sorted(first_changes, key=lambda folder: (not _is_in_collection(folder), folder.count("/"), folder)):
        if not is_aside(folder):
            namesakes[short_name(folder)].append(folder)
    guesses = {
        name: name if "/" in name and name in first_changes else namesakes[short_name(name)][0]
        for name, own in series.items()
        if namesakes[short_name(name)] and all(each.folder is None and each.version.series == name for each in own)
    }
    declared = filter(None, (own[-1].folder for own in series.values()))
    sibling_counts = Counter(map(posixpath.dirname, [*guesses.values(), *declared]))
    guessed = dict(series)
    for name, folder in guesses.items():
        # A lone `shop/` or `include/shop/` is more likely to be part of the product.
        if _is_in_collection(folder) or sibling_counts[posixpath.dirname(folder)] > 1:
            began = first_changes[folder]
            guessed[name] = [evolve(each, folder=folder) if each.time >= began else each for each in series[name]]
    return guessed


def without_bindings(series: Series) -> Series:
    """Leave a product's only series at the root, although its binding for some language is published under its name."""
    if len(series) > 1:
        return series
    return {
        name: [
            evolve(each, folder="") if each.manifest and _BINDINGS.fullmatch(each.folder or "") else each
            for each in own
        ]
        for name, own in series.items()
    }


def _is_in_collection(folder: str) -> bool:
    return bool(_COLLECTIONS.fullmatch(posixpath.dirname(folder)))
