"""`gitledger search`."""

import sys

import click
from attrs import evolve

from gitledger.cli import console, program
from gitledger.cli.options import COUNT, LedgerOptions, author_option, format_option, reading_options, window_options
from gitledger.topics.search.questions import DEFAULT_LIMIT, LONGEST_TEXT
from gitledger.topics.window import Window


@program.command()
@click.argument("text", nargs=-1, help="Some words or a whole issue. - reads standard input.")
@click.option("-S", "--string", help="The commits that add or remove it, as git log -S finds them.")
@click.option("-G", "--regex", help="The commits whose changed lines match it, as git log -G finds them.")
@author_option
@click.option("--path", help="Only this file, folder or glob, through renames.")
@click.option(
    "--limit", type=COUNT, metavar="N", help=f"At most so many in each list: {DEFAULT_LIMIT}, or with -S or -G all."
)
@format_option("text", "json", help="Text, or one JSON object.")
@window_options
@reading_options
def search(
    options: LedgerOptions,
    window: Window,
    text: tuple[str, ...],
    string: str | None,
    regex: str | None,
    author: str | None,
    path: str | None,
    limit: int | None,
    format: str,
) -> None:
    """Find the commits, files and entities that a text is about."""
    from gitledger.topics.search.text import write_search

    if bool(text) + (string is not None) + (regex is not None) != 1:
        raise click.BadParameter("give one of TEXT, -S STRING and -G REGEX")
    words = sys.stdin.buffer.read(5 * LONGEST_TEXT).decode(errors="replace") if text == ("-",) else " ".join(text)
    with options.session().open_ledger() as ledger:
        ask = ledger.search if text else ledger.search_regex if string is None else ledger.search_string
        found = ask(words or string or regex or "", evolve(window, author=author), path=path, limit=limit)
        write_search(console.output(format), found)
