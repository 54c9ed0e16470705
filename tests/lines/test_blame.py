"""The layer `lines`: blame, ownership and replaced lines, with `git blame` as the judge."""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from benchmarks.blame import git_blame, our_blame
from tests.support import Repo, assert_equals_fresh_index, edited, lines

IGNORE_FILE = ".git-blame-ignore-revs"


@pytest.fixture
def repo(deep_repo):
    return deep_repo


def blame(repo):
    repo.ledger.update(layers=["lines"])
    return our_blame(repo.ledger)


def assert_blames_as_git(repo):
    paths = repo.git("ls-tree", "-rz", "--name-only", "HEAD").split("\0")[:-1]
    assert blame(repo) == {path: origins for path, origins in git_blame(repo.path, paths).items() if origins}


def test_the_views_say_who_wrote_and_who_replaced_what(repo):
    first = repo.commit(files={"a.py": lines(8), "empty": "", "logo.png": b"\0\1\n"})
    second = repo.commit(files={"a.py": edited(lines(8), line_2=0, line_3=0)}, author="Bo")
    third = repo.move("a.py", "b.py", files={"b.py": edited(lines(8), line_2=0, line_3=1, line_4=1)})

    assert repo.rows("select path, start_line, line_count, hash, author, person from blame order by 2") == [
        ("b.py", 1, 2, first, "Ada", "Ada"),
        ("b.py", 3, 1, second, "Bo", "Bo"),
        ("b.py", 4, 2, third, "Ada", "Ada"),
        ("b.py", 6, 3, first, "Ada", "Ada"),
    ]
    assert repo.rows(
        "select ownership.person, line_count, share, hash from ownership join commits on date = last_date order by 1"
    ) == [
        ("Ada", 7, 0.875, third),
        ("Bo", 1, 0.125, second),
    ]
    assert set(repo.rows("from replaced_lines")) == {
        (second, "a.py", first, 2),
        (third, "b.py", first, 1),
        (third, "b.py", second, 1),
    }
    last = repo.commit(files={"b.py": None})
    assert repo.value("select sum(line_count) from replaced_lines where hash = ?", last) == 8
    repo.git("reset", "--hard", first)
    assert repo.rows("from replaced_lines") == []
    assert blame(repo) == {"a.py": [first] * 8}


# Few distinct lines make diffs ambiguous, and bring the same content about on several branches.
SPLICES = st.tuples(
    st.integers(0, 14), st.integers(0, 2), st.lists(st.sampled_from(["x\n", "y\n", "}\n", "\n"]), max_size=3)
)
CHANGES = st.tuples(st.sampled_from("ab"), st.sampled_from(["edit"] * 4 + ["rename", "delete", "restore"]), SPLICES)
COMMITS = st.fixed_dictionaries({
    "parents": st.lists(st.integers(0, 3), min_size=1, max_size=3),
    "takes": st.tuples(st.integers(0, 2), st.integers(0, 2)),
    "weaves": st.booleans(),
    "changes": st.lists(CHANGES, max_size=2),
    "is_visited": st.booleans(),
})  # fmt: skip


def original(file):
    return f"{file}0", lines(12, f"{file * 20}").splitlines(keepends=True)


def make_files(parents, takes, weaves, changes):
    """Return each file's path and lines in a new commit. A merge takes it from one parent, or half from another."""
    files = {}
    for file, take in zip("ab", takes, strict=True):
        if taken := parents[take % len(parents)].get(file):
            other = parents[(take + weaves) % len(parents)].get(file, taken)
            files[file] = taken[0], taken[1][:6] + other[1][6:]
    for file, how, (start, removed, added) in changes:
        path, text = files.pop(file, None) or original(file)
        if how != "delete":
            text = original(file)[1] if how == "restore" else text[:start] + added + text[start + removed :]
            files[file] = f"{file}{(int(path[1]) + (how == 'rename')) % 3}", text
    return files


def count_merge(reached, files, parents):
    reached["octopus"] += len(parents) > 2
    for file, (path, text) in files.items():
        sides = [parent[file] for parent in parents if file in parent]
        reached["taken from a later parent"] += (path, text) in sides[1:] and (path, text) != sides[0]
        reached["the same in two parents"] += sides.count((path, text)) > 1
        if all(text != side_text for _, side_text in sides):
            reached["changed by the merge"] += 1
            reached["changed by the merge, and renamed on a side"] += any(path != side for side, _ in sides)


