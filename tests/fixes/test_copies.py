"""Which commits are the same change."""

import pytest

from gitledger.topics.fixes.copy_signatures import implementation_of
from gitledger.topics.stored_commits import StoredFile

CODE = "fn f() {{\n    {}\n}}\n" + "// Space.\n" * 9 + "#[cfg(test)]\nmod tests {{\n    fn t() {{ {} }}\n}}\n"
HEADER = "Fix crash when the parser meets an empty header line"
REASON = "\n\n" + "The last chunk must end in a zero, and the parser did not check that. " * 2


@pytest.mark.parametrize(
    ("original", "backport", "backported_code", "is_copy"),
    [
        ("fix: a", "Backport it", ("new()", "test()"), True),
        ("fix: a", "fix: b", ("new()", "other_test()"), True),
        ("fix: a (#1)", "[1.x] fix: a (#1) (#2)", ("other()", "test()"), True),
        ("fix: a\n\nChange-Id: I0123456789", "Backport it\n\nChange-Id: I0123456789", ("other()", "test()"), True),
        ("fix: a", "Backport it\n\n(cherry picked from commit {})", ("other()", "test()"), True),
        (
            "fix: reject a bad final chunk" + REASON,
            "fix: reject a bad final chunk" + REASON,
            ("other()", "test()"),
            True,
        ),
        (f"{HEADER} (#12)", f"[1.x] {HEADER} (#12) (#13)", ("other()", "test()"), True),
        ("fix off by one", "fix off by one", ("other()", "test()"), False),
        ("fix: a (#1)", "fix: a (#2)", ("other()", "test()"), False),
    ],
    ids=[
        "retitled",
        "inline test",
        "pull request",
        "Change-Id",
        "cherry-pick",
        "explanation",
        "no declared fix",
        "short title",
        "two pull requests",
    ],
)
def test_backports(repo, original, backport, backported_code, is_copy):
    repo.commit(files={"src/a.rs": CODE.format("old()", "")})
    repo.git("branch", "1.x")
    fix = repo.commit(original, {"src/a.rs": CODE.format("new()", "test()")})
    repo.switch("1.x")
    copy = repo.commit(backport.format(fix), {"src/a.rs": CODE.format(*backported_code)})
    repo.switch("main")
    repo.ledger.update()
    assert [each.hash for each in repo.ledger.fixes(missing_from="1.x")] == [fix] * (not is_copy)
    assert [row["hash"] for row in repo.ledger.show(fix).parts["copies"]] == [copy] * is_copy
    assert [row["hash"] for row in repo.ledger.show(copy).parts["copies"]] == [fix] * is_copy
    repo.merge("1.x", {"src/a.rs": CODE.format("new()", "test()")})
    assert (
        repo.value("select fix_count from hotspots") == repo.value("select sum(fix_count) from features") == 2 - is_copy
    )


def test_what_is_missing_from_a_branch(repo):
    def edit(message, **results):
        text = "".join(f"def {name}():\n    return {results.get(name)}\n" for name in "abcd")
        return repo.commit(message, {"a.py": text})

    edit("Start")
    repo.git("branch", "1.x")
    first, same_edit = edit("fix: a", a=0), edit("fix: b", a=0, b=0)
    third, fourth = edit("fix: c", a=0, b=0, c=1), edit("fix: d", a=0, b=0, c=1, d=2)
    repo.switch("1.x")
    backport = edit("fix: a", a=0)
    edit(f"Backports\n\n(cherry picked from commit {third})\n(cherry picked from commit {fourth})", a=0, c=1, d=2)
    repo.switch("main")
    assert [fix["hash"] for fix in repo.json("fixes", "--head", "--missing-from", "1.x")] == [same_edit]
    repo.switch("1.x")
    edit(f'Revert "fix: a"\n\nThis reverts commit {backport}.', c=1, d=2)
    repo.switch("main")
    assert [fix["hash"] for fix in repo.json("fixes", "--head", "--missing-from", "1.x")] == [same_edit, first]
    repo.git("branch", "-D", "1.x")
    assert "no indexed ref reaches" in repo.run("fixes", "--missing-from", backport, status=1).stderr


