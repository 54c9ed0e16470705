"""Which added lines only say removed ones again. No repository is needed."""

import pytest

from gitledger.topics.lines.carrying import find_carries
from gitledger.topics.lines.sides import FileDiff

OTHER_WORK = [f"    total_{number} = price(cart, {number})" for number in range(8)]
STATEMENTS = [f"    release_the_lock_number_{number}(connection)" for number in range(4)]


def carried_when_moved(moving):
    """Take lines out at the top of a file, and put them back further down among new ones. Return those carried."""
    text = "".join([*(f"\n-{line}" for line in moving), *(f"\n+{line}" for line in moving + OTHER_WORK)])
    hunks = [(1, len(moving), 0), (20, 0, len(moving + OTHER_WORK))]
    carries = find_carries([FileDiff("a.py", "a.py", hunks, text.encode())])
    return [carry.old_line for carry in carries if not carry.is_reworded]


def is_reworded(before, after, *, in_place=True, path="a.c"):
    hunks = [(1, 1, 1)] if in_place else [(1, 1, 0), (50, 0, 1)]
    return any(
        carry.is_reworded for carry in find_carries([FileDiff(path, path, hunks, b"\n-%b\n+%b" % (before, after))])
    )


@pytest.mark.parametrize(
    ("moving", "is_a_move"),
    [(STATEMENTS[:1], False), (STATEMENTS[:2], False), (STATEMENTS, True), (["def close(pool):", STATEMENTS[0]], True)],
    ids=["a statement", "two statements", "a block", "a function"],
)
def test_a_few_statements_in_a_new_order_are_a_change_and_no_move(moving, is_a_move):
    assert carried_when_moved(moving) == (list(range(1, len(moving) + 1)) if is_a_move else [])


@pytest.mark.parametrize(
    ("before", "after", "in_place", "elsewhere"),
    [
        (b"if (conn->bits.proxy)", b"if (!data->bits.proxy)", True, True),
        (b"size = count(items);", b"length = measure(cart, items);", True, False),
        (b"size = count(items);", b"raise Empty from None", False, False),
        (b"n = a + 1;", b"n = a + 2;", True, False),
        (b"// Count the items", b"// Count all the items", False, False),
        (b"   count the items */", b"   count all the items */", False, False),
        (b"send(peer, '\0', size);", b"send(peer, '\0\0', size + 1);", True, True),
    ],
    ids=["much alike", "half alike", "unlike", "short", "a comment", "its end", "zero bytes"],
)
def test_a_line_from_elsewhere_must_be_more_alike_than_one_in_place(before, after, in_place, elsewhere):
    assert (is_reworded(before, after), is_reworded(before, after, in_place=False)) == (in_place, elsewhere)


def test_prose_is_not_followed_by_its_words():
    assert not is_reworded(b"Call open() first.", b"Call close() first.", path="guide.md")
