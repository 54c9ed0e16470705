"""Keeping the partitions that a reader has opened, whatever a writer does meanwhile.

DuckDB opens each file only when a query reaches it, and a writer must remove the partitions of a repository that has
left. So a reader makes hard links to the files, in a folder of its own.
"""

import logging
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from attrs import frozen

from gitledger.store import locks
from gitledger.workspace.dataset import PARTITIONS, DataSet

_READERS = "_readers"
_LOCK = "lock"
_log = logging.getLogger(__name__)


@frozen
class PinnedFolder:
    """The folder that holds one reader's hard links."""

    data_set: DataSet
    folder: Path

    def keep(self, view: str) -> Path:
        """Hard-link a view's partitions, and return the folder of the links. If that fails, return the view's own."""
        try:
            for file in (self.data_set.folder / view).glob(PARTITIONS):
                (link := self.folder / file.relative_to(self.data_set.folder)).parent.mkdir(parents=True)
                with suppress(FileNotFoundError):  # Its repository has just left.
                    link.hardlink_to(file)
        except OSError as error:
            _log.info("reading %s in place: %s", view, error)
            return self.data_set.folder / view
        return self.folder / view


@contextmanager
def snapshot_of(data_set: DataSet) -> Iterator[PinnedFolder]:
    """Provide an empty folder for a reader's links, and remove the folders that killed readers have left."""
    folder = data_set.folder / _READERS / secrets.token_hex(8)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(OSError):  # Without permission to write, the data set is read in place.
            folder.mkdir(parents=True)
            (folder / _LOCK).touch()
            stack.enter_context(locks.hold(folder / _LOCK, None, RuntimeError))
            for lock in folder.parent.glob(f"*/{_LOCK}"):
                # An empty lock file belongs to a reader that is about to lock it.
                if lock.stat().st_size and not locks.holder(lock):
                    shutil.rmtree(lock.parent, ignore_errors=True)
        yield PinnedFolder(data_set, folder)
