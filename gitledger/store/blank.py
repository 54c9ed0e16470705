"""The blank ledger that a first index starts from. It is kept in the user's cache, as defining the views is slow."""

import logging
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import duckdb

from gitledger import catalog
from gitledger.store import schema
from gitledger.store.database import open_for_writing
from gitledger.store.integrity import checksum
from gitledger.store.position import save_derivations
from gitledger.store.views import install_views

_log = logging.getLogger(__name__)


def write_blank_ledger(target: Path) -> None:
    """Write a ledger with all tables and views, and no commits."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "gitledger")  # noqa: PTH111
    stem = f"blank-{catalog.definitions_digest()}-{duckdb.__version__}"
    with suppress(OSError):
        for cached in cache.glob(f"{stem}.*"):
            shutil.copyfile(cached, target)
            if cached.suffix == f".{checksum(target)}":
                return
    target.unlink(missing_ok=True)
    _build(target)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            shutil.copyfile(target, Path(folder, stem)).replace(cache / f"{stem}.{checksum(target)}")
    except OSError as error:
        _log.info("cannot keep a blank ledger in %s: %s", cache, error)


def _build(target: Path) -> None:
    with open_for_writing(target) as database:
        schema.install_tables(database, from_version=0)
        install_views(database, built_layers=())
        save_derivations(database, {catalog.VIEWS: catalog.view_inputs(built_layers=())})
