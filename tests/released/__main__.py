import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.trials import view_names
from tests.released import COMMANDS, FOLDER, make_workspace, view_as_text

DEEP = ("--with", "lines", "--with", "functions", "--with", "words")


def record(connection, views):
    columns = {view: connection.sql(f"from {view}").columns for view in views}
    return {view: {"columns": each, "rows": view_as_text(connection, view, each)} for view, each in columns.items()}


release, command = sys.argv[1:]
format_version = int(release.split("-")[1])
with tempfile.TemporaryDirectory() as folder:
    path, data_set = Path(folder, "api"), Path(folder, ".gitledger")

    def run(*arguments):
        return subprocess.check_output([command, *arguments], cwd=path, text=True, env=os.environ | {"TZ": "UTC"})

    make_workspace(Path(folder), format_version, lambda: run("index", *DEEP))
    ledger = path / ".git/gitledger/ledger.duckdb"
    with duckdb.connect(ledger, read_only=True) as connection:
        views = record(connection, view_names(connection))
    (FOLDER / f"{release}.duckdb.xz").write_bytes(lzma.compress(ledger.read_bytes()))
    answers = {"views": views, "commands": {" ".join(each): run(*each) for each in COMMANDS}}

    run("index", "-W", folder, *DEEP)
    with duckdb.connect() as connection:
        for view in views:
            rows = connection.read_parquet(f"{data_set}/{view}/*/*.parquet", hive_partitioning=True)
            # The files hold a duration as seconds, and a workspace reads it as an interval.
            intervals = " replace (to_seconds(duration) as duration)" * ("duration" in rows.columns)
            rows.select(f"repo, * exclude (repo){intervals}").create_view(view)
        answers["data_set"] = record(connection, views)
    shutil.make_archive(str(FOLDER / f"{release}-data-set"), "xztar", folder, data_set.name)
    (FOLDER / f"{release}.json").write_text(json.dumps(answers, indent=1) + "\n")
