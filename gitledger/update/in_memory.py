"""Reading a ledger of an older release where it cannot be updated: with no repository, or no right to write."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gitledger import catalog
from gitledger.store import schema
from gitledger.store.database import Database, open_copy_in_memory
from gitledger.store.position import read_position
from gitledger.store.views import install_views, stamp_macros
from gitledger.topics.derivation import keep_up
from gitledger.update.agenda import require_known_layers

_log = logging.getLogger(__name__)


@contextmanager
def upgraded_in_memory(path: Path) -> Iterator[Database]:
    """Offer the ledger's facts, as they were read, under this release's tables and views."""
    _log.info("%s is from another release, so a copy is upgraded in memory", path)
    with open_copy_in_memory(path) as database:
        schema.upgrade_tables(database)
        position = read_position(database)
        require_known_layers(position)
        remade = [each for each in catalog.derivations_over(position.layers) if not each.needs_repository]
        for derivation in remade:
            schema.empty_derived_tables(database, derivation)
        install_views(database, position.layers)
        for derivation in remade:
            keep_up(derivation, database, None)
        stamp_macros(database)
        yield database
