"""An update that is cut short, or whose commits vanish under it, loses nothing and shows nothing."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys

import pytest

from gitledger import Ledger
from tests.later_release import work_done
from tests.support import Repo, assert_equals_fresh_index, task

COMMITS = 1000
STOPPED_INDEX = """
import os, sys, gitledger
def progress(done, total):
    if done >= 0.75 * total:
        os.kill(os.getpid(), int(sys.argv[1]))
gitledger.Ledger().update(progress=progress, rebuild=len(sys.argv) > 2)
"""


@pytest.fixture
def repo(unindexed_repo):
    def files(number):
        return {"a.c": b"%d\n" % number, f"plan/{number % 7}.md": task(f"s{number}", f"T-{number % 7}").encode()}

    unindexed_repo.import_commits([(f"fix {number}", files(number)) for number in range(COMMITS)])
    return unindexed_repo


def stop_an_index(repo, how=signal.SIGKILL, *options):
    command = [sys.executable, "-c", STOPPED_INDEX, str(int(how)), *options]
    assert subprocess.run(command, cwd=repo.path, capture_output=True).returncode == -how


def commits_read(repo, **options):
    return sum(work_done(repo.run("index", "-v", **options))[0].values())


def obey_permissions():
    if os.geteuid() == 0:
        drop_capability, override_permissions = 24, 1
        assert ctypes.CDLL(None).prctl(drop_capability, override_permissions) == 0


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_first_index_goes_on_where_it_was_stopped(repo, how):
    stop_an_index(repo, how)
    assert "there is no ledger" in repo.run("sql", "--no-update", "from commits", status=1).stderr
    assert 0 < commits_read(repo) <= COMMITS / 4
    assert repo.rows("select count(*), count(distinct hash) from raw.commits") == [(COMMITS, COMMITS)]
    assert_equals_fresh_index(repo)


def test_refs_and_settings_may_change_before_it_resumes(repo):
    stop_an_index(repo)
    repo.git("update-ref", "refs/heads/main", "main~10")
    repo.import_commits([("new", {"b.c": b"b"})])
    repo.write({"gitledger.toml": 'entities.exclude = ["3.md"]'})
    assert repo.ledger.update().commits_added == COMMITS - 9
    assert_equals_fresh_index(repo)


def test_readers_keep_the_generation_before_and_a_stopped_rebuild_is_not_forced_on_them(repo):
    repo.ledger.update()
    stop_an_index(repo, signal.SIGKILL, "rebuild")
    assert len(repo.ledger.fixes()) == COMMITS
    repo.import_commits([("new", {"b.c": b"b"})])
    assert commits_read(repo) == 1


def test_a_draft_that_cannot_be_opened_is_begun_again(repo):
    stop_an_index(repo)
    [log] = repo.ledger.store.scratch.glob("draft-*.wal")
    draft = log.with_suffix("")
    draft.write_bytes(draft.read_bytes()[:5000])
    assert commits_read(repo) == COMMITS


def test_a_draft_whose_log_is_damaged_is_begun_again(repo):
    stop_an_index(repo)
    [log] = repo.ledger.store.scratch.glob("draft-*.wal")
    log.write_bytes(log.read_bytes().replace(b"fix", b"FIX"))
    assert commits_read(repo) == COMMITS


def test_a_draft_whose_log_may_not_be_written_is_begun_again(repo):
    stop_an_index(repo)
    [log] = repo.ledger.store.scratch.glob("draft-*.wal")
    log.chmod(0o444)
    assert commits_read(repo, preexec_fn=obey_permissions) == COMMITS


def test_a_log_that_ends_within_a_batch_keeps_the_batches_before(repo):
    stop_an_index(repo)
    [log] = repo.ledger.store.scratch.glob("draft-*.wal")
    os.truncate(log, log.stat().st_size // 2)
    assert COMMITS / 4 < commits_read(repo) < COMMITS
    assert_equals_fresh_index(repo)


def test_another_repository_does_not_take_up_the_draft(repo, tmp_path):
    stop_an_index(repo)
    other = Repo.create(tmp_path / "other")
    other.commit()
    with Ledger(other.path, db=repo.ledger.path).connect() as connection:
        assert connection.sql("select count(*) from raw.commits").fetchall() == [(1,)]


@pytest.mark.parametrize("command", ["cat-file", "rev-list", "diff-tree"])
def test_a_branch_that_is_pruned_during_an_update(tmp_path, command):
    repo = Repo.create(tmp_path / "origin")
    repo.commit()
    clone = repo.clone("clone")
    clone.ledger.update()
    repo.branch("new")
    repo.commit()
    clone.git("fetch", "origin", "new:new", "--refmap=")
    git, wrapper = shutil.which("git"), tmp_path / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f"""#!/bin/sh
        case " $* " in *" {command} "*) mkdir '{tmp_path}/done' 2>/dev/null && (
            cd '{clone.path}'
            {git} branch -D new; {git} reflog expire --expire=now --all; {git} gc --prune=now
        ) >/dev/null 2>&1 </dev/null; esac
        exec {git} "$@"
    """)
    wrapper.chmod(0o755)
    done = clone.run("index", "-v", env=os.environ | {"PATH": f"{wrapper.parent}:{os.environ['PATH']}"})
    assert "trying again" in done.stderr
    for _ in range(2):
        clone.git("fetch", "origin", "new:new")
        assert_equals_fresh_index(clone)
        repo.commit()


def test_a_small_update_that_is_stopped_while_it_derives_is_taken_up(unindexed_repo, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    unindexed_repo.commit()
    unindexed_repo.ledger.update()
    fix = unindexed_repo.commit("fix: crash", author="Bo")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr("gitledger.topics.people.derived.people.keep_up", stop)
        unindexed_repo.ledger.update()
    assert unindexed_repo.ledger.update().commits_added == 1
    assert unindexed_repo.rows("select hash, author from fixes") == [(fix, "Bo")]
    assert_equals_fresh_index(unindexed_repo)


def test_a_first_index_that_is_stopped_while_it_derives_keeps_its_facts_and_sees_the_refs_come(repo, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr("gitledger.topics.people.derived.people.keep_up", stop)
        repo.ledger.update()
    done = repo.ledger.update(progress=lambda *_: pytest.fail("a commit was read again"))
    assert (done.commits_added, [event.kind for event in done.ref_events]) == (COMMITS, ["created"] * 2)
    assert_equals_fresh_index(repo)
