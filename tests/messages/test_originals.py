"""The words by which a backport names its original."""

import pytest

from gitledger.topics.messages.originals import originals_in


@pytest.mark.parametrize(
    ("message", "originals"),
    [
        ("Round down\n(cherry picked from commit 4f2a9c1)", ["4f2a9c1"]),
        ("[PR #8/4f2a9c1 backport][3.14] Round down (#9)", ["#8", "4f2a9c1"]),
        ("[PR #8/4f2a9c1 backport] Round down\n(cherry picked from commit 4f2a9c1d0)", ["4f2a9c1d0", "#8"]),
        ("Patchback/backports/3.9/4f2a9c1/pr 8 (#9)", ["4f2a9c1"]),
        ("Round down\nBackport of 4f2a9c1", ["4f2a9c1"]),
        ("Round down\nThis is a manual backport of PR #8.", ["#8"]),
        ("Round down (backport #8) (#9)", ["#8"]),
        ("Backport PR #8: Round down", ["#8"]),
        ("Round down\nBACKPORT OF 4F2A9C1 and 9be01d2\r", ["4f2a9c1", "9be01d2"]),
        ("Round down\ncommit 4f2a9c1 upstream.", ["4f2a9c1"]),
        ("Round down\n[ Upstream commit 4f2a9c1 ]", ["4f2a9c1"]),
        ("Round down\nCherry-picked-from: 4f2a9c1", ["4f2a9c1"]),
        ("Round down\nIt needs a backport of 4f2a9c1 first.", []),
        ("Round down\nPartial backport of 4f2a9c1", []),
        ("Round down\nBackport of 4f2a9c1 is not possible here.", []),
        ("Round down\nStill to do: backport 4f2a9c1", []),
        ("Round down\nCherry-picked from #8", []),
        ("Round down\n- [ ] Backport #8", []),
        ('Revert "[PR #8/4f2a9c1 backport][3.14] Round down"', []),
        ("Bump lua\nRelease notes\n- Backport of #8", []),
    ],
)
def test_originals(message, originals):
    subject, _, body = message.partition("\n")
    assert originals_in(subject, body) == originals
