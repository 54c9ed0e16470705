"""The code that runs in a call's process: it asks the ledger, and writes the answer to buffers of limited size."""

import logging
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import duckdb
from attrs import frozen

from gitledger import interrupts
from gitledger.errors import QueryError
from gitledger.mcp.limits import INDEXING, MOST_BYTES, MOST_BYTES_OF_REMARKS, Limits, Page, PageFullError
from gitledger.mcp.sandbox import seal
from gitledger.mcp.tools import Tool
from gitledger.records import Progress
from gitledger.render.output import USER_ERRORS, Output
from gitledger.session import Counted, Session
from gitledger.store.database import Database
from gitledger.store.reader import Access
from gitledger.store.views import unbuilt_views

SECONDS_TO_CLEAN_UP = 1


@frozen
class Setup:
    """How the server was started."""

    repo: Path | None
    db: Path | None
    config: Path | None
    workspace: Path | None
    no_update: bool
    is_verbose: bool
    limits: Limits

    def how_to_build(self, layer: str) -> str:
        """Say how an agent gets a deep layer. It can call tools, and cannot run commands."""
        if self.no_update:
            return f"ask the user to build the layer {layer}, because this server does not update the ledger"
        view = next(view for view, needed in unbuilt_views(()).items() if needed == layer)
        return f"call `sql` once with `from {view} limit 1`, which builds the layer {layer} and can take minutes"


@frozen
class Call:
    """All that the process needs to know."""

    setup: Setup
    tool: Tool
    repo: str | None
    """The one repository of the workspace that it is about."""

    def too_much(self, limit: str) -> QueryError:
        return QueryError(f"the call was stopped at its limit of {limit}", self.tool.narrowing)

    def too_much_memory(self) -> QueryError:
        return self.too_much(f"{self.setup.limits.megabytes:,} MB of memory")


class IndexingProgress(NamedTuple):
    """How far the indexing for a call has come."""

    done: int
    total: int
    counted: Counted


@frozen
class Answer:
    """What the agent reads."""

    text: str
    is_error: bool = False


def work(call: Call, server: Connection) -> None:
    """Answer a call. Meanwhile, tell the server whenever other limits apply, and how far any indexing has come."""
    os.setsid()  # Git's processes join this group, and end with it.
    if call.setup.is_verbose:
        logging.getLogger("gitledger").setLevel(logging.DEBUG)
        logging.getLogger("gitledger").addHandler(logging.StreamHandler())
    with suppress(KeyboardInterrupt, ConnectionError):
        interrupts.listen()
        Thread(target=_exit_when_server_hangs_up, args=[server], daemon=True).start()
        answer = _answer(call, server.send)
        interrupts.ignore()
        server.send(answer)


def _answer(call: Call, send: Callable[[Limits | IndexingProgress], None]) -> Answer:
    page, remarks = Page(MOST_BYTES, stops_when_full=call.tool.is_streamed), Page(MOST_BYTES_OF_REMARKS)
    output = Output(page, remarks, call.tool.format)
    session = _session(call.setup, output, send)
    try:
        with output.showing_log_messages(logging.WARNING), suppress(PageFullError):
            call.tool.answer(session.in_repository(call.repo) if call.repo else session)
    except USER_ERRORS as error:
        output.explain(call.too_much_memory() if isinstance(error, duckdb.OutOfMemoryException) else error)
        return Answer(_text_with_cutoff_notice(remarks), is_error=True)
    parts = (
        _text_with_cutoff_notice(page, f" This is only the start of the answer. {call.tool.narrowing}"),
        _text_with_cutoff_notice(remarks),
    )
    return Answer(("\n\n".join(filter(None, parts)) or "No rows.") + "\n\n" * call.tool.ends_in_a_patch)


def _session(setup: Setup, output: Output, send: Callable[[Limits | IndexingProgress], None]) -> Session:
    """Return a session whose connections are sealed, and whose indexing has wider limits than its question."""

    @contextmanager
    def indexing(counted: Counted) -> Iterator[Progress]:
        send(INDEXING)
        try:
            yield lambda done, total: send(IndexingProgress(done, total, counted))
        finally:
            send(setup.limits)

    @contextmanager
    def sealed(database: Database) -> Iterator[None]:
        seal(database, setup.limits.megabytes)
        with interrupts.cancelling(database):
            yield

    access = Access(guard=sealed, how_to_build=setup.how_to_build)
    return Session(output, indexing, access, setup.repo, setup.db, setup.config, setup.workspace, setup.no_update)


def _text_with_cutoff_notice(page: Page, advice: str = "") -> str:
    return page.getvalue() + (f"\n\nCut off at the limit of {page.exceeded_limit}.{advice}" * bool(page.exceeded_limit))


def _exit_when_server_hangs_up(server: Connection) -> None:
    """Wait until the server hangs up or dies. Then send this process group SIGTERM, and soon after SIGKILL."""
    server.poll(None)
    # The signal may raise its exception where Python can only print it. Nobody needs that traceback, so standard error
    # is silenced.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.killpg(0, signal.SIGTERM)
    time.sleep(SECONDS_TO_CLEAN_UP)
    os.killpg(0, signal.SIGKILL)
