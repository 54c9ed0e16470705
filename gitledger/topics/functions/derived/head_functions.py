"""Stores the position and complexity of each function at HEAD."""

from gitledger.config import Config
from gitledger.git.blobs import BlobReader
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.functions.grammars import grammar_of
from gitledger.topics.functions.layer import Unread, read_outline
from gitledger.topics.functions.outline import Function


def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, _config: Config) -> None:
    """Parse the files that differ between the old and the new HEAD."""
    paths = [path for path in change.head_paths if grammar_of(path)] if change else None
    if paths == []:
        return
    rows = []
    with BlobReader(git) as blobs:
        for path, blob in database.rows("functions/derived/head_functions.files", paths=paths):
            if not isinstance(outline := read_outline(blobs, grammar_of(path), blob), Unread):
                rows += [(path, *function) for function in dict.fromkeys(outline)]
    database.run("functions/derived/head_functions.clear", paths=paths)
    database.append("derived.head_functions", ["path", *Function._fields], rows)
