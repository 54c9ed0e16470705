"""Ways in which tools that mine history have failed their users."""

import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from tests.support import (
    GIT_VERSION,
    GITLEDGER,
    HOUR,
    Repo,
    all_views,
    assert_agrees_with_git,
    assert_equals_fresh_index,
    lines,
    task,
)

COUNTS = "select path, additions, deletions from file_changes where hash = ? order by path"


def test_rewritten_history(repo):
    first, *orphans = repo.commit(), repo.commit(), repo.commit()
    repo.ledger.update()
    repo.git("reset", "--hard", first)
    new = repo.commit()
    repo.prune()
    update = repo.ledger.update()
    assert (update.commits_added, update.commits_removed) == (1, 2)
    assert set(repo.column("select hash from commits")) == {first, new}
    assert set(repo.column("select hash from raw.commits")) == {first, new, *orphans}
    assert_equals_fresh_index(repo)


def test_late_arrival(repo):
    repo.commit()
    other = repo.clone("other")
    repo.commit()
    repo.ledger.update()
    other.clock -= 365 * 24 * HOUR
    late = other.commit("late", {"late.c": "x\n"})
    repo.git("fetch", other.path, "main:late")
    merge = repo.merge("late")
    assert repo.column("select landed_by from commits where hash = ?", late) == [merge]
    assert_equals_fresh_index(repo)


def test_skewed_clocks_do_not_drop_commits_that_stay_reachable(repo):
    repo.commit()
    repo.git("branch", "old")
    repo.clock -= 1000 * HOUR
    for _ in range(10):
        repo.commit()
    repo.ledger.update()
    repo.git("branch", "-D", "old")
    assert repo.ledger.update().commits_removed == 0
    assert_agrees_with_git(repo)


def test_shallow_clone(repo):
    repo.commit(files={"task.md": task(), "a.c": "a\n"})
    repo.commit(files={"task.md": task("done")})
    clone = repo.clone("clone", "--depth=1")
    assert clone.rows("select file_count, additions, deletions from commits") == [(None, None, None)]
    assert clone.rows("from file_changes") == []
    assert clone.rows("select hash, kind from problems") == [(repo.head(), "shallow_boundary")]
    assert clone.rows("select entity_id, status from entities") == [("T-1", "done")]
    assert clone.rows("select path, created_at from files order by path") == [
        ("a.c", None),
        ("task.md", None),
    ]
    assert "may be incomplete" in clone.run("history", "T-1").stderr
    clone.git("fetch", "--unshallow")
    assert clone.ledger.update().commits_added == 1
    assert clone.rows("from problems") == []
    assert_equals_fresh_index(clone)


def test_shallow_clone_that_holds_the_root_has_no_boundary(repo):
    repo.commit()
    assert repo.clone("clone", "--depth=1").rows("select file_count from commits") == [(1,)]


@pytest.mark.parametrize("spec", ["blob:none", "tree:0"])
def test_partial_clone(repo, spec):
    repo.commit(files={"a.c": lines(9), "task.md": task()})
    repo.move("a.c", "src/b.c")
    repo.commit(files={"src/b.c": "b\n", "task.md": task("done")})
    clone = repo.clone("clone", f"--filter={spec}", "--no-checkout")
    objects = sorted((clone.path / ".git/objects").rglob("*"))
    assert clone.run("index").stderr.count("partial clone") == 1
    assert sorted((clone.path / ".git/objects").rglob("*")) == objects
    assert clone.column("select additions from commits") == [None] * 3
    if spec == "blob:none":
        paths = "select hash, path, old_path from file_changes order by all"
        assert clone.rows(paths) == repo.rows(paths)
        assert clone.rows("select distinct additions, hunk_count, is_binary from file_changes") == [(None, None, None)]
    clone.git("checkout", "-q", "main")
    assert_equals_fresh_index(clone)


