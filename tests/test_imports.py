"""Imports between the packages run one way."""

import ast
import re
import subprocess
import sys

import gitledger
from tests.support import ROOT

BASICS = {"errors", "config", "machine", "python_files", "records", "shared_constants", "sqlfiles"}
# What each package or module may import besides the basics. Each names only those above it.
ALLOWED = {
    **{name: set() for name in (*BASICS, "git", "render")},
    "catalog": {"git"},
    "rows": {"catalog"},
    "store": {"catalog", "rows"},
    "interrupts": {"store"},
    "topics": {"git", "render", "catalog", "rows", "store"},
    "update": {"git", "catalog", "rows", "store", "topics"},
    "report": {"git", "render", "topics"},
    "ledger": {"git", "store", "topics", "update", "report"},
    "miner": {"topics", "ledger"},
    "workspace": {"git", "store", "topics", "update", "ledger"},
    "session": {"render", "store", "ledger", "workspace"},
    "mcp": {"render", "store", "interrupts", "topics", "workspace", "session"},
    "cli": {"render", "store", "interrupts", "topics", "update", "ledger", "workspace", "session", "mcp"},
    "__main__": {"cli"},
}


def imports():
    """Yield each package with the full name of each thing that it imports."""
    for path in set((ROOT / "gitledger").rglob("*.py")) - {ROOT / "gitledger/__init__.py"}:
        package = path.relative_to(ROOT / "gitledger").parts[0].removesuffix(".py")
        module = ast.parse(re.sub(r"(?m)^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", "", path.read_text()))
        for node in ast.walk(module):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = "." * node.level + f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((package, (prefix + each.name).split(".")) for each in node.names)


def test_each_package_imports_only_what_it_may():
    order = list(ALLOWED)
    assert all(order.index(other) < order.index(name) for name, others in ALLOWED.items() for other in others)
    ours = {(package, name[1]) for package, name in imports() if name[0] in ("gitledger", "") and name[1:]}
    assert {(package, other) for package, other in ours if other not in {package, *BASICS, *ALLOWED[package]}} == set()


def test_only_git_and_the_indexer_start_processes_and_the_topics_touch_no_file():
    def importers(*modules):
        return {package for package, name in imports() if name[0] in modules}

    assert importers("subprocess") == {"git", "update"}
    assert "topics" not in importers("duckdb", "shutil")
    assert [name for package, name in imports() if package == "topics" and name[0] == "os"] == [["os", "PathLike"]]


def test_no_command_or_tool_runs_a_statement_of_its_own():
    for path in (*ROOT.glob("gitledger/cli/commands/*.py"), ROOT / "gitledger/mcp/tools.py"):
        assert not re.search(r"\bdatabase\.\w+\(", path.read_text()), path


def test_the_library_loads_on_first_use():
    script = "import gitledger, sys; assert 'duckdb' not in sys.modules; gitledger.errors.QueryError"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all(getattr(gitledger, name).__name__ == name for name in gitledger.__all__)