@pytest.mark.slow
def test_the_replay_agrees_with_git_on_generated_histories(deep_ledger_folder):
    reached = Counter()

    @settings(max_examples=20, phases=[Phase.generate])
    @given(st.lists(COMMITS, min_size=8, max_size=14))
    def check(commits):
        with tempfile.TemporaryDirectory() as folder:
            repo = Repo.create(Path(folder, "repo"))
            shutil.copytree(deep_ledger_folder, repo.path / ".git/gitledger", symlinks=True)
            history = [{file: original(file) for file in "ab"}]
            hashes = [repo.commit_tree(dict(history[0].values()))]
            for number, commit in enumerate(commits):
                places = list(dict.fromkeys(max(number - back, 0) for back in commit["parents"]))
                parents = [history[place] for place in places]
                history.append(files := make_files(parents, commit["takes"], commit["weaves"], commit["changes"]))
                hashes.append(repo.commit_tree(dict(files.values()), *(hashes[place] for place in places)))
                if len(parents) > 1:
                    count_merge(reached, files, parents)
                if (commit["is_visited"] and number % 2) or number == len(commits) - 1:
                    repo.git("update-ref", "HEAD", hashes[-1])  # Often to a side, or back.
                    assert_blames_as_git(repo)

    check()
    assert len(reached) == 5
    assert min(reached.values()) >= 5, reached


def test_a_change_that_a_branch_undoes_and_a_copy_of_one_keep_gits_origins(repo):
    repo.commit(files={"undone": lines(5), "copied": lines(5, "c")})
    repo.branch("side")
    repo.commit(files={"undone": edited(lines(5), line_1=0), "copied": lines(6, "c")})
    repo.commit(files={"undone": lines(5)})
    repo.switch("main")
    repo.commit("The same change", {"copied": lines(6, "c")})
    repo.merge("side")
    assert_blames_as_git(repo)
    repo.switch("side")
    assert_blames_as_git(repo)


def test_several_commits_in_one_update_pass_lines_through_renames(repo):
    repo.commit(files={"a": lines(9, "a"), "b": lines(9, "b")})
    repo.commit(files={"a": lines(10, "a")})
    repo.ledger.update()
    repo.move("a", "c", files={"c": lines(11, "a")})
    repo.move("b", "a")
    repo.commit(files={"b": lines(2, "new"), "a": edited(lines(9, "b"), b_4=0)})
    assert_blames_as_git(repo)
    assert_equals_fresh_index(repo)


def test_odd_files_are_blamed_as_git_does(repo):
    odd = 'a "b"\t\n=> é.c'
    repo.commit(files={odd: "--- a\n+++ b\n@@ -1 +1 @@\ndiff --git", "link": "target", "crlf": b"a\r\nb\rc\r\n\xff\n"})
    repo.commit(files={odd: "@@ -1 +1 @@\ndiff --git\n-x\n", "crlf": b"a\nb\rc\r\n\xff\n", "long": lines(40_000)})
    (repo.path / "crlf").chmod(0o755)
    (repo.path / "link").unlink()
    (repo.path / "link").symlink_to("target")
    repo.commit(files={"long": lines(40_000).replace("7\n", "8\n")})
    assert_blames_as_git(repo)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    repo.git("commit", "-m", "Add a submodule")
    assert "module" not in blame(repo)
    assert repo.rows("from problems") == []


def test_the_repositorys_objects_are_not_touched(repo):
    repo.commit(files={"a": lines(3)})
    repo.git("mktree", stdin=b"")
    objects = list((repo.path / ".git/objects").rglob("*"))
    for path in objects:
        os.utime(path, (1, 1))
    assert_blames_as_git(repo)
    assert {path: path.stat().st_mtime for path in (repo.path / ".git/objects").rglob("*")} == dict.fromkeys(objects, 1)


