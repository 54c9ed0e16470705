import gc
import os
import resource
import shutil
import subprocess
from contextlib import ExitStack

import duckdb
import pytest

from gitledger import Ledger
from gitledger.errors import GitError, IncompatibleLedgerError
from gitledger.store.database import open_for_writing
from tests.support import GITLEDGER, Repo, assert_equals_fresh_index, run, task


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def altered_copy(repo, path, statement):
    repo.ledger.update()
    shutil.copyfile(repo.ledger.path, path)
    with duckdb.connect(path) as connection:
        connection.execute(statement)
    return path


def test_an_update_leaves_no_garbage_for_a_daemon_to_pile_up(repo):
    repo.commit(files={"a.md": task()})
    repo.ledger.update()
    repo.commit(files={"a.md": task("done")})
    gc.collect()
    gc.disable()
    try:
        repo.ledger.update()
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_an_update_with_nothing_to_do_writes_nothing(repo):
    repo.commit()
    repo.ledger.update()
    before = snapshot(repo.path)
    update = repo.ledger.update()
    assert (update.commits_added, update.commits_removed, update.refs_moved) == (0, 0, 0)
    assert snapshot(repo.path) == before


def test_only_unseen_commits_are_read(repo):
    repo.commit(), repo.commit()
    repo.ledger.update()
    repo.git("reset", "--hard", "HEAD~1")
    repo.ledger.update()
    repo.git("reset", "--hard", "HEAD@{1}")
    repo.commit()
    totals = []
    assert repo.ledger.update(progress=lambda _, total: totals.append(total)).commits_added == 2
    assert totals == [1]


def test_many_shards_give_what_one_does(repo):
    repo.import_commits([(f"commit {number}", {f"{number % 9}.c": b"%d\n" % number}) for number in range(700)])
    repo.ledger.update(jobs=5)
    assert repo.rows("select count(*), count(distinct hash) from file_changes") == [(700, 700)]
    repo.git("update-ref", "refs/heads/main", "main~600")
    assert repo.ledger.update(jobs=1).commits_removed == 600


def test_a_connection_keeps_its_snapshot_and_a_new_one_sees_the_update(repo):
    repo.commit()
    repo.ledger.update()
    with repo.ledger.connect() as old:
        for count in (2, 3, 4):
            repo.commit()
            assert repo.value("select count(*) from commits") == count
        assert old.sql("select count(*) from commits").fetchall() == [(1,)]
    assert len(list(repo.ledger.store.folder.glob("*.duckdb"))) == 2


def test_an_update_takes_up_the_draft_that_was_prepared_for_it(repo):
    repo.commit()
    repo.ledger.update()
    repo.ledger.prepare_update()
    [draft] = repo.ledger.store.scratch.iterdir()
    with draft.open("rb") as held:  # Or else a new file could get the same number.
        repo.commit()
        repo.ledger.update()
        assert os.fstat(held.fileno()).st_ino == repo.ledger.path.stat().st_ino
    assert_equals_fresh_index(repo)


def test_a_prepared_draft_is_dropped_once_another_writer_has_published(repo):
    repo.commit()
    repo.ledger.update()
    repo.ledger.prepare_update()
    kept = shutil.copytree(repo.ledger.store.scratch, repo.path.with_name("scratch"))
    repo.git("branch", "brief")
    repo.ledger.update()
    repo.git("branch", "-D", "brief")
    kept.rename(repo.ledger.store.scratch)
    assert repo.column("select kind from ref_events where name = 'brief'") == ["created", "deleted"]


@pytest.mark.parametrize("kind", ["text", "empty", "database"])
def test_a_file_that_is_no_ledger_is_never_overwritten(repo, tmp_path, kind):
    path = tmp_path / "precious.csv"
    if kind == "database":
        duckdb.connect(f"duckdb:{path}").execute("create table mine (x int)").close()
    else:
        path.write_text("a,b\n1,2\n" if kind == "text" else "")
    before = path.read_bytes()
    assert "not a ledger" in repo.run("index", "--db", path, status=1).stderr
    assert path.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [path, repo.path]


def test_a_ledger_from_a_newer_version_is_refused(repo, tmp_path):
    path = altered_copy(repo, tmp_path / "newer.duckdb", "insert into raw.formats values (999)")
    for arguments in (["index"], ["sql", "--no-update", "select 1"]):
        assert "newer version" in repo.run(*arguments, "--db", path, status=1).stderr


def test_other_rules_are_replaced_without_reading_commits_again(repo, tmp_path):
    repo.commit()
    change = "update raw.derivations set inputs = map {'sql': 'older'} where name = 'views'; drop view fixes"
    ledger = Ledger(repo.path, db=altered_copy(repo, tmp_path / "older.duckdb", change))
    update = ledger.update(progress=lambda *_: pytest.fail("a commit was read"))
    assert (update.is_published, update.commits_added) == (True, 0)
    assert ledger.fixes() == []


def test_the_ledger_of_another_repository_is_refused(repo, tmp_path):
    repo.commit()
    path = tmp_path / "ledger.duckdb"
    Ledger(repo.path, db=path).update()
    other = Repo.create(tmp_path / "other")
    other.commit("unrelated")
    with pytest.raises(IncompatibleLedgerError, match="another repository"):
        Ledger(other.path, db=path).update()
    shutil.rmtree(repo.path)
    assert "another repository" in other.run("index", "--db", path, status=1).stderr


