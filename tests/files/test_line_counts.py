"""The lines of each file before and after each change."""

from gitledger.topics.files.derived import line_counts
from tests.support import assert_agrees_with_git, assert_equals_fresh_index, lines

COUNTS = "select path, old_line_count, line_count from file_changes where hash = ? order by path"


def test_each_side_that_is_text_has_a_count(repo):
    added = repo.commit(files={"a": "one\ntwo", "binary": "\0\n", "crlf": "a\r\nb\rc\r\n", "empty": ""})
    assert repo.rows(COUNTS, added) == [("a", None, 2), ("binary", None, None), ("crlf", None, 2), ("empty", None, 0)]
    edited = repo.commit(files={"a": "one\ntwo\n", "binary": "\0\n\n", "crlf": None, "empty": "x"})
    assert repo.rows(COUNTS, edited) == [("a", 2, 2), ("binary", None, None), ("crlf", 2, None), ("empty", 0, 1)]
    assert repo.rows(COUNTS, repo.move("a", "b")) == [("b", 2, 2)]
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{added},module")
    repo.git("commit", "-m", "Add a submodule")
    assert repo.rows(COUNTS, repo.head()) == [("module", None, None)]
    blobs = repo.rows("select old_blob, blob from file_changes where hash = ? and path = 'a'", edited)
    assert blobs == [(repo.git("rev-parse", f"{added}:a"), repo.git("rev-parse", f"{edited}:a"))]
    assert_agrees_with_git(repo)


def test_a_first_index_reads_only_what_a_merge_wrote(repo, monkeypatch):
    read, count = [], line_counts.count_lines
    monkeypatch.setattr(line_counts, "count_lines", lambda git, blobs: read.extend(blobs) or count(git, blobs))
    repo.commit(files={"a.py": lines(10)})
    repo.branch("topic")
    repo.commit(files={"a.py": lines(12)})
    repo.switch("main")
    repo.commit(files={"a.py": lines(3, "top") + lines(10)})
    merge = repo.merge("topic", {"a.py": lines(20) + "no newline"})
    after = repo.commit(files={"a.py": lines(19)})
    assert repo.rows(COUNTS, after) == [("a.py", 21, 19)]
    assert read == [repo.git("rev-parse", f"{merge}:a.py")]
    assert repo.rows(COUNTS, repo.commit(files={"a.py": lines(4)})) == [("a.py", 19, 4)]
    assert_equals_fresh_index(repo)


def test_a_shallow_clone_has_the_same_counts(repo):
    for count in (5, 9, 7):
        last = repo.commit(files={"a.py": lines(count)})
    assert repo.clone("shallow", "--depth=2").rows(COUNTS, last) == [("a.py", 9, 7)]


def test_a_missing_blob_hides_only_its_own_changes(repo):
    commits = [repo.commit(files={"a.py": lines(count)}) for count in (5, 9, 7, 8)]
    bring_back = repo.lose(f"{commits[1]}:a.py")
    assert [repo.rows(COUNTS, each)[0][1:] for each in commits] == [(None, 5), (None, None), (None, None), (7, 8)]
    bring_back()
    assert_agrees_with_git(repo)


def test_a_long_history_is_counted_in_shares_of_its_paths(unindexed_repo, monkeypatch):
    monkeypatch.setattr(line_counts, "_COMMITS_AT_ONCE", 2)
    text = [lines(30 + number).encode() for number in range(8)]
    unindexed_repo.import_commits(
        [("Move", {f"{n - 1}.py": None, f"{n}.py": text[n], "same": text[n]}) for n in range(8)]
    )
    assert_agrees_with_git(unindexed_repo)
    assert unindexed_repo.value("select count(old_line_count) from file_changes") >= 14
