"""`gitledger board`."""

import click

from gitledger.cli import program
from gitledger.cli.options import LedgerOptions, output_options, reading_options, type_option
from gitledger.render.output import Output
from gitledger.topics.entities.board_text import write_board


@program.command()
@click.argument("milestone", required=False, help="Only the parts of this milestone, epic or spec.")
@click.option("--at", metavar="WHEN|REF", help="As HEAD's first-parent line stood then.")
@type_option
@click.option("--where", multiple=True, metavar="FIELD=VALUE", help="Only those with this attribute.")
@click.option("--all", "everything", is_flag=True, help="Also list what is done, dropped or archived.")
@output_options
@reading_options
def board(
    options: LedgerOptions,
    output: Output,
    milestone: str | None,
    at: str | None,
    types: str | None,
    where: tuple[str, ...],
    everything: bool,
) -> None:
    """Show the entities by state, now or then."""
    wanted = dict(map(_field_and_value, where))
    with options.session().open_ledger() as ledger:
        items = ledger.board(at, types=types or (), where=wanted, milestone=milestone)
        write_board(output, ledger, items, unfolded=everything, heading=None if at else milestone)


def _field_and_value(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not (equals and field.strip()):
        raise click.BadParameter("give a field and a value, such as milestone=v1.0", param_hint="--where")
    return field.strip(), value.strip()
