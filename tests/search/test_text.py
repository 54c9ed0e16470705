"""`gitledger search TEXT`."""

import json

import duckdb
import pytest

from gitledger import Ledger, Window
from gitledger.topics.search.files import FileActivity, FileAtHead, Match, best_files, weigh
from tests.support import lines, run, task

CHANNEL, TIMER, TEST = "sync/channel.rs", "time/wheel.go", "tests/channel.rs"


@pytest.fixture(scope="module")
def project(shared_repo):
    repo = shared_repo
    files = {
        CHANNEL: "pub fn recv_many() {}\n",
        TIMER: 'func advanceClock() {\n\tpanic("the wheel has no slot left")\n}\n',
        "net/Socket.java": "class Socket {\n  public void closeQuietly() {\n  }\n}\n",
        "net/dns.py": "left = wheel = slot = no = has = 1\n" * 5,
        "plan/a.md": task(
            "done", "T-1", "Quiet shutdown", body="- [x] drains the backlog\n\n## Resolution\n\nFlushed."
        ),
        "plan/b.md": task("ready", "T-12", "Follow T-1 up"),
    }
    repo.commit("Start", files)
    repo.git("tag", "v1")
    repo.hang = repo.commit("fix: recv_many hangs (#12)", {CHANNEL: files[CHANNEL] + "a();\n", TEST: lines(1)}, "Bo")
    repo.permits = repo.commit("fix: hanging permits (#123)", {CHANNEL: files[CHANNEL] + "b();\n"})
    repo.chinese = repo.commit("修复连接池的内存泄漏", {"net/pool.c": lines(2)})
    repo.polish = repo.commit("Thank Wiśniewski for using addresses", {"THANKS": "W\n"})
    repo.move("net/pool.c", "net/pools.c")
    repo.branch("side")
    repo.aside = repo.commit("Try a hang detector", {"detector.c": lines(2)})
    repo.switch("main")
    repo.ledger.update()
    return repo


def hashes(found):
    return [each.hash for each in found.commits]


def test_a_file_says_why_and_the_tests_come_along(project):
    assert project.run("search", "recv_many", "hangs", "--limit", "1").stdout.splitlines() == [
        "Files",
        f"  {CHANNEL}: changed by 2 similar fixes, such as {project.hang[:7]}; defines recv_many",
        "Commits",
        f"  {project.hang[:7]} 2023-11-15 [fix] fix: recv_many hangs (#12)",
        "Tests",
        f"  {TEST}: changed by 1 similar fix, {project.hang[:7]}",
    ]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("receive many", CHANNEL),
        ("advancing the clock", TIMER),
        ("close quietly", "net/Socket.java"),
        ("内存泄漏", "net/pools.c"),
        ('"wheel has no slot left"', TIMER),
        ('It fails\n\nTraceback:\n  File "C:\\site\\net\\dns.py", line 3, in <module>\nValueError', "net/dns.py"),
    ],
)
def test_the_right_file_comes_first(project, text, path):
    assert json.loads(project.run("search", "-", "--format", "json", input=text).stdout)["files"][0]["path"] == path


def test_prose_defines_nothing_and_words_keep_their_endings(repo):
    repo.commit("Start", {"a.py": '"""A\nclass stands for routes.\n"""\n'})
    assert [each["reason"] for each in repo.json("search", "stands routing")["files"]] == [
        "has the words routing, stands"
    ]


def test_an_exact_id_hash_or_phrase_comes_first(project):
    search = project.ledger.search
    assert hashes(search("hanging permits #12"))[0] == project.hang
    assert hashes(search(f"recv_many hangs {project.chinese[:7]}"))[0] == project.chinese
    assert hashes(search('recv_many hangs "Hanging Permits"'))[0] == project.permits
    assert [each.entity_id for each in search("t-1").entities] == ["T-1", "T-12"]


