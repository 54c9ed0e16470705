"""What the page holds, and how much of it. `page/data.js` describes each table, and the page says each cut in place."""

from typing import Any

from gitledger.output.forge import Forge
from gitledger.questions.lines import reach_lines
from gitledger.questions.status import is_shallow
from gitledger.report.release_notes import notes_tables
from gitledger.report.tables import Table, table_of
from gitledger.store.database import Database

MOST_COMMITS_TO_BUILD_LINES = 10_000
MOST_FULL_HASHES = 20_000
MOST_NAMED_COMMITS = 90_000
MOST_NOTED_COMMITS = 15_000
MOST_EVENTS = 100_000
_FULL_DIGITS, _SHORT_DIGITS = 64, 12


def gather(database: Database, forge: Forge | None = None) -> dict[str, Any]:
    """Return the page's data."""
    # This comes first, because building a layer opens a new connection.
    has_lines = reach_lines(database, MOST_COMMITS_TO_BUILD_LINES)
    database.run("report/numbering.clear")
    database.run("report/numbering.create")
    commit_count = database.value("report/history.commit_count")

    def table(name: str, **parameters: int) -> Table:
        result = database.stream(f"report/{name}", **parameters)
        return table_of(result.columns, result.rows)

    return {
        "head": database.value("report/history.head"),
        "is_shallow": is_shallow(database),
        "forge": forge and {"commit": forge.commit(""), "pull_request": forge.pull_request(""), "file": forge.file("")},
        "commits": table(
            "history.commits",
            digits=_FULL_DIGITS if commit_count <= MOST_FULL_HASHES else _SHORT_DIGITS,
            first_named=commit_count - MOST_NAMED_COMMITS,
        ),
        **{name: table(f"history.{name}") for name in ("people", "features", "fixes", "files", "problems")},
        **{name: table(f"history.{name}") if has_lines else None for name in ("blame", "suspects")},
        "releases": table("releases.releases"),
        **notes_tables(database, forge, MOST_NOTED_COMMITS),
        **{name: table(f"plans.{name}") for name in ("entities", "texts", "links", "stays", "flow")},
        "events": table("plans.events", limit=MOST_EVENTS),
    }
