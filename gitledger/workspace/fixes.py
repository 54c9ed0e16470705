"""Bug fixes across repositories."""

import logging
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial

from gitledger.errors import QueryError, describe_failure
from gitledger.ledger import Ledger
from gitledger.store.database import Database
from gitledger.topics.fixes.questions import FixCandidate, FixFilters, applying_first
from gitledger.topics.window import Window
from gitledger.workspace.dataset import RepoRecord
from gitledger.workspace.refresh import run_jobs

RepoFix = tuple[str, FixCandidate]
"""A repository's name, and one of its fixes."""

_log = logging.getLogger(__name__)


def find_fixes(
    database: Database, entries: Mapping[str, RepoRecord], window: Window, filters: FixFilters, executor: Executor
) -> list[RepoFix]:
    """Return the fixes of all repositories, newest first.

    The data set answers if it can. Filters that need the commit graph or renames, and `everything`, are answered by
    each repository's ledger.
    """
    if window.range or filters.paths or filters.missing_from or filters.everything:
        return _ask_each_ledger(entries, window, filters, executor)
    period = {"since": window.since, "until": window.until, "author": window.author}
    wanted = {"confidence": filters.confidence, "head_only": filters.head_only, "security": filters.security}
    rows = database.records("workspace.fixes", limit=filters.limit, **period, **wanted)
    return [(row.pop("repo"), FixCandidate(**row)) for row in rows]


def _ask_each_ledger(
    entries: Mapping[str, RepoRecord], window: Window, filters: FixFilters, executor: Executor
) -> list[RepoFix]:
    """Ask each ledger, and return the fixes newest first. A ledger that fails, as for lack of a ref, gets a warning."""
    work = {name: partial(_ask, each.folder, each.ledger, window, filters) for name, each in entries.items()}
    answers = sorted(run_jobs(executor, work, None), key=lambda each: each[0])
    faults = [f"{name}: {describe_failure(answer)}" for name, answer in answers if isinstance(answer, BaseException)]
    if faults and len(faults) == len(answers):
        raise QueryError(f"no repository can answer; {faults[0]}", "Name refs that the repositories have.")
    for fault in faults:
        _log.warning("left out %s", fault)
    lists = {name: answer for name, answer in answers if isinstance(answer, list)}
    if filters.paths and not lists:
        _log.warning("no history has the path %r", filters.paths[-1])
    found = [(name, fix) for name, fixes in lists.items() for fix in fixes]
    found.sort(key=lambda each: -each[1].date.timestamp() if each[1].date else float("inf"))
    return sorted(found, key=lambda each: applying_first(each[1]))[: filters.limit]


def _ask(folder: str, file: str, window: Window, filters: FixFilters) -> list[FixCandidate] | None:
    """Return one ledger's fixes, or None if its history lacks the path."""
    ledger = Ledger(folder, db=file)
    # `connect` fails if the ledger is gone, where `open` would index it anew.
    with ledger.store.connect(), ledger.open() as opened:
        path = next(filter(opened.find_path, filters.paths), None)
        if filters.paths and path is None:
            return None
        return opened.fixes(
            window,
            path=path,
            confidence=filters.confidence,
            head_only=filters.head_only,
            missing_from=filters.missing_from,
            security=filters.security,
            everything=filters.everything,
        )
