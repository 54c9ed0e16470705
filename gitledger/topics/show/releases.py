"""What `show` says of a commit's releases: that it has none yet, and which versions have the bug that it fixes."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import BlobReader
from gitledger.git.text import decode_text
from gitledger.store.database import Database
from gitledger.topics.lines.affected import Beginning, find_affected_versions
from gitledger.topics.questions import Questions
from gitledger.topics.show.parts import Parts

_GROUNDS = {"setting": "fixes.causes states it", "message": "the fix's message blames it"}
_LONGEST_LINE = 200


def why_in_no_release(database: Database) -> str:
    """Explain why no release brings the chosen commit."""
    return str(database.value("show/release.standing"))


def explain_bugs(ledger: Questions, fixes: Sequence[str]) -> dict[str, tuple[Parts, str]]:
    """Return for each fix the parts that tell which versions have its bug, and a remark on how sure that is."""
    if not ledger.database.value("show/release.has_releases"):
        return {fix: ({}, "Which versions have the bug is not known: no tag is a release.") for fix in fixes}
    found = find_affected_versions(ledger.database, fixes, is_shallow=ledger.is_shallow())
    files = _read_files(ledger, {each.blob for own in found.values() for each in own.beginnings if each.blob})
    return {
        fix: (
            {
                "affected": [each._asdict() for each in own.possible],
                "likely_affected": [each._asdict() for each in own.likely],
                "beginnings": [_as_row(each, files) for each in own.beginnings],
            },
            own.summary,
        )
        for fix, own in found.items()
    }


def _read_files(ledger: Questions, blobs: set[str]) -> dict[str | None, list[bytes]]:
    """Only git has the text of a line. Without the repository, its place must do."""
    with suppress(NotARepositoryError):
        if blobs:
            with ledger.repository.sealed_briefly() as git, BlobReader(git) as reader:
                return {blob: (reader.read(blob, sys.maxsize) or b"").split(b"\n") for blob in blobs}
    return {}


def _as_row(beginning: Beginning, files: dict[str | None, list[bytes]]) -> dict[str, Any]:
    traced, number = beginning.traced, beginning.line_number or 0
    line = b"".join(files.get(beginning.blob, [])[number - 1 : number])
    return {
        "range": "likely" if beginning.is_likely else "not ruled out",
        "origin": beginning.origin,
        "date": beginning.date,
        "subject": beginning.subject,
        "evidence": f"{traced[:7]}^:{beginning.path}:{number}" if traced else _GROUNDS[beginning.ground],
        "line": decode_text(line).strip()[:_LONGEST_LINE] or None,
    }
