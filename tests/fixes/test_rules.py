import json
import re

import pytest

from tests.fixes.cases import judge_cases
from tests.support import lines

RUST = "pub fn half(n: u32) -> u32 {\n    n / 2\n}\n\n\n\n\n#[cfg(test)]\nmod tests {\n" + lines(8, "    let a") + "}\n"
RUST_TEST = RUST.replace("    let a_7", "    #[test]\n    fn odd() {}\n    let a_7")
PYTHON = "def f(x):\n    if x:\n        g('a b')\n        h(x,1)\n"
BESIDE_TESTS = {
    "declaration.rs": "#[cfg(test)]\nmod tests;\n\nconst MAX: u8 = 1;\n",
    "method.rs": "impl A {\n    #[cfg(test)]\n    fn probe() {\n    }\n    const MAX: u8 = 1;\n}\n",
    "module.rs": "mod tests {\n" + lines(8, "    let b") + "}\nconst MAX: u8 = 1;\n",
}
SPACES = {"c.sh": "rm $dir /tmp\n", "c.css": ".a .b {}\n", "c.js": "f(`a b`)\n"}
CRAMPED = {f"d{number}.c": "f(a,b);\n" for number in range(9)}
BEFORE = {"a.rs": RUST, "b.py": PYTHON} | BESIDE_TESTS | SPACES | CRAMPED
CODE = {"a.rs": RUST.replace("n / 2", "n >> 1")}
WITH_TEST = {"a.rs": RUST_TEST.replace("n / 2", "n >> 1")}
NEW_API = {"a.rs": "pub fn double(n: u32) {}\n" + RUST_TEST}

FIX_WORDS = ["fixed", "bugs", "repairing", "corrects", "panicked", "crashes", "overflow", "regression"]
FIX_WORDS += ["unsoundness", "regressing", "incorrectly", "wrong"]


def laid_out(count):
    return dict.fromkeys(list(CRAMPED)[:count], "f(a, b);\n")


