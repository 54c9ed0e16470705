"""How much of an edit a change must take back. No repository is needed."""

import pytest

from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.lost_checks import CheckFinder
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.undoing import Undoer, effects_of

STEPS = [f"    step_{number}(cart_{number}, limit_{number})" for number in range(10)]


def patch(*lines):
    around = (" def total(cart, discount):", *lines, "     return sum(cart) - discount")
    return ParsedPatch("cart.py", "\n".join(["\n@@ -1 +1 @@", *around]).encode())


@pytest.mark.parametrize(("dropped_count", "is_undone"), [(10, True), (8, True), (5, False), (1, False)])
def test_most_of_an_edit_must_go(dropped_count, is_undone):
    [fix] = effects_of([patch(*(f"+{line}" for line in STEPS))])
    change = patch(*(("-" if number < dropped_count else " ") + line for number, line in enumerate(STEPS)))
    files = BaseFiles([change], read=lambda _: b"")
    counter_edit = Undoer(files, CheckFinder(files)).find_counter_edit(fix, change)
    assert bool(counter_edit and counter_edit.takes_back) == is_undone
