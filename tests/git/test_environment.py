"""Git's own settings and variables, and other surroundings that change what a ledger should say."""

import os
import stat
import subprocess
import sys

import duckdb
import pytest

from gitledger.git import diffs, sealed
from tests.support import GIT_VERSION, Repo, assert_equals_fresh_index, lines, run, task

SUBJECTS = ("sql", "select subject from commits", "--format", "csv")


@pytest.mark.skipif(GIT_VERSION < (2, 38), reason="safe.bareRepository needs git 2.38")
def test_a_bare_repository_must_be_named_if_git_says_so(repo, tmp_path):
    repo.commit("bare")
    bare = repo.clone("bare.git", "--bare").path
    (tmp_path / "config").write_text("[safe]\nbareRepository = explicit\n")
    strict = os.environ | {"GIT_CONFIG_GLOBAL": str(tmp_path / "config")}
    assert run(*SUBJECTS, "-C", bare, env=strict).stdout == "subject\nbare\n"
    assert run(*SUBJECTS, cwd=tmp_path, env=strict | {"GIT_DIR": "bare.git"}).stdout == "subject\nbare\n"
    assert "name it with -C" in run(*SUBJECTS, cwd=bare, env=strict, status=1).stderr


def test_git_dir_counts_unless_a_repository_is_named(repo, tmp_path):
    repo.commit("here")
    other = Repo.create(tmp_path / "other")
    other.commit("there", {".mailmap": "Mapped <ada@example.com>"})
    hook = os.environ | {
        "GIT_DIR": str((other.path / ".git").rename(tmp_path / "moved")),
        "GIT_WORK_TREE": str(other.path),
    }
    assert repo.run(*SUBJECTS, env=hook).stdout == "subject\nthere\n"
    assert "Mapped" in repo.run("sql", "select author from commits", env=hook).stdout
    assert repo.run(*SUBJECTS, "-C", ".", env=hook).stdout == "subject\nhere\n"
    assert "nowhere" in repo.run("index", env=os.environ | {"GIT_DIR": "nowhere"}, status=1).stderr


def test_git_dir_alone_leaves_the_settings_where_they_are(repo, tmp_path):
    repo.commit(files={"src/a.c": "", ".mailmap": "Mapped <ada@example.com>"})
    repo.git("worktree", "add", tmp_path / "linked")
    for git_dir in (".git", ".git/worktrees/linked"):
        for folder in (git_dir, "src"):
            hook = os.environ | {"GIT_DIR": str(repo.path / git_dir)}
            assert "Mapped" in run("sql", "select author from commits", cwd=repo.path / folder, env=hook).stdout


def move_and_edit(repo, count):
    old = {f"old/{number}.txt": lines(6, f"file{number}").encode() for number in range(count)}
    new = {f"new/n{path[4:]}": content + b"more\n" for path, content in old.items()}
    repo.import_commits([("add", old), ("move", dict.fromkeys(old) | new)])


def test_renames_past_the_default_limit_of_git(repo):
    move_and_edit(repo, 1001)
    assert repo.value("select count(*) from file_changes where change = 'renamed'") == 1001
    assert repo.rows("from problems") == []


@pytest.mark.parametrize(("count", "renames", "problems"), [(5, 5, []), (6, 0, ["rename_limit"])])
def test_renames_past_our_limit_are_a_problem(repo, monkeypatch, count, renames, problems):
    for module in (sealed, diffs):
        monkeypatch.setattr(module, "RENAME_LIMIT", 5)
    move_and_edit(repo, count)
    assert repo.value("select count(old_path) from file_changes") == renames
    assert repo.column("select kind from problems") == problems
    assert repo.value("select file_count from commits where subject = 'move'") == 2 * count - renames


def test_every_answer_from_a_shallow_clone_says_so_once(repo):
    repo.commit(), repo.git("tag", "v1"), repo.commit("fix: it")
    clone = repo.clone("shallow", "--depth=1")
    for command in (["fixes", "--since", "99y"], ["features"], ["history"], ["export", "commits"]):
        assert clone.run(*command).stderr.count("git fetch --unshallow") == 1
    assert "cut off" in clone.run("fixes", "--range", "v1..", status=1).stderr
    clone.git("fetch", "--unshallow")
    assert "shallow" not in clone.run("fixes").stderr


