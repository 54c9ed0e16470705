"""`gitledger history` and `gitledger board`."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from gitledger.cli.options import Author, OutputOptions, ReadingOptions, WindowOptions, command
from gitledger.topics.entities.board_text import write_board
from gitledger.topics.entities.timeline_text import write_history


@command
def history(
    options: ReadingOptions,
    printing: OutputOptions,
    period: WindowOptions,
    entity: Annotated[str | None, Argument(metavar="[ID or PATH]", help="By default, the feed of all.")] = None,
    types: Annotated[str | None, Option("--type", metavar="A,B", help="Only entities of these types.")] = None,
    author: Author = None,
    status: Annotated[str | None, Option(help="Only events in which the status became this.")] = None,
    limit: Annotated[int | None, Option(min=0, max=10**9, help="At most this many events.")] = None,
    everything: Annotated[bool, Option("--all", help="Fold nothing, and feed all kinds of event.")] = False,
) -> None:
    """Show one entity's timeline, or the feed of all, newest first."""
    with options.session().open_ledger() as ledger:
        window = period.window(author)
        events = ledger.history(entity, window, type=types, status=status, limit=limit, everything=everything)
        write_history(printing.output, ledger, entity, events, unfolded=everything, limit=limit)


@command
def board(
    options: ReadingOptions,
    printing: OutputOptions,
    milestone: Annotated[str | None, Argument(help="Only the parts of this milestone, epic or spec.")] = None,
    at: Annotated[str | None, Option(metavar="WHEN|REF", help="As HEAD's first-parent line stood then.")] = None,
    types: Annotated[str | None, Option("--type", metavar="A,B", help="Only entities of these types.")] = None,
    where: Annotated[list[str] | None, Option(metavar="FIELD=VALUE", help="Only those with this attribute.")] = None,
    everything: Annotated[bool, Option("--all", help="Also list what is done, dropped or archived.")] = False,
) -> None:
    """Show the entities by state, now or then."""
    wanted = dict(map(_field_and_value, where or ()))
    with options.session().open_ledger() as ledger:
        items = ledger.board(at, types=types or (), where=wanted, milestone=milestone)
        write_board(printing.output, ledger, items, unfolded=everything, heading=None if at else milestone)


def _field_and_value(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not (equals and field.strip()):
        raise BadParameter("give a field and a value, such as milestone=v1.0", param_hint="--where")
    return field.strip(), value.strip()
