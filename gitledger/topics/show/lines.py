"""Explains `PATH:LINE`: which commits wrote some lines of a file, at HEAD or in an earlier commit."""

import sys
from contextlib import suppress

from gitledger.errors import NotARepositoryError, QueryError
from gitledger.git.blobs import BlobReader, diff_blobs, find_missing_blobs
from gitledger.render.values import counted
from gitledger.topics.lines.scripts import follow_lines
from gitledger.topics.lines.stored import true_origins
from gitledger.topics.lines.tracing import trace_lines
from gitledger.topics.questions import Questions
from gitledger.topics.show.parts import Facts, Parts, ask_about_writer
from gitledger.topics.show.past_files import as_excerpt
from gitledger.topics.show.things import Past, Thing, split_lines


def explain_lines(ledger: Questions, thing: Thing) -> tuple[Facts, Parts, list[str]]:
    """Return the facts of the lines' main writer, with lists of all writers and of earlier and later changes."""
    ledger.require_layer("lines")
    database, (path, first, last) = ledger.database, split_lines(thing.key)
    commit = thing.then.commit if thing.then else ledger.commit_of("HEAD")
    blob = thing.then.blob if thing.then else database.value("show/lines.file", path=path)
    if not (origins := _origins(ledger, path, thing.then)) and database.value("show/lines.is_missing", blob=blob):
        raise QueryError(
            f"the repository lacks the content of {thing.name}, as a partial clone does", "Fetch it first."
        )
    if not 1 <= first <= min(last, len(origins)):
        revision, wanted = thing.name.partition(":")[0] if thing.then else "HEAD", thing.key.rpartition(":")[2]
        cause = f"{path} has {counted(len(origins), 'line')} of text at {revision}, and so no {wanted}"
        raise QueryError(cause, f"Lines count from 1, as they are in {revision}'s commit.")
    lines = range(first - 1, min(last, len(origins)))
    facts: Facts = {"path": path, "start_line": first, "end_line": lines.stop, "text": _text(ledger, blob, lines)}
    since, later = _since(ledger, path, lines, thing.then) if thing.then else ({}, {})
    writers = database.records("show/lines.writers", origins=origins[lines.start : lines.stop], first=first)
    remarks = []
    if unknown := len(lines) - sum(each["line_count"] for each in writers):
        remarks.append(f"History does not show who wrote {counted(unknown, 'line')} of these.")
    if not writers:
        return facts | since | {"hash": None}, {"commits": [], "earlier_changes": [], **later}, remarks
    of_commit, parts = ask_about_writer(database, writers[0]["hash"])
    changes = database.records("show/lines.changes", numbers=trace_lines(database, commit, path, lines))
    earlier = [each for each in changes if each["hash"] not in {writer["hash"] for writer in writers}]
    if len(writers) > 1:
        remarks.append(f"The facts are of {writers[0]['hash'][:7]}, which wrote more of these lines than any other.")
    return facts | since | of_commit, {"commits": writers, **parts, "earlier_changes": earlier, **later}, remarks


def _origins(ledger: Questions, path: str, then: Past | None) -> list[int]:
    """Return the number of the commit that wrote each line of a file.

    These are stored for HEAD. For any other commit they are computed by replaying the file's history.
    """
    if then:
        return (true_origins(ledger.database, then.commit, [path]) or {}).get(path, [])
    return [origin for origin, count in ledger.database.rows("show/lines.runs", path=path) for _ in range(count)]


def _text(ledger: Questions, blob: str, lines: range) -> str | None:
    with suppress(NotARepositoryError), ledger.sealed_git() as git, BlobReader(git) as blobs:
        return as_excerpt(b"\n".join((blobs.read(blob, sys.maxsize) or b"").split(b"\n")[lines.start : lines.stop]))
    return None


def _since(ledger: Questions, path: str, lines: range, then: Past) -> tuple[Facts, Parts]:
    """Tell what has become of some lines at HEAD, and which commits wrote what now stands in their place."""
    database, facts = ledger.database, dict[str, str | None](as_of=then.commit, at_head=None)
    successors = dict[str, str](database.rows("show/past_file.at_head", commit=then.commit, key=path))
    with ledger.sealed_git() as git:
        missing = find_missing_blobs(git, {then.blob, *successors.values()})
        diffs = {} if missing else dict(diff_blobs(git, [(then.blob, blob) for blob in set(successors.values())]))
    fates = {
        successor: follow_lines(diffs[then.blob, blob].hunks, lines)
        for successor, blob in successors.items()
        if (then.blob, blob) in diffs
    }
    if not fates:
        return facts | {"at_head": None if successors else "the file is gone"}, {"later_changes": []}
    successor = min(fates, key=lambda each: fates[each].changed_line_count)
    now, changed_line_count = fates[successor]
    place = f"{successor}:{now.start + 1}" + f"-{now.stop}" * (len(now) > 1)
    changed = f"changed or moved; in their place is {place}" if now else "removed or moved"
    numbers = trace_lines(database, ledger.commit_of("HEAD"), successor, now) if changed_line_count else []
    changes = database.records("show/lines.changes", numbers=numbers)
    in_ancestors = database.column(
        "show/lines.among_ancestors", commit=then.commit, hashes=[each["hash"] for each in changes]
    )
    later = [each for each in changes if each["hash"] not in in_ancestors]
    return facts | {"at_head": changed if changed_line_count else f"the same, at {place}"}, {"later_changes": later}
