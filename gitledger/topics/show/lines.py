"""Why some lines of HEAD are as they are."""

import sys
from contextlib import suppress

from gitledger.errors import NotARepositoryError, QueryError
from gitledger.git.blobs import BlobReader
from gitledger.git.text import decode_text
from gitledger.render.values import counted
from gitledger.topics.lines.tracing import trace_lines
from gitledger.topics.questions import Questions
from gitledger.topics.show.parts import LAYOUTS, Facts, Parts, ask_about
from gitledger.topics.show.things import split_lines

_LONGEST_TEXT = 4000


def explain_lines(ledger: Questions, key: str) -> tuple[Facts, Parts, list[str]]:
    """Return the facts of the commit that wrote most of them, all that wrote any, and what came before."""
    ledger.require_layer("lines")
    database, (path, first, last) = ledger.database, split_lines(key)
    [(blob, line_count)] = database.rows("show/lines.file", path=path)
    if not 1 <= first <= min(last, line_count):
        cause = f"{path} has {counted(line_count, 'line')} of text at HEAD, and so no {key.rpartition(':')[2]}"
        raise QueryError(cause, "Lines count from 1, as they are in HEAD's commit.")
    last = min(last, line_count)
    facts: Facts = {"path": path, "start_line": first, "end_line": last, "text": _text(ledger, blob, first, last)}
    writers = database.records("show/lines.writers", path=path, first=first, last=last)
    remarks = []
    if unknown := last - first + 1 - sum(each["line_count"] for each in writers):
        remarks.append(f"History does not show who wrote {counted(unknown, 'line')} of these.")
    if not writers:
        return facts | {"hash": None}, {"commits": [], "earlier_changes": []}, remarks
    of_commit, parts = ask_about(database, LAYOUTS["lines"], writers[0]["hash"], has_lines=True)
    del of_commit["feature"], of_commit["on_head"]
    changes = database.records("show/lines.changes", numbers=trace_lines(database, path, range(first - 1, last)))
    earlier = [each for each in changes if each["hash"] not in {writer["hash"] for writer in writers}]
    if len(writers) > 1:
        remarks.append(f"The facts are of {writers[0]['hash'][:7]}, which wrote more of these lines than any other.")
    return facts | of_commit, {"commits": writers, **parts, "earlier_changes": earlier}, remarks


def _text(ledger: Questions, blob: str, first: int, last: int) -> str | None:
    with suppress(NotARepositoryError), ledger.sealed_git() as git, BlobReader(git) as blobs:
        text = decode_text(b"\n".join((blobs.read(blob, sys.maxsize) or b"").split(b"\n")[first - 1 : last]))
        return text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)
    return None
