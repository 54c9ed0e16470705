"""Inside a call's process: running the tool, and turning what it prints into the answer."""

import logging
import os
import signal
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

import duckdb
from attrs import asdict, frozen

from gitledger.cli import console, interrupts
from gitledger.cli.mcp.confinement import ConfinedOptions
from gitledger.cli.mcp.limits import MOST_BYTES, MOST_BYTES_OF_REMARKS, Limits, Page, PageFullError
from gitledger.cli.mcp.tools import Tool
from gitledger.cli.options import ReadingOptions
from gitledger.errors import QueryError

SECONDS_TO_CLEAN_UP = 1


@frozen
class Call:
    """All that the process needs to know."""

    tool: Tool
    options: ReadingOptions
    workspace: Path | None
    limits: Limits

    def too_much(self, limit: str) -> QueryError:
        return QueryError(f"the call was stopped at its limit of {limit}", self.tool.narrowing)

    def too_much_memory(self) -> QueryError:
        return self.too_much(f"{self.limits.megabytes:,} MB of memory")


@frozen
class Answer:
    """What the agent reads."""

    text: str
    is_error: bool = False


def work(call: Call, server: Connection) -> None:
    """Send the server the limits that apply, whenever they change, and then the answer."""
    os.setsid()  # Git's processes join this group, and end with it.
    interrupts.listen()
    Thread(target=_end_when_unwanted, args=[server], daemon=True).start()
    _start_logging(call.options.verbose)
    options = ConfinedOptions(
        **asdict(call.options), workspace=call.workspace, limits=call.limits, announce=server.send
    )
    with suppress(KeyboardInterrupt, ConnectionError):
        answer = _answer(call, options)
        interrupts.ignore()
        server.send(answer)


def _answer(call: Call, options: ConfinedOptions) -> Answer:
    page, remarks = Page(MOST_BYTES, stops_when_full=call.tool.is_streamed), Page(MOST_BYTES_OF_REMARKS)

    @console.reporting_errors
    def command() -> None:
        try:
            with suppress(PageFullError):
                call.tool.run(options)
        except duckdb.OutOfMemoryException as error:
            raise call.too_much_memory() from error

    try:
        with redirect_stdout(page), redirect_stderr(remarks):
            command()
    except SystemExit:
        return Answer(_with_cut(remarks), is_error=True)
    parts = (_with_cut(page, f" This is only the start of the answer. {call.tool.narrowing}"), _with_cut(remarks))
    return Answer("\n\n".join(filter(None, parts)) or "No rows.")


def _with_cut(page: Page, advice: str = "") -> str:
    return page.getvalue() + (f"\n\nCut off at the limit of {page.exceeded_limit}.{advice}" * bool(page.exceeded_limit))


def _start_logging(is_verbose: bool) -> None:
    """Let warnings reach the answer, and the steps the server's own standard error."""
    console.start_logging()
    logger = logging.getLogger("gitledger")
    for handler in logger.handlers:
        handler.setLevel(logging.WARNING)
    if console.log_more(is_verbose):
        logger.addHandler(logging.StreamHandler())


def _end_when_unwanted(server: Connection) -> None:
    """Wait until the server hangs up or dies. Then unwind, or if that takes too long, stop dead."""
    server.poll(None)
    os.killpg(0, signal.SIGTERM)
    time.sleep(SECONDS_TO_CLEAN_UP)
    os.killpg(0, signal.SIGKILL)
