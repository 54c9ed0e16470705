"""The files of the repository that the notes read: fragments, their tools' settings, and manifests."""

import logging
import re
from contextlib import ExitStack
from functools import cached_property

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import BlobReader
from gitledger.git.text import decode_text
from gitledger.topics.questions import Questions
from gitledger.topics.releases.manifests import MAX_MANIFEST_BYTES

_log = logging.getLogger(__name__)


class ProjectFiles(ExitStack):
    """Starts git only if something is read, and ends it on leaving the `with` block."""

    def __init__(self, ledger: Questions) -> None:
        super().__init__()
        self._ledger = ledger

    def content(self, name: str) -> bytes | None:
        """Return a blob, which is given by its id or as `COMMIT:PATH`. None means that git does not have it."""
        return self._blobs.read(name, MAX_MANIFEST_BYTES) if self._blobs and "\n" not in name else None

    def text(self, name: str) -> str | None:
        """Return a blob as text, with Unix newlines and no byte order mark."""
        content = self.content(name)
        return None if content is None else re.sub(r"\r\n?", "\n", decode_text(content).removeprefix("\ufeff"))

    @cached_property
    def _blobs(self) -> BlobReader | None:
        try:
            return self.enter_context(BlobReader(self.enter_context(self._ledger.repository.temporary_sealed_git())))
        except NotARepositoryError:
            _log.warning("without the repository, the notes cannot read manifests or the settings for fragments")
            return None
