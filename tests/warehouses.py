"""Two real databases that get nothing but changes, each by the manual's recipe."""

import re
import sqlite3
from contextlib import chdir, closing

import duckdb

from tests.support import ROOT

MANUAL = (ROOT / "docs/following.md").read_text()
[APPLY] = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)
[SQLITE_SCRIPT] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
CONDITION = "commits.hash is not distinct from changes.hash"


def in_order(rows):
    return sorted(map(repr, rows))


def apply_to_duckdb(connection, view, key, file):
    """Run the recipe, with another view and key in the place of its example's."""
    assert CONDITION in APPLY
    conditions = " and ".join(CONDITION.replace("hash", f'"{name}"') for name in key)
    script = APPLY.replace(CONDITION, conditions).replace("commits", view).replace("changes.parquet", str(file))
    with connection.cursor() as session:
        session.execute(script).fetchall()


class Warehouses:
    def __init__(self, repo, folder):
        self.repo, self.folder = repo, folder
        self.duckdb, self.recipe = duckdb.connect(), {"__name__": "recipe"}
        exec(SQLITE_SCRIPT, self.recipe)

    def assert_duckdb_follows_all_views(self):
        self.repo.run(
            "export", "--all", "-o", self.folder / "out", "--state", self.folder / "state", "--format=parquet"
        )
        with self.repo.ledger.open() as opened:
            unbuilt = opened.unbuilt_views()
            for each in (each for each in opened.schema() if each.view not in unbuilt):
                apply_to_duckdb(self.duckdb, each.view, each.key, self.folder / f"out/{each.view}.parquet")
                copied = self.duckdb.sql(f"from {each.view}").fetchall()
                assert in_order(copied) == in_order(opened.sql(f"from {each.view}").rows), each.view

    def assert_sqlite_follows(self, *views):
        with chdir(self.folder), closing(sqlite3.connect("warehouse.sqlite")) as db, self.repo.ledger.open() as opened:
            for view in views:
                self.recipe["copy_changes"](opened, view, db)
                wanted = (tuple(map(self._as_stored, row)) for row in opened.sql(f"from {view}").rows)
                assert in_order(db.execute(f"select * from {view}")) == in_order(wanted), view

    def _as_stored(self, value):
        return int(value) if isinstance(value, bool) else self.recipe["storable"](value)
