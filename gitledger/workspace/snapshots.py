"""Keeping the partitions that a reader has opened, whatever a writer does meanwhile.

DuckDB opens each file only when it gets to it, and a writer must remove the partitions of a repository that has left.
So a reader gives the files a second name, with hard links in a folder of its own.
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
    """One reader's folder."""

    data_set: DataSet
    folder: Path

    def keep(self, view: str) -> Path:
        """Return a folder with a view's partitions as they are now, or where no link can be made, the view's own."""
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
    """Offer a snapshot that has no view yet, and remove those that killed readers have left."""
    folder = data_set.folder / _READERS / secrets.token_hex(8)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(OSError):  # A data set that we may not write is read all the same.
            folder.mkdir(parents=True)
            (folder / _LOCK).touch()
            stack.enter_context(locks.hold(folder / _LOCK, None, RuntimeError))
            for lock in folder.parent.glob(f"*/{_LOCK}"):
                if lock.stat().st_size and not locks.holder(lock):  # An empty one is about to be taken.
                    shutil.rmtree(lock.parent, ignore_errors=True)
        yield PinnedFolder(data_set, folder)
