"""What a command and a call to the server share: updating a ledger or a workspace, and then opening it."""

from collections.abc import Callable, Container, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from attrs import evolve, frozen

from gitledger.errors import LedgerBusyError
from gitledger.ledger import Ledger
from gitledger.records import Progress, Update
from gitledger.render.output import Output
from gitledger.render.values import counted
from gitledger.store.reader import Access
from gitledger.store.views import layers_read_by

if TYPE_CHECKING:
    from gitledger.workspace import Workspace

Counted = Literal["commits", "repositories"]

_SECONDS_TO_WAIT_FOR_A_WRITER = 2


@frozen
class Session:
    """One command or call: which ledger it asks, where its answer goes, and how it shows its progress."""

    output: Output
    indexing: Callable[[Counted], AbstractContextManager[Progress | None]]
    """A context that wraps all indexing, and provides a callback for its progress."""
    access: Access
    repo: Path | None = None
    db: Path | None = None
    config: Path | None = None
    workspace_path: Path | None = None
    no_update: bool = False

    def ledger(self) -> Ledger:
        return Ledger(self.repo, db=self.db, config=self.config)

    def workspace(self) -> "Workspace":
        from gitledger.workspace import Workspace  # A command on one repository need not load it.

        assert self.workspace_path
        return Workspace(self.workspace_path, self.db, config=self.config)

    def open(
        self, *, is_about_history: bool = True, query: str | None = None
    ) -> "AbstractContextManager[Ledger | Workspace]":
        """Open the workspace, or if none is named, the ledger."""
        if self.workspace_path:
            return self.open_workspace()
        return self.open_ledger(is_about_history=is_about_history, query=query)

    @contextmanager
    def open_ledger(self, *, is_about_history: bool = True, query: str | None = None) -> Iterator[Ledger]:
        """Bring the ledger up to date, unless another writer takes too long, and open it.

        A first index also builds the deep layers that `query` needs, which saves a second pass over git. If the query
        reads `diff_lines` and the text of some files is missing there, a warning follows the answer.
        """
        ledger = self.ledger()

        def build_layers(*layers: str) -> None:
            for layer in layers:
                self.output.note(f"Building the layer {layer}. Every update will keep it up from now on.")
            self.update(ledger, must_wait=True, layers=layers)

        with ExitStack() as stack:
            if (is_published := ledger.store.exists()) or self.no_update:
                # While this is open, later connections need not load the file again.
                stack.enter_context(ledger.store.connect())
            if not self.no_update and is_published:
                self.update(ledger, must_wait=False)
            elif not self.no_update:
                build_layers(*layers_read_by(query) if query else ())
            access = evolve(self.access, build_layer=None if self.no_update else build_layers)
            opened = stack.enter_context(ledger.open(access))
            if is_about_history and opened.is_shallow():
                self.output.warn(
                    "this is a shallow clone, so history is cut off and the answer may be incomplete; "
                    "`git fetch --unshallow` mends that"
                )
            yield opened
            if query and "diff_lines" in query.lower() and (count := opened.count_files_without_lines()):
                self.output.warn(
                    f"diff_lines lacks text of {counted(count, 'changed file')}; the view `problems` says why"
                )

    @contextmanager
    def open_workspace(self) -> Iterator["Workspace"]:
        """Bring the workspace's ledgers up to date, and open its data set."""
        many, indexing, guard = self.workspace(), partial(self.indexing, "repositories"), self.access.guard
        with workers() as pool, many.open(pool, update=not self.no_update, indexing=indexing, guard=guard) as opened:
            yield opened

    def in_repository(self, name: str) -> "Session":
        """Return the session for one repository of the workspace."""
        with self.open_workspace() as workspace:  # Opening it finds new repositories, and warns of broken ones.
            ledger = workspace.ledger(name)
        return evolve(self, workspace_path=None, repo=ledger.start, db=ledger.path)

    def update(self, ledger: Ledger, *, must_wait: bool, **request: Any) -> Update | None:
        """Update a ledger, and warn of any problems. Without `must_wait`, return None if another writer has it."""
        with self.indexing("commits") as progress:
            try:
                done = ledger.update(timeout=_SECONDS_TO_WAIT_FOR_A_WRITER, progress=progress, **request)
            except LedgerBusyError as busy:
                if not must_wait:
                    self.output.warn(f"{busy.cause}; reading what was last published")
                    return None
                self.output.note(f"{busy.cause}; waiting for it")
                done = ledger.update(progress=progress, **request)
        self.warn_of_missing_objects(done)
        self.warn_of_idle_corrections(ledger)
        return done

    def warn_of_missing_objects(self, done: Update) -> None:
        """Say so if an update found that the repository lacks objects."""
        if done.objects_missing:
            self.output.warn(
                f"the repository lacks {counted(done.objects_missing, 'object')}, as a partial clone does. "
                "Nothing is fetched, so some counts are NULL; the view `problems` lists them."
            )

    def warn_of_idle_corrections(self, ledger: Ledger, already_said: Container[str] = ()) -> list[str]:
        """Warn of each hash in the settings that has no effect, and return all those warnings."""
        faults = ledger.idle_corrections() if ledger.config.named_commits else []
        for fault in faults:
            if fault not in already_said:
                self.output.warn(fault)
        return faults


def workers(count: int | None = None, scheduler: str | None = None) -> AbstractContextManager[Executor]:
    """Provide an executor: a Dask cluster, or else processes on this machine, which start only when there is work."""
    from gitledger.workspace import executors

    return executors.dask_cluster(scheduler) if scheduler else executors.Processes(count)
