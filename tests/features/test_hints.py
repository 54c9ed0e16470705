"""What one message says about its feature. No repository is needed."""

import pytest

from gitledger.topics.features.hints import feature_hints
from gitledger.topics.messages.message import parse_message


@pytest.mark.parametrize(
    ("subject", "declared"),
    [
        ("feat(cart): tips", "cart"),
        ("cart, pay: tips", "cart"),
        ("feat({react,vue}-query): tips", "react-query"),
        *((f"{file}: tips", "cart") for file in ("cart.py", "cart.mts", "cart.pl", "cart_test.go", "cart_test")),
        ("socket.io: tips", "socket.io"),
        *((subject, None) for subject in ("feat: tips", "fix(SHOP-7): a", "Cargo.toml: a", "cleanup: a", "fix(12): a")),
    ],
)
def test_the_name_that_a_scope_stands_for(subject, declared):
    assert feature_hints(parse_message(subject)).declared == declared


@pytest.mark.parametrize(("subject", "ticket"), [("SHOP-7 tips", "SHOP-7"), ("UTF-8", None), ("GO-2031-1234", None)])
def test_tickets(subject, ticket):
    assert feature_hints(parse_message(subject)).ticket == ticket
