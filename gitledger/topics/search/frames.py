"""Finding the files that a text names, also by the paths under which a traceback saw them installed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

_PATH = re.compile(r"[\w.@+-]++(?:[/\\][\w.@+-]++)*+")
# As in `at com.shop.Cart.total(Cart.java:12)`, where the folders are those of the package.
_JVM_FRAME = re.compile(r"(?<![\w.])((?:[a-z]\w*+\.)++)[\w$.<>]++\((\w++\.\w++):\d+\)")
# A package is unpacked in a folder such as `tokio-1.38.0` or `gin@v1.9.1`.
_VERSION_OF_A_FOLDER = re.compile(r"[-@]v?\d+\.\d.*")
_FOLDERS_OF_PACKAGES = {"site-packages", "dist-packages", "node_modules"}
_STANDARD_LIBRARY = re.compile(r"(?i)python\d[\d.]*")


def named_files(text: str, paths: Sequence[str]) -> dict[str, float]:
    """Return the files that a text names. Those of a traceback, and those that one name fits, share their worth.

    >>> named_files('File "/venv/site-packages/shop/app.py", line 3', ["src/shop/app.py", "tests/app.py"])
    {'src/shop/app.py': 1.0}
    """
    by_name = defaultdict[str, list[str]](list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    named: dict[str, float] = {}
    for mention in set(_mentions(text)):
        fits = {path: _fit(mention, path.split("/")) for path in by_name.get(mention[-1], ())}
        fitting = [path for path, fit in fits.items() if fit and fit == max(fits.values())]
        named |= {path: max(named.get(path, 0), 1 / len(fitting)) for path in fitting}
    worth = math.sqrt(max(sum(named.values()), 1))
    return {path: share / worth for path, share in named.items()}


def _mentions(text: str) -> Iterator[tuple[str, ...]]:
    """Yield the folders and the name of each file that a text may mean."""
    text = _JVM_FRAME.sub(lambda found: found[1].replace(".", "/") + found[2] + " ", text)
    for mention in (each.replace("\\", "/").rstrip(".") for each in _PATH.findall(text) if "." in each):
        *folders, name = mention.split("/")
        yield *(_VERSION_OF_A_FOLDER.sub("", folder) for folder in folders), name


def _fit(mention: Sequence[str], path: Sequence[str]) -> int:
    """Return how many of their last parts a mention and a path share, or 0 if they seem to be different files."""
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(mention[::-1], path[::-1], strict=False))))
    if shared in (len(mention), len(path)):
        return shared
    # Another package has files such as `lib/utils.js` too, but not below a folder with the name of ours.
    is_installed = mention[-shared - 1] in _FOLDERS_OF_PACKAGES or mention[-shared - 1] in path[:-shared]
    return (
        shared
        if shared > 1
        and (is_installed or mention[-shared] not in ("src", "lib"))
        and not _STANDARD_LIBRARY.fullmatch(mention[-shared - 1])
        else 0
    )
