"""Imports between the packages run one way, and so does all that one topic uses of another."""

import ast
import re
import subprocess
import sys
from collections import Counter

import gitledger
from gitledger import catalog, sqlfiles
from gitledger.shared_constants import modules_mentioned
from tests.support import ROOT

BASICS = {"errors", "config", "machine", "python_files", "records", "shared_constants", "sqlfiles", "unattended"}
# What each package or module may import besides the basics. Each names only those above it.
ALLOWED = {
    **{name: set() for name in (*BASICS, "git", "render")},
    "catalog": {"git"},
    "rows": {"catalog"},
    "store": {"catalog", "rows"},
    "interrupts": {"store"},
    "exporting": {"render", "store"},
    "topics": {"git", "render", "catalog", "rows", "store", "exporting"},
    "update": {"git", "render", "catalog", "rows", "store", "topics"},
    "report": {"git", "render", "topics"},
    "ledger": {"git", "store", "topics", "update", "report"},
    "miner": {"topics", "ledger"},
    "workspace": {"git", "catalog", "store", "topics", "update", "ledger"},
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


def topics_used_in_python():
    """Yield each file of a topic with each topic whose modules or statements it names."""
    for path in (ROOT / "gitledger/topics").glob("*/**/*.py"):
        file, text = path.relative_to(ROOT / "gitledger/topics").as_posix(), path.read_text()
        code = re.sub(r"(?m)^ *>>> .*", "", text)
        yield from ((file, topic) for topic in re.findall(r"gitledger\.topics(?:\.| import )(\w+)", code))
        for place, section in re.findall(r'"(\w+(?:/\w+)*)\.(\w+)"', code):
            if section in sections_of(place):
                yield file, place.partition("/")[0]


def sections_of(place):
    file = place if "/" in place else f"{place}/queries"
    return sqlfiles.sections(file) if sqlfiles.files_in(file) == [file] else {}


def topics_used_in_sql():
    """Yield each file of a topic with each topic whose views, macros, tables or constants it names."""
    files = [file for topic in catalog.TOPICS for file in sqlfiles.files_in(topic)]
    makers = {table: file for file in files for table in sqlfiles.created_tables(sqlfiles.read(file))}
    for file in files:
        text = re.sub(r"--.*", "", sqlfiles.read(file))
        tables = [makers[name] for name in re.findall(r"(?:raw|derived)\.\w+", text) if name in makers]
        yield from ((f"{file}.sql", other.partition("/")[0]) for other in (*sqlfiles.needs(file), *tables))
        yield from ((f"{file}.sql", module.split(".")[2]) for module in modules_mentioned(text))


def test_each_topic_uses_only_those_before_it():
    order = catalog.TOPICS
    assert {path.parent.name for path in ROOT.glob("gitledger/topics/*/__init__.py")} <= set(order)
    assert {path.name for path in ROOT.glob("sql/*/")} - {"format", "glossary.sql", *ALLOWED} <= set(order)
    used = {(file, topic) for file, topic in (*topics_used_in_python(), *topics_used_in_sql()) if topic in order}
    assert {("fixes/judging/verdict.py", "messages"), ("fixes/steps/verdicts.sql", "history")} <= used
    assert {(file, topic) for file, topic in used if order.index(topic) > order.index(file.partition("/")[0])} == set()


def test_only_git_and_the_indexer_start_processes_and_the_topics_touch_no_file():
    def importers(*modules):
        return {package for package, name in imports() if name[0] in modules}

    assert importers("subprocess") == {"git", "unattended", "update"}
    assert "topics" not in importers("duckdb", "shutil")
    assert [name for package, name in imports() if package == "topics" and name[0] == "os"] == [["os", "PathLike"]]


def test_no_command_or_tool_runs_a_statement_of_its_own():
    for path in (*ROOT.glob("gitledger/cli/commands/*.py"), ROOT / "gitledger/mcp/tools.py"):
        assert not re.search(r"\bdatabase\.\w+\(", path.read_text()), path


def test_the_library_loads_on_first_use():
    script = "import gitledger, sys; assert 'duckdb' not in sys.modules; gitledger.errors.QueryError"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all(getattr(gitledger, name).__name__ == name for name in gitledger.__all__)


def test_no_two_classes_have_one_name():
    trees = (ast.parse(path.read_text()) for path in ROOT.glob("gitledger/**/*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
