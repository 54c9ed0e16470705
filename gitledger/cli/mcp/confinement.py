"""The ledger and the workspace as a call sees them: each connection is sealed, and indexing has limits of its own."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from gitledger.cli.mcp.limits import INDEXING, Limits
from gitledger.cli.mcp.sandbox import seal
from gitledger.cli.options import ReadingOptions
from gitledger.cli.workspaces import reading, workers
from gitledger.ledger import Ledger
from gitledger.records import Progress, Update
from gitledger.store.database import Database
from gitledger.workspace import Workspace
from gitledger.workspace.refresh import Refresh
from gitledger.workspace.schema import Schema
from gitledger.workspace.views import DataSetReader


@frozen(kw_only=True)
class ConfinedOptions(ReadingOptions):
    """The server's options, to be handed to a command."""

    workspace: Path | None
    limits: Limits
    announce: Callable[[Limits], None]
    """Tells the supervisor which limits apply from now on."""

    def ledger(self) -> Ledger:
        return _ConfinedLedger(self)

    def source(self) -> Ledger | Workspace:
        """Return the workspace, or if there is none, the ledger."""
        return _ConfinedWorkspace(self) if self.workspace else self.ledger()

    def in_repository(self, name: str) -> "ConfinedOptions":
        """Return the options for one repository of the workspace."""
        with reading(self, workspace := _ConfinedWorkspace(self)):  # This finds new ones, and names broken ones.
            folder, ledger = workspace.locate(name)
        return evolve(self, workspace=None, repo=folder, db=ledger)

    def with_view_written(self, view: str) -> "ConfinedOptions":
        """Do the indexing for a command that opens a workspace itself, and would have only a question's time."""
        if not self.workspace or self.no_update:
            return self
        with workers() as executor:
            _ConfinedWorkspace(self).update(executor, views=[view])
        return evolve(self, no_update=True)

    @contextmanager
    def indexing(self) -> Iterator[None]:
        """Work under the wider limits of indexing, whose cost does not depend on the question."""
        self.announce(INDEXING)
        try:
            yield
        finally:
            self.announce(self.limits)


class _ConfinedLedger(Ledger):
    def __init__(self, options: ConfinedOptions) -> None:
        super().__init__(options.repo, db=options.db, config=options.config)
        self._options = options

    def update(self, **request: Any) -> Update:
        with self._options.indexing():
            return super().update(**request)

    @contextmanager
    def _open(self) -> Iterator[Database]:
        with super()._open() as database:
            seal(database, self._options.limits.megabytes)
            yield database


class _ConfinedWorkspace(Workspace):
    def __init__(self, options: ConfinedOptions) -> None:
        assert options.workspace
        super().__init__(options.workspace, options.db, config=options.config)
        self._options = options

    def locate(self, name: str) -> tuple[Path, Path]:
        """Return a repository's folder and its ledger."""
        ledger = self.ledger(name)
        return Path(self._indexed()[name].folder), ledger.path

    @contextmanager
    def reading(self, executor: Executor | None = None, **request: Any) -> Iterator[DataSetReader]:
        with super().reading(executor, **request) as database:
            seal(database, self._options.limits.megabytes, *(self.folder / view for view in self._schema()))
            yield database

    @contextmanager
    def _refreshing(self, schema: Schema, executor: Executor | None, progress: Progress | None) -> Iterator[Refresh]:
        with self._options.indexing(), super()._refreshing(schema, executor, progress) as refresh:
            yield refresh
