"""`gitledger search`."""

import sys
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from gitledger.cli import console
from gitledger.cli.options import Author, ReadingOptions, WindowOptions, command
from gitledger.topics.search.questions import DEFAULT_LIMIT, LONGEST_TEXT


@command
def search(
    options: ReadingOptions,
    period: WindowOptions,
    text: Annotated[list[str] | None, Argument(help="Some words or a whole issue. - reads standard input.")] = None,
    string: Annotated[
        str | None,
        Option("-S", "--string", help="The commits that add or remove it, as git log -S finds them."),
    ] = None,
    regex: Annotated[
        str | None,
        Option("-G", "--regex", help="The commits whose changed lines match it, as git log -G finds them."),
    ] = None,
    author: Author = None,
    path: Annotated[str | None, Option(help="Only this file, folder or glob, through renames.")] = None,
    limit: Annotated[
        int | None,
        Option(min=0, max=10**9, help=f"At most so many in each list: {DEFAULT_LIMIT}, or with -S or -G all."),
    ] = None,
    format: Annotated[Literal["text", "json"], Option(case_sensitive=False, help="Text, or one JSON object.")] = "text",
) -> None:
    """Find the commits, files and entities that a text is about."""
    from gitledger.topics.search.text import write_search

    if bool(text) + (string is not None) + (regex is not None) != 1:
        raise BadParameter("give one of TEXT, -S STRING and -G REGEX")
    words = sys.stdin.buffer.read(5 * LONGEST_TEXT).decode(errors="replace") if text == ["-"] else " ".join(text or ())
    with options.session().open_ledger() as ledger:
        ask = ledger.search if text else ledger.search_regex if string is None else ledger.search_string
        found = ask(words or string or regex or "", period.window(author), path=path, limit=limit)
        write_search(console.output(format), found)