def test_missing_blob(repo):
    repo.commit(files={"a.c": "", "b.c": "1\n", "c.c": "1\n"})
    second = repo.commit(files={"a.c": "gone\n", "b.c": "2\n3\n", "c.c": "gone\n"})
    restore = repo.lose("HEAD:a.c")
    assert repo.rows(COUNTS, second) == [("a.c", None, None), ("b.c", 2, 1), ("c.c", None, None)]
    assert repo.rows("select path, kind from problems order by path") == [
        ("a.c", "missing_object"),
        ("c.c", "missing_object"),
    ]
    assert not repo.ledger.update().is_published
    restore()
    assert repo.rows("from problems") == []
    assert_agrees_with_git(repo)


def test_objects_that_arrive_in_a_shallow_treeless_clone(repo):
    repo.commit(), repo.commit(files={"task.md": task()})
    clone = repo.clone("clone", "--depth=1", "--filter=tree:0", "--no-checkout")
    assert clone.rows("from files") == []
    clone.git("checkout", "-q", "main")
    assert clone.column("select entity_id from entities") == ["T-1"]


def test_an_object_that_arrives_in_an_alternate(repo, tmp_path):
    repo.commit()
    repo.git("clone", "--shared", ".", tmp_path / "clone")
    clone, restore = Repo(tmp_path / "clone"), repo.lose("HEAD:counter.c")
    assert clone.column("select additions from commits") == [None]
    restore()
    assert clone.column("select additions from commits") == [1]


def test_missing_subtree(repo):
    repo.commit(files={"src/a.c": "1\n"})
    repo.commit(files={"src/a.c": "2\n"})
    repo.commit(files={"src/a.c": "3\n"})
    repo.commit(files={"src/a.c": "4\n"})
    repo.lose("HEAD~2:src")
    assert repo.column("select file_count from commits order by date") == [1, None, None, 1]


def test_not_utf8(repo):
    repo.commit()
    people = b"author Ren\xe9 <r@example.com> 1 +0000\ncommitter R <r@example.com> 1 +0000"
    declared = repo.forge_commit(people + b"\nencoding ISO-8859-1", b"caf\xe9")
    undeclared = repo.forge_commit(people, b"caf\xe9")
    query = "select author, subject from commits where hash = ?"
    assert repo.rows(query, declared) == [("René", "café")]
    assert repo.rows(query, undeclared) == [("Ren\ufffd", "caf\ufffd")]


def test_impossible_zones_dates_and_people(repo):
    usual = repo.commit()
    committer = b"\ncommitter C <c@example.com> 5 +0000"
    zone = repo.forge_commit(b"author A <a@example.com> 1000000000 +51800" + committer, b"zone")
    time = repo.forge_commit(b"author  <> 99999999999999 -0330" + committer, b"time")
    nobody = repo.forge_commit(b"author nobody" + committer, b"nobody")
    query = "select date, utc_offset_minutes from commits where hash = ?"
    assert repo.rows(query, usual)[0][1] == 60
    assert repo.rows(query, zone) == [(datetime.fromtimestamp(10**9, UTC), None)]
    assert repo.rows(query, time) == [(None, -210)]
    assert repo.rows(query, nobody) == [(None, None)]
    assert set(repo.column("select hash from problems where kind = 'invalid_date'")) == {time, nobody}


def test_separators_in_a_message(repo):
    body = "a\x1eb\x1fc\rd\n---END---\ndiff --git a/x b/x\ndiff --end\n@@ -1 +1 @@\n+x\n:100644 100644"
    repo.commit(f"one\x1e\x1f\rtwo\n\n{body}\n")
    repo.commit("")
    repo.commit("no changes", {})
    assert repo.rows("select subject, body from commits order by date") == [
        ("one\x1e\x1f\rtwo", body),
        ("", ""),
        ("no changes", ""),
    ]
    assert_agrees_with_git(repo)


@pytest.mark.skipif(sys.platform == "darwin", reason="the file system refuses names that are not UTF-8")
def test_awkward_paths(repo):
    names = ["é.c", 'q"uote', "t\tab", "new\nline", "{a => b}", "-x", b"bad\xff"]
    commit = repo.commit(files={name: lines(count, f"w{count}") for count, name in enumerate(names, 1)})
    assert {path: count for path, count, _ in repo.rows(COUNTS, commit)} == dict(
        zip([*names[:-1], "bad\\xff"], range(1, 8), strict=True)
    )
    repo.move("new\nline", "t\tab2")
    assert_agrees_with_git(repo)


