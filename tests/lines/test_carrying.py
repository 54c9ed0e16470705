"""Which added lines only say removed ones again. No repository is needed."""

import pytest

from gitledger.topics.lines.carrying import FileDiff, find_carries

OTHER_WORK = [f"    total_{number} = price(cart, {number})" for number in range(8)]
STATEMENTS = [f"    release_the_lock_number_{number}(connection)" for number in range(4)]


def carried_when_moved(moving):
    """Take lines out at the top of a file, and put them back further down among new ones. Return those carried."""
    text = "".join([*(f"\n-{line}" for line in moving), *(f"\n+{line}" for line in moving + OTHER_WORK)])
    hunks = [(1, len(moving), 0), (20, 0, len(moving + OTHER_WORK))]
    return [carry.old_line for carry in find_carries([FileDiff("a.py", "a.py", hunks, text.encode())])]


@pytest.mark.parametrize(
    ("moving", "is_a_move"),
    [(STATEMENTS[:1], False), (STATEMENTS[:2], False), (STATEMENTS, True), (["def close(pool):", STATEMENTS[0]], True)],
    ids=["a statement", "two statements", "a block", "a function"],
)
def test_a_few_statements_in_a_new_order_are_a_change_and_no_move(moving, is_a_move):
    assert carried_when_moved(moving) == (list(range(1, len(moving) + 1)) if is_a_move else [])
