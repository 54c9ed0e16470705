"""`gitledger review`."""

from typing import Annotated, Literal

from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import ReadingOptions, command
from gitledger.errors import GitledgerError

ReviewFormat = Literal["text", "markdown", "json"]


@command
def review(
    options: ReadingOptions,
    target: Annotated[str | None, Argument(metavar="[BASE or A..B]", help="By default, the main branch.")] = None,
    staged: Annotated[bool, Option("--staged", help="Only what is staged.")] = False,
    format: Annotated[ReviewFormat, Option(case_sensitive=False, help="Text, a comment, or one JSON object.")] = "text",
    fail_on: Annotated[Literal["undone"] | None, Option(help="Exit with 1 if a fix is undone.")] = None,
) -> None:
    """Say what history knows about the change in hand."""
    from gitledger.topics.review.text import write_review  # Slow to import.

    with options.session().open_ledger(is_about_history=False) as ledger:  # A review says itself what it lacks.
        found = ledger.review(target, staged=staged)
        write_review(console.output(format), ledger, found)
    if fail_on and found.undone:
        hashes = ", ".join(each.hash[:7] for each in found.undone)
        raise GitledgerError(
            f"the change undoes {hashes}", "Put that code back, or if it is meant, go on without --fail-on."
        )
