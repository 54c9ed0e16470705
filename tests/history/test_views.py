import random
import re

import duckdb
import pytest

from tests.support import lines


@pytest.fixture(scope="module")
def braided(shared_repo):
    """Branches that merge into each other at random."""
    repo, chance = shared_repo, random.Random(1)
    repo.commit()
    names = ["main", "a", "b", "c"]
    for name in names[1:]:
        repo.git("branch", name)
    for number in range(40):
        target, source = chance.sample(names, 2)
        repo.switch(target)
        if number % 3:
            repo.commit(files={f"{number}.c": "x\n"})
        else:
            repo.merge(source)
    repo.switch("main")
    repo.git("tag", "-a", "-m", "v1", "v1", "main~3")
    return repo


def test_landed_by_is_the_first_commit_of_the_line_that_reaches_it(braided):
    expected = {}
    for on_line in braided.git("rev-list", "--first-parent", "HEAD").split():
        expected |= dict.fromkeys(braided.git("rev-list", on_line).split(), on_line)
    assert dict(braided.rows("select hash, landed_by from commits where landed_by is not null")) == expected
    late = "select count(*) from commits c join commits l on l.hash = c.landed_by where c.landed_at != l.commit_date"
    assert braided.value(late) == 0


@pytest.mark.parametrize(
    ("a", "b"), [("v1", "HEAD"), ("main", "a"), ("a", "main"), ("b", "c"), ("c", "refs/heads/b"), ("a", "a")]
)
def test_commits_between_is_gits_range(braided, a, b):
    expected = sorted(braided.git("rev-list", f"{a}..{b}").split())
    assert braided.column("select hash from commits_between(?, ?) order by hash", a, b) == expected
    short = braided.git("rev-parse", "--short", f"{a}^{{commit}}")
    assert braided.column("select hash from commits_between(?, ?) order by hash", short, b) == expected


def test_commits_between_refuses_an_unknown_name(braided):
    with pytest.raises(duckdb.Error, match="unknown or ambiguous revision: nope"):
        braided.rows("from commits_between('nope', 'HEAD')")


def test_commit_row(repo):
    first = repo.commit(files={"a.c": "1\n2\n"})
    message = "Two\nlines\n\nBody.\n\nCo-authored-by: B <b@example.com>\nFixes: one\n  two\n"
    repo.commit(message, {"a.c": "1\n3\n4\n", "b.bin": b"\0"}, author="dependabot[bot]")
    columns = "parents, subject, is_merge, is_bot, on_head, file_count, additions, deletions"
    assert repo.rows(f"select {columns} from commits order by date") == [
        ([], "change", False, False, True, 1, 2, 0),
        ([first], "Two lines", False, True, True, 2, 2, 1),
    ]
    assert repo.rows("select key, value from trailers order by key") == [
        ("Co-authored-by", "B <b@example.com>"),
        ("Fixes", "one two"),
    ]


def test_hunks_are_those_of_git_show(repo):
    repo.commit(files={"a.py": "def café(x):\n" + lines(30, "  a"), "one": "1\n"})
    repo.commit(files={"a.py": "def café(x):\n" + lines(30, "  a").replace("= 9\n", "= 0\n")[:-2], "one": "2\n"})
    headers = re.findall(r"^@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@ ?(.*)", repo.git("show"), re.MULTILINE)
    expected = [(*(int(number or 1) for number in numbers), context or None) for *numbers, context in headers]
    assert len(expected) == 3
    assert (
        repo.rows("select * exclude (hash, path) from hunks where hash = ? order by path, old_start", repo.head())
        == expected
    )


def test_refs_and_their_events(repo):
    first = repo.commit()
    repo.git("tag", "-a", "-m", "inner", "inner")
    repo.git("tag", "-a", "-m", "outer", "outer", "inner")
    repo.git("update-ref", "refs/remotes/origin/main", first)
    repo.git("update-ref", "refs/pull/1/head", first)
    assert repo.rows("select name, kind from refs where hash = ? order by name", first) == [
        ("HEAD", "head"), ("inner", "tag"), ("main", "branch"), ("origin/main", "remote"), ("outer", "tag"),
    ]  # fmt: skip
    second = repo.commit()
    repo.ledger.update()
    repo.git("commit", "--amend", "-m", "amended")
    repo.ledger.update()
    repo.git("branch", "-m", "trunk")
    repo.ledger.update()
    repo.ledger.update(rebuild=True)
    assert repo.rows("select kind, old_hash, new_hash from ref_events where name = 'main' order by observed_at") == [
        ("created", None, first),
        ("advanced", first, second),
        ("rewritten", second, repo.head()),
        ("deleted", repo.head(), None),
    ]


ROLES = {
    "source": "src/lib.rs builtin-bundle.c src/latest.py src/contest.go src/code_gen.rs "
    "com/example/App.java bin/tool src/history.ts",
    "test": "tests/a.rs a_test.go test_a.py a.spec.ts src/FooTest.java spec/a_spec.rb "
    "t/t0001.sh tests/fixtures/a.md src/tests.rs",
    "example": "examples/a.rs benches/b.rs",
    "doc": "README.md docs/conf.py CHANGELOG LICENSE-MIT spec/SPEC-1.md plan/test-notes.md",
    "config": ".gitignore Makefile CMakeLists.txt config/app.yaml vite.config.ts",
    "ci": ".github/workflows/ci.yml .gitlab-ci.yml Jenkinsfile",
    "dependency": "Cargo.toml Cargo.lock web/package.json go.sum requirements-dev.txt",
    "generated": "api.pb.go app.min.js dist/app.js",
    "vendored": "vendor/a/b.go web/node_modules/a/index.js third_party/z/README.md",
    "other": "logo.png",
}


def test_roles(repo):
    expected = {path: role for role, paths in ROLES.items() for path in paths.split()}
    repo.commit(files=dict.fromkeys(expected, "x\n"))
    assert dict(repo.rows("select path, role from file_changes")) == expected
