"""What the commonest commands cost, as far as that can be counted without a clock.

To raise a number here is to slow every user down. Look for another way first, and run the benchmarks.
"""

import json
import subprocess
import sys

COUNTING = """
import atexit, json, sys
import duckdb
costs, known = {"git": 0, "statements": 0}, set(sys.modules)

def count_processes(event, _):
    costs["git"] += event == "subprocess.Popen"

def execute(*arguments, execute=type(duckdb.default_connection()).execute):
    costs["statements"] += 1
    return execute(*arguments)

sys.addaudithook(count_processes)
type(duckdb.default_connection()).execute = execute
atexit.register(lambda: print(json.dumps(costs | {"modules": sorted(sys.modules.keys() - known)})))
from gitledger.__main__ import main
main()
"""


def costs_of(repo, *arguments):
    output = subprocess.check_output([sys.executable, "-c", COUNTING, *arguments], cwd=repo.path, text=True)
    costs = json.loads(output.splitlines()[-1])
    packages = {name.partition(".")[0] for name in costs["modules"]} - sys.stdlib_module_names
    own = [name for name in costs["modules"] if name.startswith("gitledger")]
    libraries = {name for name in packages - {"gitledger", "duckdb"} if not name.startswith("_")}
    return {"git": costs["git"], "statements": costs["statements"], "own modules": len(own), "libraries": libraries}


def test_a_trivial_query_and_an_update_of_one_commit(repo):
    repo.commit()
    repo.ledger.update()
    libraries = {"annotated_doc", "attr", "attrs", "rich", "shellingham", "typer"}
    query = costs_of(repo, "sql", "select 1")
    repo.commit("fix: a crash")
    update = costs_of(repo, "index")
    print(query, update)
    assert 0
