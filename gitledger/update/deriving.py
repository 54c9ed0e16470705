"""Updating the derived tables from the ledger's own facts."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from itertools import takewhile
from typing import Any

from gitledger import catalog, sqlfiles
from gitledger.catalog import STORED_COMMITS, Derivation
from gitledger.records import Row
from gitledger.rows import Rows
from gitledger.store.database import Database
from gitledger.topics.derivation import AddRows, HistoryChange, derive_rows
from gitledger.update.worker import Workers

FEW_COMMITS = 100
"""Up to this many commits make one batch, however large they are."""
BATCH_SIZE = 8000
"""The size of a batch, in which a commit counts 1, plus 1 for each changed file and each 250 bytes of its message."""

_BATCHES_IN_THE_CACHE = 4  # DuckDB's cache is dropped after this many batches, to bound memory.
_COMMITS_BATCHED_PER_QUERY = 50_000
_ALL_ROWS = (0, sys.maxsize)


def derive(
    database: Database, changes: Mapping[Derivation, HistoryChange | None], workers: Workers, *git_and_config: object
) -> None:
    """Update some derivations, each after its inputs. `changes` has None for a derivation whose tables are empty.

    While workers compute the per-commit derivations, this process would be mostly idle. So meanwhile it updates the
    derivations that do not depend on those.
    """

    def start(derivation: Derivation) -> Any:
        from_the_repository = git_and_config if derivation.needs_repository else ()
        return import_module(derivation.module).keep_up(database, changes[derivation], *from_the_repository)

    def keep_up(derivations: Iterable[Derivation]) -> Iterator[Derivation]:
        for each in derivations:
            start(each)
            yield each

    sequential = [each for each in changes if not each.runs_in_background]
    before = list(takewhile(lambda each: not each.is_per_commit, sequential))
    per_commit = {each: change for each, change in changes.items() if each.is_per_commit}
    rest = [each for each in sequential if each not in before and each not in per_commit]
    # The derivations of deep layers need much memory, so they too wait until the workers have ended.
    waiting = catalog.dependents([*(each.name for each in per_commit), *catalog.DEEP_LAYERS])
    idle_work = keep_up(each for each in rest if each.name not in waiting)

    with ExitStack() as meanwhile:
        for each in (each for each in changes if each.runs_in_background):
            meanwhile.enter_context(start(each))
        list(keep_up(before))
        _derive_per_commit(database, per_commit, workers, idle_work)
        workers.close()
        list(idle_work)
    list(keep_up(each for each in rest if each.name in waiting))


def _derive_per_commit(
    database: Database,
    changes: Mapping[Derivation, HistoryChange | None],
    workers: Workers,
    idle_work: Iterator[object],
) -> None:
    """Update the per-commit derivations. Those that need the same commits share one pass over them."""
    passes = defaultdict[tuple[str, ...] | None, list[AddRows]](list)
    for derivation, change in changes.items():
        if change and change.departed:
            _delete_rows_of_commits(database, derivation, change.departed)
        job = import_module(derivation.module).plan(database, change)
        passes[None if job.hashes is None else tuple(job.hashes)].append(job.add_rows)
    for hashes, functions in passes.items():
        for count, rows in enumerate(pass_over_commits(database, hashes, functions, workers, idle_work), 1):
            database.append_batch("derived", rows)
            if count % _BATCHES_IN_THE_CACHE == 0:
                database.drop_cache()


def pass_over_commits(
    database: Database,
    hashes: Sequence[str] | None,
    functions: Sequence[AddRows],
    workers: Workers,
    idle_work: Iterator[object] | None = None,
) -> Iterator[Rows]:
    """Call the functions on each commit, or on all commits if `hashes` is None. Yield their rows batch by batch."""
    if len(batches := _cut_into_batches(database, hashes)) > _BATCHES_IN_THE_CACHE:
        database.use_all_cores()
        database.drop_cache()
    tasks = ((functions, *facts) for facts in _read_batches(database, batches))
    return workers.map(derive_rows, tasks, most_processes=len(batches), idle_work=idle_work)


def _delete_rows_of_commits(database: Database, derivation: Derivation, hashes: list[str]) -> None:
    for table in sqlfiles.tables_about_commits(sqlfiles.read(derivation.sql)):
        database.run_template("store/facts.forget_rows", {"table": table}, hashes=hashes)


def _cut_into_batches(database: Database, hashes: Sequence[str] | None) -> list[Row]:
    """Return the hashes of each batch, with its ranges of row ids in `raw.commits` and in `raw.file_changes`."""
    if hashes is not None and len(hashes) <= FEW_COMMITS:
        return [(" ".join(hashes), _ALL_ROWS, _ALL_ROWS)] if hashes else []
    cut = partial(database.rows, f"{STORED_COMMITS}.batches", hashes=hashes and list(hashes), size=BATCH_SIZE)
    starts = range(0, (database.value(f"{STORED_COMMITS}.last_row") or 0) + 1, _COMMITS_BATCHED_PER_QUERY)
    return [
        batch for start in starts for batch in cut(first_row=start, last_row=start + _COMMITS_BATCHED_PER_QUERY - 1)
    ]


def _read_batches(database: Database, batches: Sequence[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Yield the commits of each batch, and their changed files."""

    def read(statement: str, hashes: str, rows: Sequence[int]) -> list[Row]:
        return database.rows(f"{STORED_COMMITS}.{statement}", hashes=hashes, first_row=rows[0], last_row=rows[1])

    for hashes, commit_rows, file_rows in batches:
        yield read("commits", hashes, commit_rows), read("files", hashes, file_rows)
