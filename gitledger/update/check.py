"""Verifying a ledger's files and rows, and repairing them."""

import logging
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import duckdb
from attrs import evolve

from gitledger import catalog
from gitledger.errors import StoreError
from gitledger.records import Check, Row
from gitledger.store import Store, recovery
from gitledger.store.blank import write_blank_ledger
from gitledger.store.database import Database, open_for_writing
from gitledger.store.drafts import write_draft
from gitledger.store.position import read_position
from gitledger.store.views import unbuilt_views
from gitledger.update.agenda import Request, make_agenda
from gitledger.update.indexer import Indexer

_log = logging.getLogger(__name__)


def check_ledger(store: Store, make_indexer: Callable[[], Indexer | None], *, repair: bool) -> Check:
    """Check the files and then, if there is a repository to index, the rows. Only a repair writes to the ledger."""
    if not store.exists() and not store.generations.newest_first() and not store.generations.to_salvage():
        raise StoreError(f"there is no ledger at {store.path}", "Run `gitledger index` to make it.")
    damaged = recovery.find_damaged_files(store)
    is_readable = store.exists() and store.path.resolve() not in damaged
    faults = [*damaged.values(), *([] if store.exists() else [f"the link {store.path.name} is gone"])]
    repairs = []
    if repair and faults:
        with store.writer_lock(None):
            repairs += recovery.fall_back(store, list(recovery.find_damaged_files(store)))
    indexer = make_indexer() if is_readable or repair else None  # The settings depend on what the ledger follows.
    if repair and indexer and (not is_readable or store.has_salvage()):
        _update(indexer, Request(), repairs)
    is_sound = store.exists() if repair else not faults
    if not indexer:
        return Check(str(store.path), is_sound, False, tuple(faults), tuple(repairs))

    wrong_views = _views_that_differ(indexer)
    faults += [f"the view {view} differs from a fresh index" for view in wrong_views]
    if wrong_views and repair:
        _update(indexer, Request(rebuild=True), repairs)
        wrong_views = _views_that_differ(indexer)
    return Check(str(store.path), is_sound and not wrong_views, True, tuple(faults), tuple(repairs))


def _update(indexer: Indexer, request: Request, repairs: list[str]) -> None:
    agenda = make_agenda(indexer.repository, indexer.config, indexer.store.position(), request)
    if indexer.publish(agenda, timeout=None, tell=repairs.append).is_published:
        repairs.append("read every commit again" if request.rebuild else "brought the ledger up to date")


def _views_that_differ(indexer: Indexer) -> list[str]:
    """Update a copy of the ledger and a blank one to the same moment, and compare their views."""
    with tempfile.TemporaryDirectory(prefix="gitledger-") as folder, ExitStack() as stack:
        scratch = Path(folder)
        write_draft(indexer.store.path, indexer.store.position(), scratch / "copy")
        write_blank_ledger(scratch / "fresh")
        copy, fresh = (stack.enter_context(open_for_writing(scratch / name)) for name in ("copy", "fresh"))
        agenda = indexer.agenda_for(copy, Request())
        _log.info("updating a copy of the ledger, and making a fresh index")
        indexer.carry_out(agenda, copy, scratch)
        indexer.carry_out(evolve(agenda, recorded=read_position(fresh), arrived_objects=()), fresh, scratch)
        left_out = {*catalog.VIEWS_OF_WHAT_UPDATES_SAW, *unbuilt_views(agenda.wanted.layers)}
        views = [view for view in fresh.column("store/schema.views") if view not in left_out]
        return [view for view in views if _checksum(copy, view) != _checksum(fresh, view)]


def _checksum(database: Database, view: str) -> list[Row] | None:
    try:
        return database.rows("store.checksum", name=view)
    except duckdb.ProgrammingError:  # Someone has dropped or changed a part of it.
        return None
