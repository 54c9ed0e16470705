"""Which ids a message claims to work on. No repository is needed."""

import pytest

from gitledger.topics.entities.claims import ids_named_by
from gitledger.topics.messages.message import parse_message


@pytest.mark.parametrize(
    ("subject", "body", "claimed"),
    [
        ("WORK-012: log in", "", "work-12"),
        ("Log in (work-445/446)", "", "work-445 work-446"),
        ("Log in, work-195 to 197", "", "work-195 work-196 work-197"),
        ("Log in", "Implements WORK-12", "work-12"),
        ("Log in", "- WORK-12: the form", "work-12"),
        ("Merge branch 'work-12-login' into work-13", "", "work-12"),
        # Near misses.
        ("Log in, unblocks WORK-13", "", ""),
        ("Add task WORK-13", "", ""),
        ('Revert "WORK-12: log in"', "", ""),
        ("Log in", "It is like the form of WORK-12.", ""),
        ("WORK-12, 3 more tests", "", "work-12"),
    ],
)
def test_claims(subject, body, claimed):
    named = ids_named_by(parse_message(subject, body))
    names = {each.name for each in named if each.is_in_subject or each.has_line}
    assert {name for name in names if name.startswith("work-") and name[5:].isdigit()} == set(claimed.split())
