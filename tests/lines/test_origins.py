"""A line's true origin: suspects see through moves and layout, and through nothing else."""

import random
from collections import Counter

import pytest

from tests.support import assert_equals_fresh_index, edited, lines

BEST = "select hash, earlier_hash from bug_origins where is_best"
STYLES = [
    {"quote": quote, "indent": indent, "wraps": wraps, "gap": gap}
    for quote in "'\""
    for indent in ("  ", "    ", "\t")
    for wraps in (False, True)
    for gap in ("\n", "\n\n")
]


@pytest.fixture
def repo(deep_repo):
    return deep_repo


class Module:
    """Some functions in Python or JavaScript, which can be laid out in many ways and spread over files."""

    def __init__(self, name, dice):
        self.dice, self.style, self.suffix = dice, dice.choice(STYLES), dice.choice([".py", ".js"])
        self.name = name
        functions = [(f"{name}_step_{each}", [[f"{each}{at}", 0] for at in "abc"]) for each in range(6)]
        self.files = {f"{name}/main{self.suffix}": functions}

    def commit(self, message):
        return message, {path: self.text(functions).encode() for path, functions in self.files.items()}

    def statements(self):
        return [each for functions in self.files.values() for _, statements in functions for each in statements]

    def text(self, functions):
        opening, closing = ("def {}(cart):\n", "") if self.suffix == ".py" else ("function {}(cart) {{\n", "}\n")
        return self.style["gap"].join(
            opening.format(name) + "".join(self.statement(*each) for each in statements) + closing
            for name, statements in functions
        )

    def statement(self, name, value):
        indent, quote = self.style["indent"], self.style["quote"]
        arguments = ["cart", f"{quote}key {name}{quote}", f"limit_{name} + {value}"]
        if not self.style["wraps"]:
            return f"{indent}total_{name} = price({', '.join(arguments)})\n"
        end = ";" * (self.suffix == ".js")
        wrapped = "".join(f"{indent * 2}{each},\n" for each in arguments)
        return f"{indent}total_{name} = price(\n{wrapped}{indent}){end}\n"

    def reformat(self):
        self.style = self.dice.choice([style for style in STYLES if style != self.style])

    def move(self):
        self.dice.shuffle(max(self.files.values(), key=len))

    def split(self):
        functions = max(self.files.values(), key=len)
        leaving = self.dice.sample(functions, self.dice.randint(1, max(len(functions) - 1, 1)))
        functions[:] = [each for each in functions if each not in leaving]
        self.files[f"{self.name}/part{len(self.files)}{self.suffix}"] = leaving

    def split_and_reformat(self):
        self.split()
        self.reformat()


def story(name, dice, reached):
    """Yield commits that write a module, cause a bug, rearrange the code, and fix the bug."""
    module = Module(name, dice)
    yield module.commit(f"Write {name}")
    faulty, other = dice.sample(module.statements(), 2)
    faulty[1] = 1
    yield module.commit(f"Cause {name}")
    if dice.random() < 0.5:
        other[1] = 7
        yield module.commit(f"Stand by in {name}")
    for _ in range(dice.randint(1, 3)):
        wrapped, kind = module.style["wraps"], dice.choice(["reformat", "move", "split", "split_and_reformat"])
        getattr(module, kind)()
        reached.update([kind, module.suffix, (wrapped, module.style["wraps"])])
        yield module.commit(f"Rearrange {name}")
    faulty[1] = 2
    yield module.commit(f"fix: {name}")


def test_no_reformatting_move_or_split_changes_the_best_suspect(repo):
    dice, reached, names = random.Random(0), Counter(), [f"m{number}" for number in range(60)]
    commits = [commit for name in names for commit in story(name, dice, reached)]
    # Updates go on from HEAD's lines, where the fresh index below replays each file from its start.
    for start in range(0, len(commits), 97):
        repo.import_commits(commits[start : start + 97])
        repo.ledger.update()
    subjects = dict(repo.rows("select hash, subject from commits"))
    assert {subjects[fix]: subjects[cause] for fix, cause in repo.rows(BEST)} == {
        f"fix: {name}": f"Cause {name}" for name in names
    }
    assert len(reached) == 10
    assert min(reached.values()) >= 10, reached
    assert_equals_fresh_index(repo)


