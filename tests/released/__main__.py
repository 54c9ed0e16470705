import json
import lzma
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.trials import view_names
from tests.released import COMMANDS, FOLDER, make_history, view_as_text

format_version, command = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "repo")

    def run(*arguments):
        return subprocess.check_output([command, *arguments], cwd=path, text=True, env=os.environ | {"TZ": "UTC"})

    make_history(path, lambda: run("index"))
    ledger, views = path / ".git/gitledger/ledger.duckdb", {}
    with duckdb.connect(ledger, read_only=True) as connection:
        for view in view_names(connection):
            columns = connection.sql(f"from {view}").columns
            views[view] = {"columns": columns, "rows": view_as_text(connection, view, columns)}
    answers = {"views": views, "commands": {" ".join(each): run(*each) for each in COMMANDS}}
    (FOLDER / f"format-{format_version}.json").write_text(json.dumps(answers, indent=1) + "\n")
    (FOLDER / f"format-{format_version}.duckdb.xz").write_bytes(lzma.compress(ledger.read_bytes()))
