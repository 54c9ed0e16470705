"""Adds to `show` the versions that are affected by the bug that a commit fixes."""

from collections.abc import Sequence
from typing import Any

from gitledger.topics.lines.affected import Beginning, find_affected_versions
from gitledger.topics.questions import Questions
from gitledger.topics.show.parts import Parts


def explain_bugs(ledger: Questions, fixes: Sequence[str]) -> dict[str, tuple[Parts, str]]:
    """Return for each fix the parts that tell which versions have its bug, and a remark on how sure that is."""
    return {
        fix: (
            {
                "affected": [each._asdict() for each in own.possible],
                "likely_affected": [each._asdict() for each in own.likely],
                "beginnings": [_as_row(each) for each in own.beginnings],
            },
            own.summary,
        )
        for fix, own in find_affected_versions(ledger, fixes).items()
    }


def _as_row(beginning: Beginning) -> dict[str, Any]:
    row = beginning._asdict()
    return {"range": "likely" if row.pop("is_likely") else "not ruled out"} | row