def test_accents_do_not_count_and_a_short_word_is_not_found_inside_others(project):
    assert hashes(project.ledger.search("WISNIEWSKI")) == [project.polish]
    assert project.run("search", "sin").stdout == "Nothing was found.\n"


@pytest.mark.parametrize("text", ["shutdown", "drained backlogs", "flush"])
def test_an_entity_is_found_by_its_title_criteria_and_resolution(project, text):
    assert [(each.entity_id, each.title) for each in project.ledger.search(text).entities] == [
        ("T-1", "Quiet shutdown")
    ]


@pytest.mark.parametrize("text", ['"', "a AND (b", "'; drop table x; --", "\\", "%_*[", "the", "\0\x1b[31m é\udcff"])
def test_a_query_is_never_syntax(project, text):
    assert project.ledger.search(text).commits == []


def test_filters_narrow_every_list(project):
    search = project.ledger.search
    assert set(hashes(search("hang"))) == {project.hang, project.permits}
    assert hashes(search("hang", Window(range="main..side"))) == [project.aside]
    by_bo = search("hang clock shutdown", Window(author="bo"))
    assert (hashes(by_bo), [each.path for each in by_bo.files], by_bo.entities) == ([project.hang], [CHANNEL, TEST], [])
    in_net = search("内存 hang", path="net/pools.c")
    assert (hashes(in_net), [each.path for each in in_net.files]) == ([project.chinese], ["net/pools.c"])
    nowhere = project.run("search", "hang", "--path", "nowhere")
    assert (nowhere.stdout, nowhere.stderr) == ("Nothing was found.\n", "warning: history has no path 'nowhere'\n")


def test_bad_input_is_named(project):
    assert "nothing to search for" in project.run("search", "-", input=" \n", status=1).stderr
    assert "over 100,000 characters" in project.run("search", "-", input="a " * 10**6, status=1).stderr
    assert "one of TEXT, -S STRING and -G" in project.run("search", "a", "-S", "b", status=2).stderr


def test_any_client_gets_the_commits_ranking(project):
    with duckdb.connect(project.ledger.path, read_only=True) as client:
        rows = client.execute("from matching_commits(?)", ["hanging recv"]).fetchall()
    assert rows == [(each.hash, each.score) for each in project.ledger.search("hanging recv").commits] != []


def test_unread_files_are_owned_up_to(project, tmp_path, monkeypatch):
    said = run("search", "hang", "--db", project.ledger.path, "--no-update", cwd=tmp_path).stdout
    assert CHANNEL in said
    assert said.endswith("ranked by their history and paths alone.\n")
    monkeypatch.setattr("gitledger.topics.search.ranking._MOST_BYTES_READ", 1)
    assert Ledger(project.path).search("hang").remarks[0].startswith("The words of 4 files were not read")


def test_a_stroke_is_taken_off_like_an_accent(repo):
    thanks = repo.commit("Thank them\n\nŁukasz and Søren found it")
    repo.commit("Thank Lukas")
    for text in ("lukasz", "Łukasz", "soren"):
        assert [each["hash"] for each in repo.json("search", text)["commits"]] == [thanks]


def test_a_rare_word_counts_for_more_than_a_common_one(repo):
    subjects = ["Quiet the zebra", "Buffer the buffer", *(f"Buffer part {number}" for number in range(8))]
    repo.import_commits([(subject, {"a.c": subject.encode()}) for subject in subjects])
    assert repo.json("search", "zebra buffer")["commits"][0]["subject"] == "Quiet the zebra"


def test_tests_come_after_all_other_files_however_well_they_match():
    def candidate(path, role, relevance):
        return FileAtHead(path, role, "", FileActivity(), Match(relevance), Match(relevance))

    candidates = [candidate("tests/hang.rs", "test", 1), candidate("docs/a.md", "doc", 0.1)]
    assert [each.path for each in best_files(weigh(candidates, "hang"), "hang")] == ["docs/a.md", "tests/hang.rs"]
