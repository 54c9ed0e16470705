"""What the commonest commands cost, as far as that can be counted without a clock.

Each number is a ceiling. To raise one is to slow every user down. Look for another way first, and run the benchmarks.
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


def above(costs, ceilings):
    """Return the costs that pass their ceilings. A count of nothing means that the counting is broken."""
    return {name: costs[name] for name, ceiling in ceilings.items() if not 0 < costs[name] <= ceiling}


def test_a_trivial_query_and_an_update_of_one_commit(repo):
    repo.commit()
    repo.ledger.update()
    query = costs_of(repo, "sql", "select 1")
    assert above(query, {"git": 5, "statements": 10, "own modules": 75}) == {}
    assert query["libraries"] & {*SLOW_TO_IMPORT, "re2"} == set()
    repo.commit("fix: a crash")
    update = costs_of(repo, "index")
    assert above(update, {"git": 9, "statements": 62, "own modules": 205}) == {}
    assert update["libraries"] & SLOW_TO_IMPORT <= {"yaml"}