def test_it_works_with_sha256(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    repo.commit(files={"a": lines(3)})
    repo.commit(files={"a": lines(4)})
    assert_blames_as_git(repo)


@pytest.mark.parametrize("spelling", ["{}\n", "\ufeff# Formatting\r\n\r\n  {!u} # black\r\n", "{}"])
def test_ignored_revisions_pass_their_lines_on(repo, spelling):
    first = repo.commit(files={"a.py": "alpha = call(1)\nkept = 0\n"})
    second = repo.commit(files={"a.py": "alpha = call(1)\nbeta = other(2)\nkept = 0\n"}, author="Bo")
    tidy = repo.commit("Format", {"a.py": "alpha=call(1)\nbeta=other(2)\nkept = 0\n# new\n"})
    fix = repo.commit("fix: beta", {"a.py": "alpha=call(1)\nbeta=other(3)\nkept = 0\n# new\n"})
    assert blame(repo)["a.py"] == [tidy, fix, first, tidy]

    repo.commit(files={IGNORE_FILE: spelling.replace("{!u}", tidy.upper()).format(tidy)})
    assert blame(repo)["a.py"] == [first, fix, first, tidy]
    assert repo.column("select earlier_hash from bug_origins") == [second]
    assert repo.rows("from problems") == []
    assert_equals_fresh_index(repo)
    repo.git("reset", "--hard", "HEAD~1")
    assert blame(repo)["a.py"] == [tidy, fix, first, tidy]


def test_a_line_of_the_ignore_file_that_is_no_full_hash_is_a_problem(repo):
    first = repo.commit()
    head = repo.commit(files={IGNORE_FILE: f"{first[:9]}\n{'0' * 40}\n"})
    assert repo.rows("from problems") == [
        (head, IGNORE_FILE, "invalid_revision", f"no full hash, so it has no effect: {first[:9]}")
    ]


def test_lines_beyond_a_shallow_boundary_are_unknown(repo):
    repo.commit(files={"a.py": lines(4), "b.py": lines(2, "b")})
    repo.commit(files={"a.py": lines(5)})
    fix = repo.commit("fix: crash", {"a.py": edited(lines(5), line_1=0)}, author="Bo")
    clone = repo.clone("shallow", "--depth=2")

    assert blame(clone) == {"a.py": [None, fix, None, None, None], "b.py": [None, None]}
    assert clone.rows("select person, share from ownership where path = 'a.py' order by 1") == [
        ("Bo", 0.2),
        (None, 0.8),
    ]
    assert clone.rows("from replaced_lines") == [(fix, "a.py", None, 1)]
    assert clone.rows("from bug_origins") == []
    clone.git("fetch", "--unshallow")
    assert_blames_as_git(clone)


@pytest.mark.parametrize("lost", ["HEAD~2:src/a.py", "HEAD~2:src", "HEAD~2^{tree}"])
def test_lines_behind_a_missing_object_are_unknown_until_it_arrives(repo, lost):
    for count in range(3, 7):
        last = repo.commit(files={"src/a.py": lines(count)})
    bring_back = repo.lose(lost)
    assert blame(repo) == {"src/a.py": [None] * 5 + [last]}
    assert set(repo.column("select kind from problems")) == {"missing_object"}
    assert_equals_fresh_index(repo)
    bring_back()
    assert_blames_as_git(repo)
    assert repo.rows("from problems") == []


def test_a_move_that_a_missing_blob_hides_is_not_credited_to_the_mover(repo):
    repo.commit(files={"old.py": lines(9)})
    repo.move("old.py", "new.py", files={"new.py": lines(10)})
    assert blame(repo.clone("partial", "--filter=blob:none")) == {"new.py": [None] * 10}


def test_a_merge_credits_nobody_with_what_a_missing_side_may_have_written(repo):
    first = repo.commit(files={"a.py": lines(9)})
    repo.branch("side")
    repo.commit(files={"a.py": edited(lines(9), line_8=0)})
    repo.switch("main")
    here = repo.commit(files={"a.py": edited(lines(9), line_0=1)})
    repo.merge("side")
    repo.lose("side:a.py")
    assert blame(repo) == {"a.py": [here, *[first] * 7, None]}


def test_a_binary_file_that_becomes_text_has_unknown_lines(repo):
    repo.commit(files={"a.txt": b"one\n\0\n"})
    repo.commit(files={"a.txt": "one\ntwo\n"})
    last = repo.commit(files={"a.txt": "one\ntwo\nthree\n"})
    assert blame(repo) == {"a.txt": [None, None, last]}
    repo.commit(files={"a.txt": b"\0"})
    assert blame(repo) == {}


def test_more_files_than_one_replay_holds_keep_their_origins_through_renames(repo, monkeypatch):
    monkeypatch.setattr("gitledger.topics.lines.derived.blame._MAX_EDITS_FOR_ONE_REPLAY", 0)
    before = {f"z/{number}": lines(4, f"file{number}").encode() for number in range(1100)}
    moved = {f"a{path[1:]}": text + b"+\n" for path, text in before.items()}
    repo.import_commits([("add", before), ("move", dict.fromkeys(before) | moved)])
    second, first = repo.git("rev-list", "HEAD").split()
    assert blame(repo) == {path: [first] * 4 + [second] for path in moved}


def test_the_ignore_files_that_git_is_told_of_count_and_a_tag_stands_for_its_commit(repo):
    first = repo.commit(files={"a.py": "a = 1\nb = 1\n"})
    second = repo.commit(files={"a.py": "a = 2\nb = 1\n"})
    third = repo.commit(files={"a.py": "a = 2\nb = 2\n"})
    repo.git("tag", "-am", "Formatted", "formatted")
    repo.write({".ignored-revs": f"{repo.git('rev-parse', 'formatted')}\n", "more": f"{second}\n"})
    assert blame(repo) == {"a.py": [second, third]}

    for file, origins in [(".ignored-revs", [second, first]), ("more", [first, first]), ("", [second, third])]:
        repo.git("config", "--add", "blame.ignoreRevsFile", file)
        assert blame(repo) == {"a.py": origins}
    for file in (IGNORE_FILE, ":(optional)absent", "lost"):
        repo.git("config", "--add", "blame.ignoreRevsFile", file)
    assert repo.rows("select path, kind from problems") == [("lost", "invalid_revision")]
    assert_equals_fresh_index(repo)