def test_a_repository_may_move_or_be_copied(repo, tmp_path):
    repo.commit()
    repo.ledger.update()
    copy = Repo(shutil.copytree(repo.path, tmp_path / "copy", symlinks=True))
    moved = Repo(repo.path.rename(tmp_path / "it's moved"))
    for each in (copy, moved):
        each.commit("new", {"new.c": "x"})
        assert each.ledger.update().commits_added == 1


def test_a_link_to_a_ledger_updates_that_ledger(repo, tmp_path):
    repo.ledger.update()
    (tmp_path / "link").symlink_to(repo.ledger.path)
    repo.commit()
    Ledger(repo.path, db=tmp_path / "link").update()
    assert repo.ledger.is_current()


def test_two_indexers_at_once_give_no_duplicate(unindexed_repo):
    repo = unindexed_repo
    repo.import_commits([(f"commit {number}", {"a.c": b"%d\n" % number}) for number in range(300)])
    processes = [subprocess.Popen([*GITLEDGER, "index"], cwd=repo.path, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert repo.rows("select count(*), (select count(*) from ref_events) from raw.commits") == [(300, 2)]


def test_a_reader_does_not_wait_long_for_a_busy_writer(repo):
    repo.commit()
    repo.ledger.update()
    repo.commit()
    with repo.ledger.store.writer_lock(None):
        done = repo.run("sql", "select count(*) n from commits", "--format", "csv")
    assert done.stdout == "n\n1\n"
    assert f"process {os.getpid()} is writing" in done.stderr


@pytest.mark.parametrize("spare_bytes", [-1_000_000, 1000])
def test_a_full_disk_leaves_the_ledger_as_it_was(repo, spare_bytes):
    repo.commit()
    repo.ledger.update()
    before = repo.ledger.path.resolve()
    limit = before.stat().st_size + spare_bytes
    repo.commit(os.urandom(2_000_000).hex())
    done = repo.run("index", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot write" in done.stderr
    assert "Free some space" in done.stderr
    assert "--no-update" in done.stderr
    assert repo.ledger.path.resolve() == before
    assert not repo.ledger.store.scratch.exists()
    assert repo.ledger.update().commits_added == 1


def test_a_query_keeps_within_a_cap_on_the_address_space(repo):
    query, cap = "select current_setting('memory_limit') as size", 12 << 30
    done = repo.run(
        "sql", query, "--format", "csv", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    )
    assert done.stdout == "size\n4.0 GiB\n"


def test_an_unwritable_folder(repo, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot write" in repo.run("index", "--db", tmp_path / "file/ledger.duckdb", status=1).stderr


def test_no_git_an_old_git_and_no_repository(repo, tmp_path):
    bare_path = os.environ | {"PATH": str(tmp_path)}
    assert "git is not on PATH\nhint:" in repo.run("index", status=1, env=bare_path).stderr
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.17.1\n")
    (tmp_path / "git").chmod(0o755)
    assert "2.17.1 is too old\nhint:" in repo.run("index", status=1, env=bare_path).stderr
    for path in (tmp_path, tmp_path / "nowhere"):
        assert "not a git repository" in run("index", "-C", path, status=1).stderr


def test_a_damaged_object_is_an_error_and_publishes_nothing(unindexed_repo):
    repo = unindexed_repo
    repo.commit()
    blob = repo.git("rev-parse", "HEAD:counter.c")
    repo.lose(blob)
    repo.write({f".git/objects/{blob[:2]}/{blob[2:]}": "garbage"})
    assert "git fsck" in repo.run("index", status=1).stderr
    assert not repo.ledger.store.exists()


@pytest.mark.parametrize(
    ("file", "content"), [("refs/heads/main", ""), ("refs/heads/main", "1" * 40), ("HEAD", "1" * 40)]
)
def test_a_broken_ref_is_not_taken_for_a_deleted_one(repo, file, content):
    repo.commit()
    repo.ledger.update()
    repo.write({f".git/{file}": content})
    with pytest.raises(GitError, match=file):
        repo.ledger.update()


@pytest.mark.parametrize("name", ["why?.duckdb", "back\\slash/ledger.duckdb"])
def test_a_path_that_duckdb_cannot_write_is_refused(repo, name):
    assert "has a ?, a backslash" in repo.run("index", "--db", name, status=1).stderr


def test_an_engine_that_has_spilled_serves_no_other_file(tmp_path):
    (tmp_path / "draft").mkdir()
    with ExitStack() as chores:
        with open_for_writing(tmp_path / "draft/a.duckdb", chores) as database:
            database.connection.execute("set memory_limit = '32MB'")
            database.connection.execute("create temporary table t as select md5(range::text) from range(2000000)")
            database.connection.execute("reset memory_limit")
        shutil.rmtree(tmp_path / "draft")
    with open_for_writing(tmp_path / "b.duckdb") as database:
        assert database.connection.execute("select 1").fetchall() == [(1,)]