def test_the_same_edit_twice_on_one_branch_for_two_reasons_is_no_copy(repo):
    def edit(message, *results):
        return repo.commit(
            message, {"a.py": "".join(f"def f{n}():\n    return {it}\n" for n, it in enumerate(results))}
        )

    edit("Start", None, None)
    first, second = edit("fix: the total of an empty cart", 0, None), edit("fix: the size of an empty list", 0, 0)
    assert repo.rows("select hash, duplicate_of from fixes order by date") == [(first, None), (second, None)]


def test_the_same_edit_to_two_files_does_not_cancel_out(repo):
    repo.commit("Start", {"a.sh": "a=0\n", "b.sh": "a=0\n"})
    repo.git("branch", "other")
    repo.commit("fix: one", {"a.sh": "a=1\n", "b.sh": "a=1\n"})
    repo.switch("other")
    repo.commit("fix: two", {"a.sh": "a=2\n", "b.sh": "a=2\n"})
    assert repo.column("select duplicate_of from fixes") == [None, None]


def test_a_fixs_key_is_the_first_copy_that_is_a_fix(repo):
    repo.commit("Start", {"a.py": "a = 0\n"})
    repo.git("branch", "1.x")
    original = repo.commit("chore: set a", {"a.py": "a = 1\n"})
    repo.switch("1.x")
    fix = repo.commit("fix: set a", {"a.py": "a = 1\n"})
    assert repo.rows("select hash, fix_key, duplicate_of from fixes") == [(fix, fix, None)]
    assert [row["hash"] for row in repo.ledger.show(fix).parts["copies"]] == [original]
    assert repo.ledger.fixes(missing_from="main") == []


def test_one_message_again_and_again_is_a_routine_and_no_copy(repo):
    message = "fix: bring the table of rates up to date\n\n" + "The job that runs each night has fetched them. " * 3
    repo.import_commits([(message, {"rates.c": b"int rate = %d;\n" % number}) for number in range(6)])
    assert repo.value("select count(distinct fix_key) from fixes") == 6


def test_the_groups_follow_a_copy_that_comes_and_goes(repo):
    repo.commit(files={"src/a.rs": CODE.format("old()", "")})
    repo.git("branch", "1.x")
    fix = repo.commit("fix: a", {"src/a.rs": CODE.format("new()", "")})
    grouped = "select hash from derived.copy_groups"
    assert repo.column(grouped) == []
    repo.switch("1.x")
    copy = repo.commit("Backport it", {"src/a.rs": CODE.format("new()", "")})
    assert set(repo.column(grouped)) == {fix, copy}
    repo.git("reset", "--hard", "HEAD~1")
    assert repo.column(grouped) == []


def test_what_head_has_is_the_original_of_an_older_draft(repo):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.branch("draft")
    draft = repo.commit("fix: a crash on an empty input", {"a.py": "a = 2\n"})
    repo.switch("main")
    merged = repo.commit("fix: a crash on an empty input", {"a.py": "a = 2\n"})
    listing = "select hash, duplicate_of, fix_key from fixes order by date"
    assert repo.rows(listing) == [(draft, merged, merged), (merged, None, merged)]
    repo.switch("draft")
    assert repo.rows(listing) == [(draft, None, draft), (merged, draft, draft)]


def test_python_and_sql_agree_on_the_implementation(repo):
    code, settings, others = {"a.py": "x = 1\n"}, {"app.ini": "x = 1\n"}, {"README.md": "A\n", "test_a.py": "t()\n"}
    cases = [
        (code | settings | others, ["a.py"]),
        ({"a.py": "# Why.\nx = 1\n", "app.ini": "x = 2\n"}, ["app.ini"]),
        ({"README.md": "B\n", "test_a.py": "u()\n"}, []),
    ]
    commits = {repo.commit(files=files): expected for files, expected in cases}
    for commit, expected in commits.items():
        files = repo.rows("select path, role, nature from staging.change_natures where hash = ?", commit)
        in_python = [file.path for file in implementation_of([StoredFile(*row) for row in files])]
        in_sql = repo.column(
            "select path from staging.files_of_commits('derived.commits') where hash = ? and is_implementation", commit
        )
        assert in_python == in_sql == expected
