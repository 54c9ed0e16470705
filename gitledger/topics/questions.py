"""What the questions of every topic build on: revisions, ranges, paths, and what the ledger lacks."""

import posixpath
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from gitledger.config import Config
from gitledger.errors import GitledgerError, NotARepositoryError, UnindexedCommitError
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.git.trunk import on_trunk
from gitledger.records import Origin
from gitledger.store.database import Database
from gitledger.store.position import read_position
from gitledger.store.reader import Access
from gitledger.store.views import unbuilt_views
from gitledger.topics.source import AnyPath, Source, question
from gitledger.topics.window import ResolvedWindow, Window, split_range

if TYPE_CHECKING:
    from gitledger.render.forge import Forge

COMMITS_OF_A_SMALL_HISTORY = 1000
"""Up to this many, `show` and `review` build the layer `lines` without being asked."""


class Questions(Source):
    """A topic adds its questions in a subclass, and `Ledger` has those of all topics."""

    access = Access()
    """How the ledger was opened, such as whether a query may build a deep layer."""

    def __init__(self, repo: AnyPath | None) -> None:
        self.start, self._is_named = Path(repo or ".").absolute(), repo is not None

    @cached_property
    def repository(self) -> Repository:
        """The repository, which is looked for only when it is needed."""
        return Repository.around(self.start, is_named=self._is_named)

    @property
    @abstractmethod
    def config(self) -> Config:
        """The settings as they are now."""

    @property
    @abstractmethod
    def trunk(self) -> str | None:
        """The full name of the ref that stands for HEAD, or None if the ledger follows the checkout."""

    @abstractmethod
    def under_settings(self, read_settings: Callable[[], Config]) -> AbstractContextManager[Self]:
        """Provide this open ledger as it would be under other settings. Settings that the user named explicitly win."""

    def ask_git(self, revision: str) -> str:
        """Return the commit of a revision that only git understands, such as `HEAD~3`."""
        return self.repository.resolve(on_trunk(revision, self.trunk))

    def paths_for(self, name: str) -> list[str]:
        """Return the paths that a name may mean: relative to the ledger's `start` folder, and then to the root."""
        nearby = None
        with suppress(NotARepositoryError):
            nearby = self.repository.path_in_tree(Path(posixpath.normpath(self.start / name)))
        paths = (posixpath.normpath(path) for path in (nearby, name) if path is not None)
        return list(dict.fromkeys("" if path == "." else path for path in paths))

    def sealed_git(self) -> AbstractContextManager[SealedGit]:
        """Provide a `SealedGit` that honours the repository's current replacements and shallow boundary."""
        return self.repository.temporary_sealed_git(self.repository.read_grafts())

    def forge(self) -> "Forge | None":
        """Return the forge that the remote `origin` is on, if there is a repository and that is a known one."""
        from gitledger.render.forge import forge_of  # Slow to import.

        with suppress(NotARepositoryError):
            # `insteadOf` may rewrite a forge's URL to that of a mirror, so the URL is first tried as it is configured.
            if url := self.repository.origin_url():
                return forge_of(url) or forge_of(self.repository.rewritten_url(url))
        return None

    @question
    def commit_of(self, revision: str) -> str:
        """Return a revision's commit. Refs and hashes need no repository."""
        commit = self.database.value("history.resolve", revision=revision)
        if not commit and not (commit := self.database.value("history.resolve", revision=self.ask_git(revision))):
            hint = "Put a branch on it, and update the ledger."
            raise UnindexedCommitError(f"no indexed ref reaches {revision!r}", hint)
        return str(commit)

    @question
    def commits_between(self, a: str, b: str = "HEAD") -> list[str]:
        """Return the hashes in git's range `a..b`, newest first."""
        return self.database.column("history.hashes_between", a=self.commit_of(a), b=self.commit_of(b))

    def resolve(self, database: Database, window: Window) -> ResolvedWindow:
        """Turn a window's range into commits. Git is asked only for a revision that the ledger does not know."""
        hashes = self._open_on(database).commits_between(*split_range(window.range)) if window.range else None
        return ResolvedWindow(window.since, hashes, window.author, window.until)

    @question
    def is_shallow(self) -> bool:
        """Tell whether history is cut off, because the repository is a shallow clone."""
        return bool(self.database.value("history.is_shallow"))

    @question
    def has_layer(self, layer: str, most_commits_to_build: int = 0) -> bool:
        """Tell whether a deep layer is built. If allowed, build it for a history of up to `most_commits_to_build`."""
        [(is_built, commit_count)] = self.database.rows("history.has_layer_and_size", layer=layer)
        if not is_built and most_commits_to_build and commit_count <= most_commits_to_build:
            with suppress(GitledgerError):
                self.database.build_layer(layer)
                return True
        return bool(is_built)

    def has_lines(self, most_commits_to_build: int = 0) -> bool:
        """Call `has_layer` for the layer `lines`."""
        return self.has_layer("lines", most_commits_to_build)

    def require_layer(self, layer: str) -> None:
        """Build a deep layer if it is missing. If that is not allowed, raise an error that says how to get it."""
        if not self.has_layer(layer):
            self.database.build_layer(layer)

    @question
    def find_path(self, name: str) -> tuple[str, bool] | None:
        """Return the path that a name stands for in history, if any, and whether it is a glob."""
        readings = ((path, is_glob) for is_glob in (False, True) for path in self.paths_for(name))
        return next(
            (each for each in readings if self.database.value("files.has_path", path=each[0], is_glob=each[1])), None
        )

    @question
    def unbuilt_views(self) -> dict[str, str]:
        return unbuilt_views(read_position(self.database).layers)

    def origin(self) -> Origin:
        [(stamp, identity)] = self.database.rows("exporting.origin_of_a_ledger")
        return Origin(stamp, identity, lambda: self.database.column("exporting.root_commits"))

    def _in_window(self, window: Window) -> dict[str, object]:
        return self.resolve(self.database, window).parameters()


def require_limit(limit: int | None) -> None:
    """Refuse a number of rows that is below zero."""
    if limit is not None and limit < 0:
        raise ValueError(f"'limit' must be >= 0: {limit}")