def test_diff_inside_a_diff(repo):
    repo.commit(files={"a.c": lines(20)})
    patch = repo.git("show", "HEAD")
    repo.commit(files={"x.patch": patch, "plus": "++a\n--b\n@@ -1 +1 @@\n", "late.bin": b"a\n" * 5000 + b"\0\n"})
    repo.commit(files={"x.patch": None, "plus": "-- c\n++ d\nBinary files a and b differ"})
    assert_agrees_with_git(repo)


def test_binary_files_also_when_only_their_name_or_mode_changes(repo):
    repo.commit(files={"a.bin": b"\0\1", "text": "a\n"})
    repo.move("a.bin", "b.bin")
    (repo.path / "b.bin").chmod(0o755)
    (repo.path / "text").chmod(0o755)
    repo.commit(files={})
    assert repo.column("select distinct path from file_changes where is_binary order by path") == [
        "a.bin",
        "b.bin",
    ]
    assert_agrees_with_git(repo)


def test_file_becomes_a_link(repo):
    repo.commit(files={"a": "one\nz", "z": "1\n"})
    (repo.path / "a").unlink()
    (repo.path / "a").symlink_to("z")
    commit = repo.commit(files={"z": "1\n2\n3\n"})
    assert repo.rows(COUNTS, commit) == [("a", 0, 1), ("z", 2, 0)]
    assert repo.column("select path from file_changes where change = 'type_changed'") == ["a"]
    assert_agrees_with_git(repo)


def test_submodule(repo):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},sub.md")
    repo.git("commit", "-m", "add a submodule")
    assert repo.rows("select path, is_submodule from file_changes") == [("sub.md", True)]
    assert repo.rows("from problems") == []
    assert_agrees_with_git(repo)


def test_merges(repo):
    repo.commit(files={"kept": "1\n", "dropped": "1\n"})
    for name in ("clean", "edited"):
        repo.branch(name)
        repo.commit(files={name: "x\n"})
        repo.switch("main")
        repo.commit()
        merge = repo.merge(name, {"kept": "2\n", "dropped": None} if name == "edited" else {})
    assert repo.rows("select hash, path from merge_changes order by path") == [
        (merge, "dropped"),
        (merge, "kept"),
    ]
    assert_agrees_with_git(repo)


def test_users_configuration(repo, tmp_path):
    repo.commit("subject\n\nKey: value", {"a.c": lines(30)})
    repo.move("a.c", "b.c", files={"b.c": lines(31)})
    people = b"author A <a@example.com> 1 +0000\ncommitter A <a@example.com> 1 +0000"
    signed = people + b"\ngpgsig -----BEGIN PGP SIGNATURE-----\n x"
    repo.forge_commit(signed, b"signed")
    repo.ledger.update()
    expected = all_views(repo.ledger)
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    repo.write({".git/info/attributes": "* diff=mine\n"})
    values = {
        "log.showSignature": "true",
        "log.showRoot": "false",
        "diff.noprefix": "true",
        "diff.renames": "false",
    }
    values |= {
        "color.ui": "always",
        "diff.context": "0",
        "core.bigFileThreshold": "1",
        "trailer.separators": "=",
    }
    for key in ("diff.external", "diff.mine.textconv", "gpg.program", "core.fsmonitor", "core.pager"):
        values[key] = program
    for key, value in values.items():
        repo.git("config", key, value)
    repo.ledger.update(rebuild=True)
    assert all_views(repo.ledger) == expected
    assert not (tmp_path / "ran").exists()


