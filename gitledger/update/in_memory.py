"""Reading a ledger under other rules or settings, where there is no repository or no right to update it."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gitledger import catalog
from gitledger.config import Config
from gitledger.store import schema
from gitledger.store.database import Database, open_copy_in_memory
from gitledger.store.position import Position, read_position
from gitledger.store.views import install_views, stamp_macros
from gitledger.topics.files.derived.paths import role_globs
from gitledger.topics.settings.derived.settings import store_settings
from gitledger.update.agenda import digest_of_roles, require_known_layers
from gitledger.update.deriving import derive
from gitledger.update.worker import Workers

_log = logging.getLogger(__name__)


@contextmanager
def derived_in_memory(path: Path, config: Config | None) -> Iterator[Database]:
    """Provide a copy of a ledger in memory, derived again under this release's rules.

    If `config` is None, the settings that the ledger has stored apply.
    """
    _log.info("%s has other rules or settings, so a copy is derived again in memory", path)
    with open_copy_in_memory(path) as database, closing(Workers(may_start_processes=False)) as workers:
        schema.upgrade_tables(database)
        position = read_position(database)
        require_known_layers(position)
        remade = [each for each in catalog.derivations_over(position.layers) if not each.needs_repository]
        if config:
            schema.empty_derived_tables(database, catalog.SETTINGS)
            store_settings(database, config)
        elif not _has_its_role_globs(database, position):
            remade.remove(catalog.PATHS)
        for derivation in remade:
            schema.empty_derived_tables(database, derivation)
        install_views(database, position.layers)
        derive(database, dict.fromkeys(remade), workers)
        stamp_macros(database)
        yield database


def _has_its_role_globs(database: Database, position: Position) -> bool:
    """Tell whether the roles can be derived again. An older ledger has the roles, but not the globs that gave them."""
    recorded = position.derivations.get(catalog.PATHS.name, {}).get("role_globs")
    return recorded == digest_of_roles(role_globs(database))
