"""The layer `diffs`, and the view `diff_lines`."""

import os
import random

import pytest

from benchmarks.answers import audit, diffs
from gitledger.git.records import MOST_TEXT_OF_A_PATCH
from gitledger.report.content import gather
from gitledger.topics.diffs.changed_lines import LONGEST_LINE
from tests.support import assert_agrees_with_git, assert_equals_fresh_index, lines

LINES_OF = "select path, side, line_number, text from diff_lines where hash = ? order by path, side desc, line_number"
# What a reader of patches could take for a header, a marker or the end of a line.
AWKWARD = [
    b"",
    b"-- a/b",
    b"++ b/a",
    b"@@ -1 +1 @@",
    b"diff --git",
    b"\\ No",
    b"\r",
    b"a\rb",
    b"\xe9\xff",
    b"\x0c",
    b"+",
    b"-",
]


@pytest.fixture
def repo(repo):
    repo.ledger.update(layers=["diffs"])
    return repo


def assert_laws_hold(repo):
    laws = [diffs.changed_lines_add_up, diffs.lines_are_those_of_the_blobs]
    assert [differences for _, differences in audit(repo.ledger, 200, laws).values()] == [[], []]


def test_a_line_has_its_number_on_its_own_side(repo):
    repo.commit(files={"a.py": lines(20), "gone.txt": "one\ntwo"})
    text = "first\n" + lines(20).replace("line_2 = 2\n", "").replace("= 17", "= é")
    commit = repo.commit(files={"a.py": None, "b.py": text, "gone.txt": None})
    assert repo.rows(LINES_OF, commit) == [
        ("b.py", "removed", 3, "line_2 = 2"),
        ("b.py", "removed", 18, "line_17 = 17"),
        ("b.py", "added", 1, "first"),
        ("b.py", "added", 18, "line_17 = é"),
        ("gone.txt", "removed", 1, "one"),
        ("gone.txt", "removed", 2, "two"),
    ]


def test_the_text_is_exact(repo):
    commit = repo.commit(files={"a.txt": b"\xef\xbb\xbfa\r\n\n\tcaf\xe9 \n", "blank": "\n", "empty": "", "bin": "\0\n"})
    assert [text for *_, text in repo.rows(LINES_OF, commit)] == ["\ufeffa\r", "", "\tcaf\\xe9 ", ""]


def test_random_edits_add_up_and_stand_where_they_say(repo):
    chance, files, commits = random.Random(0), {name: [] for name in "abc"}, []
    for _ in range(60):
        text = files[name := chance.choice("abc")]
        for _ in range(3):
            start = chance.randint(0, len(text))
            text[start : start + chance.randint(0, 2)] = chance.choices([*AWKWARD, b"x", b"y"], k=chance.randint(0, 5))
        commits.append(("Edit", {name: b"\n".join(text) + chance.choice([b"", b"\n"])}))
    repo.import_commits(commits)
    assert repo.value("select count(*) from diff_lines") > 500
    assert_laws_hold(repo)
    assert_agrees_with_git(repo)


def test_a_change_of_type_has_only_the_lines_that_differ_and_a_merge_has_none(repo):
    repo.commit(files={"same": "target", "longer": "one\ntarget"})
    repo.branch("topic")
    for name in ("same", "longer"):
        (repo.path / name).unlink()
        os.symlink("target", repo.path / name)  # noqa: PTH211
    linked = repo.commit(files={})
    repo.switch("main")
    merge = repo.merge("topic", {"own.txt": "by the merge\n"})
    assert repo.rows(LINES_OF, linked) == [("longer", "removed", 1, "one")]
    assert repo.rows(LINES_OF, merge) == []
    assert_laws_hold(repo)


def test_a_long_line_keeps_its_row_and_a_large_patch_has_none(repo):
    long, large = "x" * LONGEST_LINE, ("y" * 1000 + "\n") * (MOST_TEXT_OF_A_PATCH // 1000)
    files = {"a.js": f"one\n{long}\n{long}!needle\n{long}!\nfive\n", "b.csv": large + "needle\n", "c.txt": "small\n"}
    commit = repo.commit(files=files)
    assert [(path, number, text and len(text)) for path, _, number, text in repo.rows(LINES_OF, commit)] == [
        *(("a.js", number, size) for number, size in enumerate([3, LONGEST_LINE, None, None, 4], 1)),
        ("c.txt", 1, 5),
    ]
    problems = repo.rows("select path, kind, detail from problems order by path")
    assert [(path, kind) for path, kind, _ in problems] == [("a.js", "long_line"), ("b.csv", "large_patch")]
    assert ("64 KiB" in problems[0][2], "8 MiB" in problems[1][2]) == (True, True)
    [found] = repo.ledger.search_regex("needle$").commits
    assert [(each.path, each.match_count) for each in found.files] == [("a.js", None), ("b.csv", None)]
    assert_laws_hold(repo)
    repo.ledger.update(without=["diffs"])
    assert repo.rows("from problems") == []


def test_a_commit_keeps_only_so_much_text(repo, monkeypatch):
    monkeypatch.setattr("gitledger.git.diffs.MOST_TEXT_OF_A_COMMIT", 1500)
    repo.commit(files={"a": lines(70), "b": lines(70), "c": "short\n"})
    assert repo.rows("select path, count(*) from diff_lines group by 1 order by 1") == [("a", 70), ("c", 1)]
    assert repo.rows("select path, kind from problems") == [("b", "large_patch")]


def test_the_lines_of_a_missing_blob_come_when_it_does(repo):
    repo.commit(files={"a.txt": "needle\n", "b.txt": "other\n"})
    bring_back = repo.lose("HEAD:a.txt")
    assert repo.column("select text from diff_lines") == ["other"]
    assert "diff_lines lacks text of 1 changed file" in repo.run("export", "diff_lines").stderr
    assert "lacks some files" in repo.ledger.search_regex("needle").remarks[0]
    bring_back()
    assert repo.column("select text from diff_lines order by 1") == ["needle", "other"]
    assert repo.run("sql", "from diff_lines").stderr == ""
    assert_equals_fresh_index(repo)


def test_the_first_query_builds_the_layer_and_the_report_has_none_of_it(unindexed_repo):
    repo = unindexed_repo
    repo.commit("fix: a crash", {"a.py": "key = 'hunter2'\n"})
    query = "with blame as (select 1) select text as functions from DIFF_LINES join commits using (hash), blame"
    assert repo.json("sql", query) == [{"functions": "key = 'hunter2'"}]
    assert repo.value("select count(*) from raw.updates") == 1
    assert set(repo.ledger.status().layers) == {"commits", "changes", "entities", "diffs"}
    with repo.ledger.open() as opened:
        data = repr(gather(opened))
    assert ("a crash" in data, "hunter2" in data) == (True, False)
