"""`gitledger board`."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from gitledger.cli.options import OutputOptions, ReadingOptions, command
from gitledger.topics.entities.board_text import write_board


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