# A file's name, what it says at first, what a second commit makes of it, and whether that says the same.
REWRITES = [
    ("a.py", "x = f(a, 'it\\'s')\n", 'x = f(\n    a,\n    "it\'s",\n)\n', True),
    ("a.py", "if a and \\\n   b:\n", "if (\n    a\n    and b\n):\n", True),
    ("a.py", "warn('too '\n     'long')\n", 'warn("too long")\n', True),
    ("a.py", "x = 1\n", "x = 1\r\n", True),
    ("a.js", "list.map(x => x + 1)\n", "list.map((x) => x + 1);\n", True),
    ("a.c", "if (a) {\n\tgo(b,c);\n}\n", "if (a)\n{\n  go (b, c);\n}\n", True),
    ("a.rs", "let n = items.iter().count();\n", "let n = items\n    .iter()\n    .count();\n", True),
    ("a.sh", "cp  $a $b\n", "cp $a \\\n  $b\n", True),
    ("a.py", "sep = ', '\n", "sep = ','\n", False),
    ("a.py", "x = a + b * c\n", "x = (a + b) * c\n", False),
    ("a.py", "x = c * a + b\n", "x = c * (a + b)\n", False),
    ("a.py", "x = f(g(a), b)\n", "x = f(g(a, b))\n", False),
    ("a.py", "x = ready\n", "x = ready()\n", False),
    ("a.py", "x = (a,)\n", "x = (a)\n", False),
    ("a.py", "x = ['a', 'b']\n", "x = ['a' 'b']\n", False),
    ("a.py", "assert a, 'why'\n", "assert (a, 'why')\n", False),
    ("a.py", "x = a + 1\n", "x = a\n", False),
    ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", False),
    ("a.c", "put('a');\n", 'put("a");\n', False),
    ("a.rb", "puts '#{a}'\n", 'puts "#{a}"\n', False),
    ("a.sh", "rm $dir/tmp\n", "rm $dir /tmp\n", False),
]


def test_only_what_a_formatter_may_do_is_seen_through(repo):
    files = [(f"src/{number}/{name}", old, new) for number, (name, old, new, _) in enumerate(REWRITES)]
    repo.import_commits([("First", {path: old.encode() for path, old, _ in files})])
    repo.import_commits((f"Rewrite {path}", {path: new.encode()}) for path, _, new in files)
    repo.import_commits((f"fix: {path}", {path: b"gone\n"}) for path, _, _ in files)
    subjects = dict(repo.rows("select hash, subject from commits"))
    suspects = {subjects[commit] for commit in repo.column("select earlier_hash from bug_origins")}
    categories = dict(repo.rows("select subject, category from commits join classifications using (hash)"))
    for (path, old, new), (*_, is_layout) in zip(files, REWRITES, strict=True):
        assert (f"Rewrite {path}" not in suspects) == is_layout, (old, new)
        assert (categories[f"Rewrite {path}"] == "format") == is_layout, (old, new)


def test_a_formatter_stays_the_suspect_of_what_it_really_changed_and_blame_stays_gits(repo):
    first = repo.commit(files={"a.py": "a = 'x'\nb = 1\nc = 'z'\n"})
    tidy = repo.commit("Apply black", {"a.py": 'a = "x"\nb = 2\nc = "z"\n'})
    assert repo.rows("select start_line, line_count, hash from blame") == [(1, 3, tidy)]
    real = repo.commit("fix: b", {"a.py": 'a = "x"\nb = 3\nc = "z"\n'})
    older = repo.commit("fix: c", {"a.py": 'a = "x"\nb = 3\nc = "y"\n'})
    assert dict(repo.rows(BEST)) == {real: tidy, older: first}
    assert repo.column("select earlier_hash from replaced_lines where hash = ?", older) == [tidy]


