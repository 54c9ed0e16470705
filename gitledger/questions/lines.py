"""Whether an answer can draw on the layer `lines`."""

from contextlib import suppress

from gitledger.errors import GitledgerError
from gitledger.store.database import Database


def reach_lines(database: Database, most_commits_to_build: int = 0) -> bool:
    """Tell whether `lines` can answer. In a short enough history, asking for it has a reader build it, if it may."""
    [(is_built, commit_count)] = database.rows("ledger.lines_and_size")
    if not is_built and commit_count <= most_commits_to_build:
        with suppress(GitledgerError):
            database.run("ledger.need_lines")
            return True
    return bool(is_built)
