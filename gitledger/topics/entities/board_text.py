"""The board as text for people."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import shorten

from rich.cells import cell_len, set_cell_size

from gitledger.render.output import Output
from gitledger.topics.entities.questions import NONE_FOUND, EntityQuestions
from gitledger.topics.entities.records import BoardItem, Progress

_FINISHED_GROUPS = ("done", "dropped", "archived")
_UNKNOWN = "no known state"
_WIDEST_STATUS = 24
_LONGEST_MESSAGE = 240
_PARENTHESIS = re.compile(r"(?<=\S) +\(.*")


def write_board(
    output: Output, ledger: EntityQuestions, items: Sequence[BoardItem], *, unfolded: bool, heading: str | None = None
) -> None:
    """Write the board, and warn of files that cannot be read.

    `heading` names a milestone or epic whose progress is written above the board. Done, dropped and archived entities
    are only counted, unless `unfolded` is set.
    """
    for fault in ledger.entity_faults():
        output.warn(fault)
    if not items:
        output.note("No entity matches." if ledger.entity_ids() else NONE_FOUND)
    if not output.is_for_people:
        output.records(BoardItem, items)
        return
    for parent in ledger.progress(heading) if heading else ():
        output.lines([f"{parent.entity_id}  {parent.title or ''}{_progress(parent)}".rstrip(), ""])
    output.lines(_board_lines(items, unfolded))


def _board_lines(items: Sequence[BoardItem], unfolded: bool) -> Iterator[str]:
    """Yield one group of lines for each state. The items must be sorted by state."""
    groups = [(name, list(group)) for name, group in groupby(items, _group_name)]
    is_all_finished = all(name in _FINISHED_GROUPS for name, _ in groups)
    shown = {name: group for name, group in groups if unfolded or is_all_finished or name not in _FINISHED_GROUPS}
    for number, (name, group) in enumerate(shown.items()):
        yield from [""] * bool(number)
        yield f"{name} ({len(group):,})"
        rows = [_cells(item) for item in group]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for item, row in zip(group, rows, strict=True):
            cells = (set_cell_size(cell, width) for cell, width in zip(row, widths, strict=True) if width)
            yield f"  {'  '.join(cells)}  {item.title or ''}{_progress(item)}{_remark(item)}".rstrip()
            if item.is_unblocked and item.blocked_in:
                yield f"      blocked in {item.blocked_in[:7]}: {shorten(item.block_message or '', _LONGEST_MESSAGE)}"
    if folded := [f"{len(group):,} {name}" for name, group in groups if name not in shown]:
        yield from ("", f"{', '.join(folded)}; --all lists them.")
    if any(item.status for item in shown.get(_UNKNOWN, ())):
        yield from ("", "To give a status its state, name it in gitledger.toml under [entities.states].")


def _group_name(item: BoardItem) -> str:
    return "archived" if item.is_archived else item.state or _UNKNOWN


def _cells(item: BoardItem) -> tuple[str, str, str, str]:
    status = item.status or ""
    if len(status) > _WIDEST_STATUS:
        status = _PARENTHESIS.sub("", status)
    return (
        item.entity_id,
        status if len(status) <= _WIDEST_STATUS else f"{status[: _WIDEST_STATUS - 1]}…",
        str(item.status_since.date()) if item.status_since else "",
        f"{item.checked_count}/{item.criteria_count}" if item.criteria_count else "",
    )


def _progress(parent: BoardItem | Progress) -> str:
    return f"  [{parent.done_part_count:,} of {parent.part_count:,} done]" if parent.part_count else ""


def _remark(item: BoardItem) -> str:
    if item.is_unblocked:
        return "  [unblocked: its blockers are done]"
    return f"  [waits for {', '.join(item.waits_for)}]" if item.waits_for and item.state not in _FINISHED_GROUPS else ""
