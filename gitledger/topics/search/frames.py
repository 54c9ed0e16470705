"""Finds the repository's files that a text mentions, including by their installed paths in a traceback."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import takewhile

_PATH = re.compile(r"[\w.@+-]++(?:[/\\][\w.@+-]++)*+")
# Matches a JVM stack frame such as `at com.shop.Cart.total(Cart.java:12)`. The package gives the file's folders.
_JVM_FRAME = re.compile(r"(?<![\w.])((?:[a-z]\w*+\.)++)[\w$.<>]++\((\w++\.\w++):\d+\)")
# A package is unpacked in a folder such as `tokio-1.38.0` or `gin@v1.9.1`.
_VERSION_OF_A_FOLDER = re.compile(r"[-@]v?\d+\.\d.*")
_INSTALLED = re.compile(
    r"(?:site-packages|dist-packages|node_modules(?:/@[^/]+)?|/gems|registry/src/[^/]+"
    r"|(?:pkg/mod|vendor)/[^/]+\.\w+/[^/]+(?=/[^/]+/))/(?=([^/.]+))"
)
_STANDARD_LIBRARY = re.compile(r"(?i)(?:^|/)(?:python\d[\d.]*|go/src/(?![^/]*\.)\w+|java\.base|rustc)/")


def named_files(text: str, paths: Sequence[str], project: Sequence[str] = ()) -> dict[str, float]:
    """Return the files that a text mentions, each with a weight of at most 1.

    If a mention fits several files equally well, they share its weight. If the text mentions many files, as a traceback
    does, all weights are reduced. `project` has package names that the project may be installed under, in addition to
    the names in its paths.

    >>> named_files('File "/venv/site-packages/shop/app.py", line 3', ["src/shop/app.py", "tests/app.py"])
    {'src/shop/app.py': 1.0}
    """
    by_name = defaultdict[str, list[str]](list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    named: dict[str, float] = {}
    own_names = words_of_names([*paths, *project])
    for mention in set(_mentions(text)):
        same_name = by_name.get(mention[-1], ())
        fits = {path: _shared_suffix_length(mention, path.split("/"), own_names) for path in same_name}
        best = max(fits.values(), default=0)
        fitting = [path for path, fit in fits.items() if fit == best > 0]
        named |= {path: max(named.get(path, 0), 1 / len(fitting)) for path in fitting}
    worth = math.sqrt(max(sum(named.values()), 1))
    return {path: share / worth for path, share in named.items()}


def words_of_names(names: Iterable[str]) -> set[str]:
    """Split paths and names into the words that could be a package's name, in lower case and with `_` for `-`."""
    return {word for name in names for word in re.split(r"[/.@]", name.lower().replace("-", "_")) if word}


def _mentions(text: str) -> Iterator[tuple[str, ...]]:
    """Yield the folders and the name of each file that a text may mean."""
    text = _JVM_FRAME.sub(lambda found: found[1].replace(".", "/") + found[2] + " ", text)
    for mention in (each.replace("\\", "/").rstrip(".") for each in _PATH.findall(text) if "." in each):
        *folders, name = mention.split("/")
        yield *(_VERSION_OF_A_FOLDER.sub("", folder) for folder in folders), name


def _shared_suffix_length(mention: Sequence[str], path: Sequence[str], own_names: Container[str]) -> int:
    """Return how many trailing components a mentioned path shares with a file's path, or 0 if it is another file.

    Other packages also have files such as `index.js` and `lib/utils.js`. So a path inside an installed package counts
    only if that package's name is among `own_names`.
    """
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(mention[::-1], path[::-1], strict=False))))
    if shared == len(mention):
        return shared
    package = _package_of(mention)
    if package is not None and package not in own_names:
        return 0
    is_distinctive = shared > 1 and (package is not None or mention[-shared] not in ("src", "lib"))
    return shared if shared == len(path) or is_distinctive else 0


def _package_of(mention: Sequence[str]) -> str | None:
    """Return the installed package that a path is in, "" for the standard library, or None if the path does not say."""
    if found := _INSTALLED.findall("/".join(mention)):
        return str(found[-1]).lower().replace("-", "_")
    return "" if _STANDARD_LIBRARY.search("/".join(mention)) else None
