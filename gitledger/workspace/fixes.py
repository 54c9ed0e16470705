"""Bug fixes across repositories."""

import logging
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial

from attrs import evolve

from gitledger.errors import QueryError, describe_failure
from gitledger.ledger import Ledger
from gitledger.questions.fixes import FixFilters, find_path, fix_candidates
from gitledger.questions.window import Window
from gitledger.records import FixCandidate
from gitledger.store.database import Database
from gitledger.workspace.dataset import Entry
from gitledger.workspace.refresh import run_jobs

RepoFix = tuple[str, FixCandidate]
"""A repository's name, and one of its fixes."""

_log = logging.getLogger(__name__)


def needs_ledgers(window: Window, filters: FixFilters) -> bool:
    """Tell whether a question turns on a graph of commits or on renames, which only the ledgers can follow."""
    return bool(window.range or filters.paths or filters.missing_from)


def fixes_in_data_set(database: Database, window: Window, filters: FixFilters) -> list[RepoFix]:
    """Return the fixes, newest first."""
    period = {"since": window.since, "until": window.until, "author": window.author}
    wanted = {"confidence": filters.confidence, "head_only": filters.head_only, "limit": filters.limit}
    return [(row.pop("repo"), FixCandidate(**row)) for row in database.records("workspace.fixes", **period, **wanted)]


def fixes_in_ledgers(
    entries: Mapping[str, Entry], window: Window, filters: FixFilters, executor: Executor
) -> list[RepoFix]:
    """Ask each ledger, and return the fixes newest first. One that cannot answer, as it lacks a ref, is named."""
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
    return sorted(found, key=lambda each: -each[1].date.timestamp() if each[1].date else float("inf"))[: filters.limit]


def _ask(folder: str, file: str, window: Window, filters: FixFilters) -> list[FixCandidate] | None:
    """Return one ledger's fixes, or None if its history lacks the path."""
    ledger = Ledger(folder, db=file)
    with ledger.store.connect(), ledger.reading() as database:
        if filters.paths and not find_path(database, filters.paths):
            return None
        return fix_candidates(database, ledger.resolve(database, window), evolve(filters, limit=None), ledger.ask_git)