def test_the_mailmap_matches_bytes_and_comes_from_all_of_its_sources(repo, tmp_path):
    repo.commit(files={"names": "From Blob <bo@example.com>\n"}, author="Bo")
    repo.commit(files={}, author="Cy")
    for name in (b"Ren\xe9", b"Ren\xe8"):
        repo.forge_commit(b"author %s <r@example.com> 1 +0000\ncommitter Ada <a@b> 1 +0000" % name, b"Old")
    repo.write({".mailmap": b"Rene <rene@example.com> Ren\xe9 <r@example.com>\n"})
    repo.ledger.update()
    (tmp_path / "people").write_text("From File <cy@example.com>\n")
    repo.git("config", "mailmap.file", str(tmp_path / "people"))
    repo.git("config", "mailmap.blob", "HEAD:names")
    assert repo.column("select author from commits order by 1") == ["From Blob", "From File", "Rene", "Ren\ufffd"]
    assert sorted(repo.git("log", "--format=%aN").split("\n")) == ["From Blob", "From File", "Rene", "Ren\ufffd"]


def test_a_shared_repository_has_a_shared_ledger(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--shared=group")
    repo.commit()
    repo.write({".git/gitledger/ledger.duckdb.d/writer.lock": ""})  # As a release left it that did not share.
    repo.run("index", umask=0o077)
    repo.ledger.prepare_update()
    folder = repo.ledger.path.parent
    for path in (folder, *folder.rglob("*")):
        mode = stat.S_IMODE(path.stat().st_mode)
        assert (mode >> 3 & 0o7) == (mode >> 6 & 0o7), path
        assert bool(mode & stat.S_ISGID) == path.is_dir()


def test_a_backslash_in_the_path_of_the_repository(tmp_path):
    repo = Repo.create(tmp_path / "back\\slash")
    repo.commit("works")
    assert "backslash" in repo.run("index", status=1).stderr
    assert repo.run(*SUBJECTS, "--db", tmp_path / "ledger.duckdb").stdout == "subject\nworks\n"


def test_yaml_without_its_fast_parser(repo):
    repo.commit(files={"a.md": task("done")})
    script = "import sys; sys.modules['yaml._yaml'] = None; import gitledger; gitledger.Ledger().update()"
    subprocess.run([sys.executable, "-c", script], cwd=repo.path, check=True)
    assert repo.column("select status from entities") == ["done"]


def test_commits_between_never_answers_from_another_ledger(repo):
    repo.commit(), repo.git("tag", "v1"), repo.commit("shared")
    clone = repo.clone("clone")
    clone.commit("only in b")
    with duckdb.connect() as connection:
        for name, each in (("a", repo), ("b", clone)):
            each.ledger.update()
            connection.execute(f"attach '{each.ledger.path}' as {name} (read_only)")
        query = "select subject from b.commits_between('v1', 'HEAD') order by 1"
        assert connection.execute(f"use b; {query}").fetchall() == [("only in b",), ("shared",)]
        assert connection.execute(f"use a; {query}").fetchall() == [("only in b",), ("shared",)]
        with pytest.raises(duckdb.Error, match="cannot find its ledger"):
            connection.execute("from a.commits_between('v1', 'HEAD'), b.commits_between('v1', 'HEAD')").fetchall()
        connection.execute(f"create temporary view hidden as {query}")
        with pytest.raises(duckdb.Error, match="first run USE"):
            connection.execute("from hidden").fetchall()


def test_leaving_refs_out_and_taking_them_in_again_moves_none(repo):
    repo.commit()
    for name in ("still", "moves", "goes"):
        repo.git("branch", name)
    repo.ledger.update()
    repo.write({"gitledger.toml": 'refs = ["main"]', ".git/info/exclude": "*.toml"})
    assert repo.ledger.update().ref_events == ()
    assert repo.column("select name from refs order by 1") == ["HEAD", "main"]
    repo.git("branch", "-f", "moves", repo.commit())
    repo.git("branch", "-D", "goes")
    repo.ledger.update()
    repo.write({"gitledger.toml": None})
    events = [(event.name, event.kind) for event in repo.ledger.update().ref_events]
    assert events == [("goes", "deleted"), ("moves", "advanced")]
    assert_equals_fresh_index(repo)