# The message, the files as the commit leaves them, the category, and a part of the reason.
CASES = [
    *((subject, CODE, "fix", "starts with") for subject in ("fix: a", "Fix!: a", "fix(io): a", "bugfix: a")),
    *((f"io: {word} in the reader", CODE, "fix", word) for word in FIX_WORDS),
    *(
        (subject, CODE, "other", "no sign")
        for subject in (
            "Use a prefix in debug dispatch",
            "Share the fixture",
            "[PATCH] Speak up",
            "Wire format-patch in",
            "Apply the patch",
        )
    ),
    ("Patch the hole in the reader", CODE, "fix", "verb"),
    ("[fix] Sign-up", CODE, "fix", "fix"),
    ("Tweak trimming\n\nFixes #237", CODE, "fix", "Fixes #237"),
    ("Tweak trimming (closes #12)", CODE, "fix", "closes #12"),
    ("Add doubling\n\nFixes #12", NEW_API, "feature", "add"),
    ("Doubling\n\nCloses #12", NEW_API, "other", "no sign"),
    ('Tweak trimming\n\nFixes: 0123456789ab ("x")', CODE, "fix", "trailer"),
    ("Round down", WITH_TEST, "other", "no sign"),
    ("Round down when odd", WITH_TEST, "fix", "condition"),
    ("Round down when odd", CODE | {"tests/test_a.py": "def test_odd(): ...\n"}, "fix", "condition"),
    ("Round down when odd", NEW_API | {"c.rs": lines(50)}, "other", "no sign"),
    ("Round down", CODE, "other", "no sign"),
    ("Plug a leak", CODE, "fix", "symptom"),
    ("Totals are not rounded", CODE, "fix", '"are not"'),
    ("Don't round up", CODE, "fix", "guard"),
    ("Never round up", WITH_TEST, "fix", "guard"),
    ("Add missing rounding", WITH_TEST, "fix", "guard"),
    ("Round down\n\nIt crashed on zero. This fixes that.", CODE, "fix", "body"),
    ("Behebt Rundungs-Fehler", CODE, "fix", "fehler"),
    ("Fehlerfrei runden", CODE, "other", "no sign"),
    ("修复舍入", CODE, "fix", "修复"),
    ("feat: add doubling and fix halving", NEW_API, "fix", "inside"),
    ("feat: add a crash reporter", NEW_API, "feature", "feat"),
    ("Add a --fix flag", NEW_API, "feature", "add"),
    ('Revert "fix: a"', CODE, "revert", "revert"),
    ("fix: layout", {"b.py": PYTHON.replace("    ", "  ").replace("x,1", "x, 1,\n")}, "format", "layout"),
    ("fix: nesting", {"b.py": PYTHON.replace("        h", "    h")}, "fix", "fix"),
    ("fix: outer nesting", {"b.py": PYTHON.replace("        h", "h")}, "fix", "fix"),
    ("fix: tuple", {"b.py": PYTHON.replace("'a b'", "'a b',")}, "fix", "fix"),
    ("fix: product", {"b.py": PYTHON + "        * y\n"}, "fix", "fix"),
    ("fix: block comment", {"a.rs": "/*\n * Halves.\n */\n" + RUST}, "docs", "comments"),
    ("fix: a package named doc", {"doc/man.go": "x\n"}, "fix", "fix"),
    ("Quick fix for size", CODE, "fix", "fix"),
    ("Fixed width of the table", CODE, "fix", "fixed"),
    ("Use a fixed-width font", CODE, "other", "no sign"),
    ("Fix formatting of negative numbers", CODE, "fix", "fix"),
    ("Fix indentation", WITH_TEST, "fix", "fix"),
    ("Fix 1.5", CODE, "fix", "fix"),
    ("Reverting a transaction crashes", CODE, "fix", "crashes"),
    ("Implement fix for #12", CODE, "fix", "fix"),
    ("Update progress (fix #651)", CODE, "fix", "fix"),
    ("Support empty input (fixes crash)", CODE, "fix", "inside"),
    ("Support empty input (fixes #12)", CODE, "feature", "support"),
    ("fix: string", {"b.py": PYTHON.replace("a b", "ab")}, "fix", "fix"),
    ("fix: order", {"b.py": "def f(x):\n    if x:\n        h(x,1)\n        g('a b')\n"}, "fix", "fix"),
    ("fix: name", {"a.rs": None, "c.rs": RUST}, "refactor", "renames"),
    ("fix: words", {"a.rs": "/// Halves.\n" + RUST}, "docs", "comments"),
    ("fix: inline test", {"a.rs": RUST_TEST}, "test", "tests"),
    ("fix: test", {"tests/a.rs": "x\n"}, "test", "tests"),
    ("fix: crash", {"Cargo.lock": "x\n"}, "dependencies", "dependencies"),
    ("fix: crash", {".github/workflows/a.yml": "x\n"}, "ci", "CI"),
    ("fix: crash", {"CHANGELOG.md": "x\n"}, "docs", "docs"),
    ("fix: crash", {"examples/a.rs": "x\n"}, "docs", "examples"),
    ("fix: crash", {".gitignore": "x\n"}, "other", "settings of tools"),
    ("fix: crash", {}, "other", "no file"),
    ("fix: default port", {"app.yaml": "port: 1\n"}, "fix", "fix"),
    ("Release 1.2.3: fix a crash", {"Cargo.toml": "x\n"}, "release", "release"),
    ("Bump version to 1.2", CODE, "release", "release"),
    ("Fix a typo", CODE, "docs", "typo"),
    ("Fix a typo in a panic message", CODE, "docs", "typo"),
    ("Fix grammatical error", CODE, "docs", "grammatical"),
    ("Fix some new Error Prone warnings", CODE, "format", "error prone"),
    ("fix mypy findings", CODE, "format", "mypy"),
    ("Fix clippy warnings", CODE, "format", "clippy"),
    ("apply ruff fixes", CODE, "format", "ruff"),
    ("Fix comment parsing", CODE, "fix", "fix"),
    *(
        (f"{kind}: fix it", CODE, category, kind)
        for kind, category in [
            ("docs", "docs"),
            ("test", "test"),
            ("style", "format"),
            ("ci", "ci"),
            ("deps", "dependencies"),
        ]
    ),
    ("chore: housekeeping", WITH_TEST, "other", "chore"),
    ("Simplify halving", WITH_TEST, "refactor", "simplify"),
    ("Update the rounding", WITH_TEST, "other", "update"),
    ("Update the rounding", CODE, "other", "update"),
    ("Remove the rounding\n\nThis was the cause of an old bug.\n\nFixes #12", CODE, "fix", "Fixes #12"),
    *(("fix: limit", {path: text.replace("u8 = 1", "u8 = 2")}, "fix", "fix") for path, text in BESIDE_TESTS.items()),
    (
        "fix: first test",
        {"declaration.rs": BESIDE_TESTS["declaration.rs"] + "\n#[test]\nfn a() {\n}\n"},
        "test",
        "test",
    ),
    ("fix: two spaces", {"d0.c": "f(a, b);\n", ".changeset/a.md": "Drop two spaces.\n"}, "fix", "changelog"),
    ("fix: the client", {"src/shop/test.py": "a = 1\n"}, "fix", "fix:"),
    ("fix: file of tests", {"checks.rs": "#![cfg(test)]\nuse a;\nuse b;\n"}, "test", "test"),
    *(("fix: space", {path: "".join(text.rsplit(" ", 1))}, "fix", "fix") for path, text in SPACES.items()),
    ("fix: indent", {"c.sh": "  " + SPACES["c.sh"]}, "format", "layout"),
    ("fix: platform", {"c.go": "//go:build unix\n"}, "fix", "fix"),
    *(
        (subject, CODE, "fix", "fix")
        for subject in ("Fix crash with comments", "Fix parsing of comments", "Fix race and typo", "Fix panic in fmt")
    ),
    ("Provider returns wrong token", CODE, "fix", "wrong"),
    ("Initial value is wrong", CODE, "fix", "wrong"),
    ("Undo the speedup\n\nIt broke things.\n\nThis reverts commit 0123456.", CODE, "revert", "revert"),
    ('Fix it (#3)\n\n* Try\n\n* Revert "Try"\n\nThis reverts commit 0123456.', CODE, "fix", "fix"),
    ("Bugfix release 1.2", CODE, "release", "release"),
    *(
        (f"{name} now commits", CODE, "other", "no sign")
        for name in ("optimize()", "`rename`", "remove_all", "Cleaner::run", "update.py", "add()", "panic()")
    ),
    *((subject, CODE, "format", "formatter") for subject in ("apply black", "cargo fmt (#3)", "chore: reformat code")),
    ("Let prettier loose on the shop", CODE | laid_out(2), "format", "prettier"),
    ("Paint the border black", CODE, "other", "no sign"),
    ("Fix a crash, and run black", CODE | laid_out(9), "fix", "fix"),
    ("Four spaces everywhere", CODE | laid_out(9), "format", "nearly all"),
    ("Round down", CODE | laid_out(2), "other", "no sign"),
    *(
        (f"{subject}\n\nThis fixes a crash.\n\nBREAKING CHANGE: y", CODE, "dependencies", "dependency")
        for subject in (
            "Bump lua from 5.1 to 5.4",
            "Update dependency lua to v6",
            "Bump the tools group with 2 updates",
        )
    ),
    ("Bump the timeout from 5 to 10", CODE, "other", "bump"),
    ("Remove deref of freed pointer", CODE, "fix", "deref"),
    ("Apply other settings with the same user", WITH_TEST, "other", "no sign"),
    ("Add deadlock detection", CODE, "feature", "add"),
    ("Cart totals (#31)\n\n* fix(cart): round totals down\n\n* chore: tidy imports", CODE, "fix", "squash"),
    ("Cart totals (#31)\n\n* feat(cart): show totals\n\n* fix: round them", CODE, "feature", "squash"),
    ("Add totals (#31)\n\n* fix: review", NEW_API, "feature", "add"),
    ("Round down\n\nFixed: 263981", CODE, "fix", "Fixed: 263981"),
    ("Bug 263981 - Add doubling", CODE, "feature", "add"),
    ("Round down\n\n- [ ] Bug fix\n- [x] Tidying", CODE, "other", "no sign"),
    ("Send bodies as UTF-8", WITH_TEST, "other", "no sign"),
    ("Send bodies as UTF-8", WITH_TEST | {"changelog/30.bugfix.rst": "Bodies are UTF-8.\n"}, "fix", "changelog"),
    ("Send bodies as UTF-8", WITH_TEST | {"changelog/30.feature.rst": "Bodies are UTF-8.\n"}, "other", "no sign"),
]


