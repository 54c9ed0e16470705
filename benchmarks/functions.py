"""Holding `functions` to others: to Python's own parser for what comes and goes, and to lizard for complexity."""

import ast
import subprocess
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from gitledger import Ledger

_COMPARED_WITH_LIZARD = (".py", ".java", ".c", ".go")
_PYTHON_CHANGES = """
select hash, path, old_blob, blob
from raw.file_changes
semi join (from file_changes where role not in ('generated', 'vendored')) using (hash, path)
where path like '%.py' and coalesce(old_path, path) like '%.py'
"""


def compare_with_ast(ledger: Ledger) -> tuple[int, int]:
    """Return how many additions and deletions both find, and how many either finds, in the files that `ast` reads."""

    @cache
    def names(blob: str | None) -> set[str]:
        command = ["git", "-C", ledger.repository.git_dir, "cat-file", "blob", blob]
        with warnings.catch_warnings(action="ignore"):
            return set(_function_names(ast.parse(subprocess.check_output(command) if blob else b"")))

    with ledger.connect() as connection:
        changes = connection.sql(_PYTHON_CHANGES).fetchall()
        found = connection.sql(
            "select hash, path, name, change from function_changes where change != 'modified'"
        ).fetchall()
    expected, readable = set(), set()
    for commit, path, old_blob, blob in changes:
        try:
            old, new = names(old_blob), names(blob)
        except (SyntaxError, ValueError):  # Python 2, mostly.
            continue
        readable.add((commit, path))
        expected |= {(commit, path, name, "added" if name in new else "deleted") for name in old ^ new}
    ours = {row for row in found if row[:2] in readable}
    return len(ours & expected), len(ours | expected)


def _function_names(node: ast.AST, prefix: str = "") -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
        if is_function:
            yield prefix + child.name
        is_scope = is_function or isinstance(child, ast.ClassDef)
        yield from _function_names(child, f"{prefix}{child.name}." if is_scope else prefix)


def compare_with_lizard(ledger: Ledger) -> dict[str, list[tuple[str, int, int]]]:
    """Return, by language, each function at HEAD that both find: its place, our complexity and that of lizard."""
    import lizard  # Only this comparison needs it.

    ours = defaultdict[str, dict[int, int]](dict)
    for path, last_line, complexity in ledger.sql("select path, end_line, complexity from functions").rows:
        ours[path][last_line] = complexity
    pairs = defaultdict[str, list[tuple[str, int, int]]](list)
    for path in (path for path in ours if path.endswith(_COMPARED_WITH_LIZARD)):
        source = subprocess.check_output(["git", "-C", ledger.repository.git_dir, "cat-file", "blob", f"HEAD:{path}"])
        found = lizard.analyze_file.analyze_source_code(path, source.decode(errors="replace")).function_list
        # An inner function may end on the same line as the outer one, and then neither is compared.
        ends = Counter(each.end_line for each in found)
        pairs[path.rpartition(".")[2]] += [
            (f"{path}:{each.start_line}", ours[path][each.end_line], each.cyclomatic_complexity)
            for each in found
            if each.name and ends[each.end_line] == 1 and each.end_line in ours[path]
        ]
    return {language: own for language, own in pairs.items() if own}
