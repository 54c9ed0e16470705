"""Code that `search -S` and `search -G` share: running git's pickaxe in parallel, and describing the commits found."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice
from typing import Any, TypeVar

from gitledger.git.sealed import SealedGit
from gitledger.machine import core_count
from gitledger.store.database import Database
from gitledger.topics.search.records import MatchingFile, StringChange

LACKS_FILES = "The repository lacks some files, which count as empty. So commits may be missing here, or be too many."
_FEWEST_AT_ONCE = 25
_MOST_AT_ONCE = 2000

_Answer = TypeVar("_Answer")
_File = TypeVar("_File", StringChange, MatchingFile)


def ask_in_parallel(
    git: SealedGit, hashes: Sequence[str], ask: Callable[[Sequence[str]], list[_Answer]]
) -> Generator[_Answer, None, None]:
    """Call `ask` on chunks of the commits, on all cores, and yield its answers in the order of `hashes`.

    Closing the generator stops the git processes that are still running.
    """
    size = min(max(len(hashes) // (2 * core_count()), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
    chunks = [hashes[start : start + size] for start in range(0, len(hashes), size)]
    with ThreadPoolExecutor(core_count()) as threads:
        try:
            yield from chain.from_iterable(threads.map(ask, chunks))
        finally:
            git.stop()


def take_findings(
    database: Database,
    findings: Generator[tuple[str, list[_File]], None, None],
    filters: Mapping[str, Any],
    limit: int | None,
) -> Iterator[tuple[dict[str, Any], list[_File]]]:
    """Yield up to `limit` of the found commits that pass the path filter, each as its record's fields and its files."""
    wanted = None
    if filters["path"] is not None:
        wanted = set(database.rows("search/pickaxe.changes_at", path=filters["path"], is_glob=filters["is_glob"]))
    with closing(findings):
        at_path = (
            (commit, [each for each in files if wanted is None or (commit, each.path) in wanted])
            for commit, files in findings
        )
        found = dict(islice(((commit, files) for commit, files in at_path if files), limit))
    rows = {row["hash"]: row for row in database.records("search.commits", hashes=list(found))}
    releases = dict[str, str](database.rows("search.releases", hashes=list(found)))
    yield from (({**rows[commit], "release": releases.get(commit)}, files) for commit, files in found.items())