def test_attributes(repo):
    first = repo.commit(files={"a.c": "1\n2\n"})
    repo.ledger.update()
    second = repo.commit(files={".gitattributes": "*.c -diff\n", "a.c": "1\n"})
    assert ("a.c", 0, 1) in repo.rows(COUNTS, second)
    assert_equals_fresh_index(repo)
    repo.ledger.update(rebuild=True)
    assert repo.rows(COUNTS, first) == [("a.c", 2, 0)]


def test_mailmap(repo):
    repo.commit(author="Old")
    repo.ledger.update()
    repo.commit(files={".mailmap": "New Name <new@example.com> <OLD@example.com>\n"})
    expected = [tuple(line.split("|")) for line in repo.git("log", "--format=%aN|%aE|%cN").splitlines()]
    query = "select author, author_email, committer from commits order by date desc"
    assert repo.rows(query) == repo.clone("bare", "--bare").rows(query) == expected
    assert expected[1][0] == "New Name"


def test_replaced_commits(repo):
    repo.commit(), repo.commit(), repo.commit()
    repo.ledger.update()
    repo.git("replace", "--graft", "HEAD~1")
    assert repo.ledger.update().commits_removed == 1
    assert_agrees_with_git(repo)


def test_empty(unindexed_repo):
    repo = unindexed_repo
    repo.run("index")
    assert not any(all_views(repo.ledger).values())
    for command in ("history", "fixes", "features", "status", "report"):
        repo.run(command)


@pytest.mark.parametrize("layout", ["bare", "linked", "detached", "subdirectory", "git directory"])
def test_layouts(repo, tmp_path, layout):
    repo.commit(files={"src/a.c": "a\n"})
    repo.commit()
    repo.git("worktree", "add", tmp_path / "linked", "HEAD~1")
    if layout == "detached":
        repo.git("checkout", "--detach")
        repo.commit()
    places = {
        "linked": tmp_path / "linked",
        "subdirectory": repo.path / "src",
        "git directory": repo.path / ".git",
    }
    place = repo.clone("bare", "--bare") if layout == "bare" else Repo(places.get(layout, repo.path))
    assert place.column("select hash from refs where kind = 'head'") == [place.head()]
    assert place.ledger.path.parent.parent.samefile(place.git("rev-parse", "--absolute-git-dir"))
    assert_agrees_with_git(place)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_repository_formats(tmp_path, option):
    if "reftable" in option and GIT_VERSION < (2, 45):
        pytest.skip("reftable needs git 2.45")
    repo = Repo.create(tmp_path / "repo", option)
    repo.commit(files={"task.md": task()})
    repo.git("tag", "-a", "-m", "v1", "v1")
    repo.commit()
    assert_agrees_with_git(repo)
    assert repo.column("select entity_id from entities") == ["T-1"]


def test_bookkeeping_refs(repo):
    commit = repo.commit()
    repo.write({"counter.c": "changed"})
    repo.git("stash")
    repo.git("notes", "add", "-m", "note")
    repo.git("tag", "blob", "HEAD:counter.c")
    assert repo.column("select hash from commits") == [commit]
    repo.write({"gitledger.toml": 'refs = ["refs/*"]'})
    assert repo.column("select hash from commits") == [commit]


def test_someone_elses_repository(repo):
    repo.commit()
    done = repo.run("sql", "from commits", status=1, env=os.environ | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert "git config --global --add safe.directory" in done.stderr
    assert done.stdout == ""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_huge_commits(repo):
    repo.import_commits([
        ("large", {"large.txt": (b"x" * 99 + b"\n") * 2_000_000, "one-line.md": b"y" * 30_000_000}),
        ("many", {f"{number // 300}/{number}.c": b"%d\n" % (number % 7) for number in range(100_000)}),
    ])  # fmt: skip
    script = "import gitledger; gitledger.Ledger().update(); print(open('/proc/self/status').read())"
    status = subprocess.check_output([GITLEDGER[0], "-c", script], cwd=repo.path, text=True)
    assert int(status.partition("VmHWM:")[2].split()[0]) < 500 * 1024
    assert repo.rows("select file_count, additions from commits order by date") == [
        (2, 2_000_001),
        (100_000, 100_000),
    ]
