"""How much of an edit a change must take back. No repository is needed."""

import pytest

from gitledger.topics.review.patches import Patch
from gitledger.topics.review.undoing import Undoer

CHECKS = [f"    check_{number}(cart_{number}, limit_{number})" for number in range(10)]


def patch(*lines):
    around = (" def total(cart, discount):", *lines, "     return sum(cart) - discount")
    return Patch("cart.py", "\n".join(["\n@@ -1 +1 @@", *around]).encode())


@pytest.mark.parametrize(("dropped_count", "is_undone"), [(10, True), (8, True), (5, False), (1, False)])
def test_most_of_an_edit_must_go(dropped_count, is_undone):
    [fix] = patch(*(f"+{line}" for line in CHECKS)).edits
    change = patch(*(("-" if number < dropped_count else " ") + line for number, line in enumerate(CHECKS)))
    assert any(Undoer([change]).places(fix, change)) == is_undone