@pytest.fixture(scope="module")
def verdicts(shared_repo):
    shared_repo.write({"gitledger.toml": 'fixes.keywords = ["fehler", "修复", "(.*"]'})
    return judge_cases(shared_repo, BEFORE, [case[:2] for case in CASES], "category, is_fix, reason")


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0][:30] for case in CASES])
def test_rule(verdicts, number):
    category, is_fix, reason = verdicts[number]
    assert (category, is_fix) == (CASES[number][2], category == "fix"), reason
    assert CASES[number][3] in reason


def test_a_merge_is_a_fix_only_if_it_makes_the_fix_itself(repo):
    repo.commit(files={"é a.c": lines(30)})
    merges = []
    for number, (message, edits) in enumerate(
        [
            ("Merge branch 'fix-crash'", True),
            ("Merge branch fix-crash at last", True),
            ("Take in the crash fix", False),
            ("Merge side and fix the crash", True),
        ]
    ):
        repo.branch("side")
        repo.commit(files={"é a.c": f"top{number}\n" + (repo.path / "é a.c").read_text()})
        repo.switch("main")
        repo.commit(files={"é a.c": (repo.path / "é a.c").read_text() + f"end{number}\n"})
        repo.git("merge", "--no-ff", "--no-commit", "side")
        text = (repo.path / "é a.c").read_text()
        merges.append(repo.commit(message, {"é a.c": text.replace(f"= 1{number}\n", "= 0\n")} if edits else {}))
    assert [repo.value("select category from classifications where hash = ?", merge) for merge in merges] == [
        "merge",
        "merge",
        "merge",
        "fix",
    ]
    assert repo.rows("select files, hunk_count, additions, deletions from fixes") == [(["é a.c"], 1, 1, 1)]


