"""What the commonest commands cost, as far as that can be counted without a clock.

To raise a number here is to slow every user down. Look for another way first, and run the benchmarks.
"""

import json
import subprocess
import sys

SLOW_TO_IMPORT = {
    "asyncio",
    "mcp",
    "multiprocessing",
    "packaging",
    "psutil",
    "pydantic",
    "rich.console",
    "tree_sitter",
    "yaml",
}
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
    own = [name for name in costs["modules"] if name.startswith("gitledger")]
    return costs | {"own modules": len(own), "libraries": set(costs["modules"])}


def test_a_trivial_query_and_an_update_of_one_commit(repo):
    repo.commit()
    repo.ledger.update()
    query = costs_of(repo, "sql", "select 1")
    assert (query["git"], query["statements"], query["own modules"]) == (5, 9, 67)
    assert query["libraries"] & SLOW_TO_IMPORT == set()
    repo.commit("fix: a crash")
    update = costs_of(repo, "index")
    assert (update["git"], update["statements"], update["own modules"]) == (9, 39, 128)
    assert update["libraries"] & SLOW_TO_IMPORT <= {"yaml"}
