"""The earlier fixes to the functions that a change touches. This needs the layer `functions`."""

from collections.abc import Container

from gitledger.git.blobs import BlobReader, diff_blobs
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.functions.changes import compare_functions
from gitledger.topics.functions.grammars import grammar_of
from gitledger.topics.functions.layer import Unread, read_outline
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.records import FixedFunction


def find_fixed_functions(
    database: Database, history: BaseHistory, git: SealedGit, change: ProposedChange, read_paths: Container[str]
) -> list[FixedFunction]:
    """Return the functions that the change touches and that were fixed before, the most often fixed first."""
    entries = [each for each in change.entries if each.path in read_paths and each.old_blob and grammar_of(each.path)]
    diffs, touched = dict(diff_blobs(git, [(each.old_blob, each.blob) for each in entries])), []
    with BlobReader(git) as blobs:
        for each in entries:
            old, new = (read_outline(blobs, grammar_of(each.path), blob) for blob in (each.old_blob, each.blob))
            if not isinstance(old, Unread) and not isinstance(new, Unread):
                changes = compare_functions(old, new, diffs[each.old_blob, each.blob].hunks)
                touched += [{"path": each.path, "name": one.name} for one in changes if one.change != "added"]
    if not touched:
        return []
    rows = database.rows(
        "review.fixed_functions", functions=touched, ancestors=history.ancestors, touched=history.touched
    )
    return [FixedFunction(*row) for row in rows]