def test_a_candidate_and_its_copies(repo):
    base = repo.commit("Start", BEFORE)
    fix = repo.commit("fix: halve", WITH_TEST | {"tests/a.rs": "x\n", "README.md": "x\n", "Cargo.lock": "x\n"})
    repo.branch("stable", base)
    repo.commit()
    repo.git("cherry-pick", fix)
    copy = repo.head()
    repo.switch("main")
    repo.ledger.update()
    second, first = repo.ledger.fixes()
    assert (first.hash, first.parent_hash, first.files, first.test_files, first.doc_files) == (
        fix,
        base,
        ["a.rs"],
        ["tests/a.rs"],
        ["README.md"],
    )
    assert (first.hunk_count, first.additions, first.deletions, first.adds_test) == (2, 3, 1, True)
    assert (first.duplicate_of, first.on_head) == (None, True)
    assert (second.hash, second.duplicate_of, second.on_head) == (copy, fix, False)
    assert repo.rows("from fix_links") == []


def test_links(repo):
    feature = repo.commit("Add foo")
    first = repo.commit(f"fix foo\n\nThe bug was introduced in {feature[:8]}.")
    again = repo.commit("fix foo, again")
    blaming = repo.commit(f'Mend bar\n\nFixes: {first[:12]} ("fix foo")', {"bar.c": "int bar;\n"})
    revert = repo.commit(f"Revert it\n\nThis reverts commit {again}.")
    squashed = repo.commit('Revert "Add foo" (#9)')
    both = repo.commit(f"Undo\n\nThis reverts commits {first[:9]} and {blaming[:9]}.")
    assert set(repo.rows("from fix_links")) == {
        (both, first, "reverts"),
        (both, blaming, "reverts"),
        (first, feature, "introduced_by"),
        (again, first, "follows_up"),
        (blaming, first, "introduced_by"),
        (revert, again, "reverts"),
        (squashed, feature, "reverts"),
    }