def test_a_short_line_that_goes_here_and_comes_there_is_no_move(repo):
    repo.commit(files={"a.py": lines(9) + "return None\n", "b.py": lines(9, "b")})
    cause = repo.commit(files={"a.py": lines(9), "b.py": lines(9, "b") + "return None\n"})
    fix = repo.commit("fix: crash", {"b.py": lines(9, "b") + "return []\n"})
    assert dict(repo.rows(BEST)) == {fix: cause}


def test_a_line_that_joins_several_goes_to_the_newest_in_any_order_of_updates(repo):
    def call(a, b):
        return {"a.py": f"f(\n    {a},\n    between,\n    {b},\n)\n"}

    repo.commit(files=call("a", "b"))
    repo.branch("side")
    repo.commit(files=call("older", "b"))
    repo.switch("main")
    newer = repo.commit(files=call("a", "newer"))
    repo.ledger.update()
    repo.merge("side")
    repo.commit(files={"a.py": "f(older, between, newer)\n"})
    fix = repo.commit("fix: crash", {"a.py": "f()\n"})
    assert dict(repo.rows(BEST)) == {fix: newer}


def test_a_merge_that_lays_out_one_sides_change_in_the_others_style_is_no_suspect(repo):
    repo.commit(files={"a.py": "a = 'x'\n"})
    repo.branch("side")
    cause = repo.commit(files={"a.py": "a = 'y'\n"})
    repo.switch("main")
    repo.commit(files={"a.py": 'a = "x"\n'})
    repo.merge("side", {"a.py": 'a = "y"\n'})
    fix = repo.commit("fix: crash", {"a.py": 'a = "z"\n'})
    assert dict(repo.rows(BEST)) == {fix: cause}


def test_lines_from_another_file_keep_their_origin_when_a_later_merge_replays_only_this_one(repo):
    cause = repo.commit(files={"old.py": lines(40)})
    repo.commit(files={"old.py": lines(30), "new.py": lines(40).removeprefix(lines(30))})
    repo.ledger.update()
    repo.branch("side")
    fix = repo.commit("fix: crash", {"new.py": edited(lines(40), line_35=0).removeprefix(lines(30))})
    repo.switch("main")
    repo.merge("side")
    assert dict(repo.rows(BEST)) == {fix: cause}


@pytest.mark.parametrize(
    ("subject", "is_passed_over"),
    [
        ("Add type annotations", True),
        ("chore: clippy and doc fixes (#8)", True),
        ("Give the linter a limit", False),
        ("Take a limit", False),
    ],
)
def test_a_sweep_is_passed_over_by_its_subject(repo, subject, is_passed_over):
    first = repo.commit(files={"a.py": "def f(a=1):\n    pass\n"})
    second = repo.commit(subject, {"a.py": "def f(a: int = 1) -> None:\n    pass\n"})
    assert repo.value("select hash from blame where start_line = 1") == second
    fix = repo.commit("fix: default", {"a.py": "def f(a: int = 2) -> None:\n    pass\n"})
    assert dict(repo.rows(BEST)) == {fix: first if is_passed_over else second}


def test_imports_and_lines_that_a_fix_only_indents_tell_less_than_its_code(repo):
    def module(imports, body):
        return {"a.py": imports + "\n" * 5 + body}

    cause = repo.commit(files=module("import os\n", "go(1)\n"))
    repo.commit(files=module("import os, re\nimport abc\n\nimport io\n", "go(1)\nthen(rest)\n"))
    body = "if go(2):\n    then(rest)\n"
    fix = repo.commit("fix: crash", module("import os, re, sys\nimport abc\n\nimport io\nimport json\n", body))
    assert repo.rows("select hash, earlier_hash from bug_origins") == [(fix, cause)]
