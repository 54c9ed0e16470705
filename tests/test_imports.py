"""Imports between the packages run one way."""

import ast
import subprocess
import sys

import gitledger
from tests.support import ROOT

BASICS = {"errors", "config", "result", "sqlfiles", "globs"}
# What each package or module may import besides the basics. Each names only those above it.
ALLOWED = {
    **{name: set() for name in (*BASICS, "git", "code", "entities", "files", "lines", "people", "releases")},
    "config_file": set(),
    "records": {"entities"},
    "catalog": {"git"},
    "output": {"entities", "records"},
    "progress_log": {"records"},
    "store": {"catalog", "records"},
    "notes": {"records"},
    "questions": {"entities", "notes", "records", "store"},
    "reader": {"store"},
    "patching": {"git", "code", "records", "store"},
    "indexing": {"git", "code", "entities", "files", "lines", "people", "releases", "catalog", "records", "store"},
    "indexer": {"git", "catalog", "records", "store", "indexing"},
    "checking": {"records", "store", "indexing", "indexer"},
    "ledger": {
        *("git", "config_file", "records", "store", "questions", "reader", "patching"),
        *("indexing", "indexer", "checking"),
    },
    "workspace": {"git", "people", "config_file", "records", "store", "questions", "indexing", "ledger"},
    "miner": {"ledger"},
    "watch": {"records", "ledger"},
    "report": {"records", "notes", "output", "store", "questions", "ledger"},
    "cli": {
        *("records", "output", "progress_log", "store", "questions", "patching"),
        *("ledger", "workspace", "watch", "report"),
    },
    "__main__": {"cli"},
}


def imports():
    """Yield each package with the full name of each thing that it imports."""
    for path in set((ROOT / "gitledger").rglob("*.py")) - {ROOT / "gitledger/__init__.py"}:
        package = path.relative_to(ROOT / "gitledger").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = "." * node.level + f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((package, (prefix + each.name).split(".")) for each in node.names)


def test_each_package_imports_only_what_it_may():
    order = list(ALLOWED)
    assert all(order.index(other) < order.index(name) for name, others in ALLOWED.items() for other in others)
    ours = {(package, name[1]) for package, name in imports() if name[0] in ("gitledger", "") and name[1:]}
    assert {(package, other) for package, other in ours if other not in {package, *BASICS, *ALLOWED[package]}} == set()


def test_only_git_starts_processes_and_the_pure_packages_touch_no_file():
    def importers(*modules):
        return {package for package, name in imports() if name[0] in modules}

    assert importers("subprocess") == {"git"}
    assert importers("duckdb", "os", "shutil").isdisjoint({"code", "entities", "files", "lines"})


def test_the_library_loads_on_first_use():
    script = "import gitledger, sys; assert 'duckdb' not in sys.modules; gitledger.errors.QueryError"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all(getattr(gitledger, name).__name__ == name for name in gitledger.__all__)
