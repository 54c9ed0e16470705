"""`gitledger review`."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from gitledger.cli import console, program
from gitledger.cli.options import LedgerOptions, format_option, reading_options
from gitledger.errors import GitledgerError
from gitledger.render.values import some_of

if TYPE_CHECKING:
    from gitledger.topics.review.records import Review

# The exit statuses.
_UNDONE, _INCOMPLETE, _ERROR = 1, 3, 4


@program.command()
@click.argument(
    "target", required=False, metavar="[BASE or A..B]", help="By default, the nearest main or maintenance branch."
)
@click.option("--staged", is_flag=True, help="Only what is staged.")
@format_option("text", "markdown", "json", help="Text, a comment for a pull request, or one JSON object.")
@click.option(
    "--fail-on",
    multiple=True,
    metavar="undone,incomplete",
    help="Exit with 1 if a fix is undone, or with 3 if not all was read.",
)
@reading_options
def review(options: LedgerOptions, target: str | None, staged: bool, format: str, fail_on: tuple[str, ...]) -> None:
    """Say what history knows about the change in hand. An error has the status 4."""
    reasons = {word.strip().lower() for words in fail_on for word in words.split(",")}
    if unknown := reasons - {"undone", "incomplete"}:
        raise click.BadParameter(f"--fail-on takes undone and incomplete, not {min(unknown)!r}")
    if staged and not target and (pushed := _range_of_pre_commit()):
        target, staged = pushed, False
    found = _write_review(options, target, staged, format)
    if "undone" in reasons and found.undone:
        cause = f"the change undoes {some_of([each.hash[:7] for each in found.undone], 10)}"
        console.fail(GitledgerError(cause, "Put that code back, or if it is meant, go on without --fail-on."), _UNDONE)
    if "incomplete" in reasons and not found.is_complete:
        console.fail(GitledgerError("the review is incomplete", " ".join(found.remarks)), _INCOMPLETE)


def _write_review(options: LedgerOptions, target: str | None, staged: bool, format: str) -> "Review":
    """Write the review and return it, or else end with the status of an error."""
    from gitledger.topics.review.text import write_failure, write_review  # Slow to import.

    output, found = console.output(format), None
    try:
        # A review reports missing history itself.
        with options.session().open_ledger(is_about_history=False) as ledger:
            write_review(output, ledger, found := ledger.review(target, staged=staged))
        output.stream.flush()
    except Exception as error:
        if found and isinstance(error, BrokenPipeError):  # A reader such as `head` has left. The verdict stands.
            return found
        if format == "markdown" and not found:
            with suppress(OSError):
                write_failure(output, error)
        console.fail(error, _ERROR)
    return found


def _range_of_pre_commit() -> str | None:
    """Return the range that pre-commit asks about, if any.

    Under `pre-commit run --from-ref A --to-ref B`, and before a push, nothing is staged and those commits are meant.
    """
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return f"{start}..{end}" if start and end else None