def test_filters(repo):
    repo.commit("fix: one", {"src/a/x.c": "1\n"})
    repo.git("tag", "v1")
    repo.commit("Plug a leak in two", {"src/ab/x.c": "2\n"}, author="Bo")
    repo.branch("side")
    repo.commit("fix: three", {"y.py": "3\n"})
    repo.switch("main")
    assert "3 fixes, 1 not on HEAD" in repo.run("fixes").stderr
    for options, expected in {
        "--head --confidence 0.8": "one",
        "--author BO": "two",
        "--path src/a/": "one",
        "--path *.py": "three",
        "--range v1..main": "two",
        "--since 2023-11-15T01:00Z": "three",
    }.items():
        assert [fix["subject"].split()[-1] for fix in repo.json("fixes", *options.split())] == [expected]


def test_progress_file(unindexed_repo, tmp_path):
    repo = unindexed_repo
    repo.import_commits(
        [("fix: it" if number % 50 == 0 else "work", {"a.c": b"%d\n" % number}) for number in range(230)]
    )
    log = tmp_path / "progress.jsonl"

    def added_by_a_run():
        before = log.read_text() if log.exists() else ""
        repo.run("fixes", "--progress", log)
        return [json.loads(line) for line in log.read_text().removeprefix(before).splitlines() if line]

    events = added_by_a_run()
    assert all(
        re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", event.pop("ts")) and event.pop("stage") == "discover"
        for event in events
    )
    assert events[0] == {"event": "start"}
    assert events[1] == {
        "event": "candidate",
        "hash": repo.git("rev-parse", "main~29")[:7],
        "subject": "fix: it",
        "files": 1,
        "hunks": 1,
    }
    assert {"event": "progress", "commits_scanned": 100, "fix_commits_so_far": 2} in events
    assert events[-1] == {"event": "done", "commits_scanned": 230, "fix_commits": 5}
    assert added_by_a_run() == []

    log.write_text("".join(log.read_text().splitlines(keepends=True)[:3]) + '{"stage": "other"}\n{"cut')
    assert [event["event"] for event in added_by_a_run()].count("candidate") == 3
    repo.import_commits([("fix: new", {"a.c": b"new\n"})])
    events = added_by_a_run()
    assert [event["subject"] for event in events if event["event"] == "candidate"] == ["fix: new"]
    assert events[-1]["fix_commits"] == 6


def test_each_revert_of_one_subject_undoes_the_latest_before_it(repo):
    commits = [repo.commit(subject) for subject in ["Try it", 'Revert "Try it"'] * 3]
    links = "select hash, earlier_hash from fix_links where kind = 'reverts'"
    expected = set(zip(commits[1::2], commits[::2], strict=True))
    assert set(repo.rows(links)) == expected
    with repo.ledger.connect() as connection:
        connection.execute("set asof_loop_join_threshold = 0")  # Many rows get this other kind of join.
        assert set(connection.sql(links).fetchall()) == expected
