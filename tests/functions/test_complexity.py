"""The place, the length and the complexity of functions."""

import lizard
import pytest

from gitledger.topics.functions.grammars import grammar_of
from gitledger.topics.functions.outline import find_functions

IN_C = """{ /* if (x) */ for (;;) { while (a && b || c) {} } do {} while (a);
    switch (a) { case 1: case 2: break; default: break; }
    if (a) { g("if && ?"); } else if (b) {} else {} return a ? 1 : 2; """
LIKE_LIZARD = {
    "a.py": (
        "def f(a):\n    '''if or'''\n    for x in [y for y in a if y]:\n        while x and a or x:\n            pass\n"
        "    try:\n        pass\n    except A:\n        pass\n    finally:\n        pass\n"
        "    match a:\n        case 1:\n            pass\n        case 2:\n            pass\n"
        "    if a:\n        pass\n    elif a:\n        pass\n    else:\n        return lambda: 1 if a else 2\n",
        14,
    ),
    "a.c": (f"int f(int a) {IN_C}\n#if A && B\n g();\n#elif C\n g();\n#endif\n}}\n", 13),
    "A.java": (f"class A {{ int f(List<?> a) {IN_C} try {{ g(); }} catch (E e) {{}} finally {{}} }} }}\n", 12),
    "a.go": (
        "package p\nfunc f(a bool) {\n for a && a || a {}\n if a {} else if a {}\n"
        " switch {\n case a:\n case a:\n default:\n }\n select {\n case <-c:\n }\n}\n",
        9,
    ),
}
OTHERS = {
    "a.cpp": (f"int f(A&& a) {IN_C} try {{}} catch (E e) {{}} }}", 12),
    "a.js": (f"function f(a) {IN_C} try {{}} catch {{}} a?.b ?? c; }}", 13),
    "a.ts": (f"function f(a?: A) {IN_C} let b: A extends B ? 1 : 2; }}", 11),
    "A.cs": (f"class A {{ int f(int? a) {IN_C} g(a switch {{ 1 => 1, 2 => 2, _ => 3 }}); }} }}", 13),
    "a.php": (f"<?php function f(?int $a) {IN_C} foreach ($a as $b) {{}} }}", 12),
    "a.rb": (
        "def f(a)\n  return if a && b\n  case a\n  when 1 then 1\n  when 2 then a ? 1 : 2\n  end\nrescue E\nend\n",
        7,
    ),
    "a.rs": ("fn f(a: &&A) { for x in g(|| 1)? { if a && b {} } match a { 1 => 1, 2 if b => 2, _ => 3 } }", 8),
}


def complexities(path, source):
    return {each.name: each.complexity for each in find_functions(grammar_of(path), source.encode())}


@pytest.mark.parametrize(("path", "case"), (LIKE_LIZARD | OTHERS).items())
def test_each_branch_counts_once(path, case):
    source, expected = case
    assert list(complexities(path, source).values()) == [expected]
    if path in LIKE_LIZARD:
        [theirs] = lizard.analyze_file.analyze_source_code(path, source).function_list
        assert theirs.cyclomatic_complexity == expected


def test_a_closure_counts_for_the_function_around_it_and_a_named_one_for_itself():
    nested = "if top: pass\ndef f(a):\n    if a: pass\n    def g():\n        return a or a or a\n    if a: pass\n"
    assert complexities("a.py", nested) == {"f": 3, "f.g": 3}
    assert complexities("a.go", "package p\nfunc f() { go func() { if a {} }() }\n") == {"f": 2}


def test_a_change_has_the_function_as_it_leaves_it(deep_repo):
    repo, query = (
        deep_repo,
        "select name, change, start_line, line_count, complexity from function_changes where hash = ?",
    )
    repo.commit(files={"a.py": "def f(a):\n    return a\n\ndef g():\n    pass\n"})
    edited = repo.commit(files={"a.py": "import os\n\n@cache\ndef f(a):\n\n    # Why.\n    return a or 1\n"})
    assert sorted(repo.rows(query, edited)) == [("f", "modified", 3, 5, 2), ("g", "deleted", None, None, None)]
    overloads = repo.commit(files={"A.java": "class A {\n void f() {}\n void f(int a) {\n  if (a) {}\n }\n}\n"})
    assert repo.rows(query, overloads) == [("A.f", "added", 2, 4, 3)]
    at_head = repo.rows("select name, start_line, line_count, complexity from functions order by all")
    assert at_head == [("A.f", 2, 1, 1), ("A.f", 3, 3, 2), ("f", 3, 5, 2)]
