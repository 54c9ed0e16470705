"""The daemon, as a real process."""

import os
import shutil
import signal
import sys
import threading
from contextlib import suppress

import psutil
import pytest

from benchmarks import trials
from gitledger.update import watch as watching
from tests.support import GIT_VERSION, Repo, assert_agrees_with_git, assert_equals_fresh_index, wait_until


@pytest.mark.parametrize("layout", ["plain", "linked", "reftable"])
def test_it_follows_whatever_moves(tmp_path, watch, layout):
    if layout == "reftable" and GIT_VERSION < (2, 45):
        pytest.skip("reftable needs git 2.45")
    repo = Repo.create(tmp_path / "repo", *["--ref-format=reftable"] * (layout == "reftable"))
    repo.commit()
    other = repo.clone("other")
    if layout == "linked":
        repo.git("worktree", "add", tmp_path / "linked")
        repo = Repo(tmp_path / "linked")
    daemon = watch(repo)
    steps = [
        lambda: repo.commit(files={"a.c": "a"}),
        lambda: repo.branch("deep/er/topic", "HEAD~1"),
        lambda: repo.commit(files={"b.c": "b"}),
        lambda: repo.git("rebase", "@{-1}"),
        lambda: (repo.git("gc", "-q"), repo.git("reset", "--hard", "HEAD~1")),
        lambda: repo.git("checkout", "--detach", "HEAD~1"),
    ]
    for step in steps:
        step()
        assert daemon.shows_head()
    other.commit(files={"c.c": "c"})
    repo.git("fetch", other.path, "main:refs/remotes/new/main", "main:refs/tags/v1")
    assert daemon.shows("select count(*) from refs where name in ('new/main', 'v1')", [2])
    repo.git("tag", "-d", "v1")
    repo.git("branch", "-D", "deep/er/topic")
    assert daemon.shows("select count(*) from refs where name in ('deep/er/topic', 'v1')", [0])
    repo.write({".mailmap": "Mapped <ada@example.com>\n"})
    assert daemon.shows("select distinct author from commits", ["Mapped"])
    assert "advanced: 1 commit added, 0 removed in" in daemon.lines()[1]
    assert daemon.err.read_text() == ""
    assert_agrees_with_git(repo)
    assert_equals_fresh_index(repo)


def test_it_warns_once_of_each_correction_that_matches_no_commit(repo, watch):
    repo.commit(files={"gitledger.toml": 'fixes.rejected = ["0123456789"]'})
    daemon = watch(repo)
    wait_until(daemon.err.read_text)
    repo.write({"gitledger.toml": 'fixes.rejected = ["0123456789", "9876543210"]'})
    wait_until(lambda: "9876543210" in daemon.err.read_text())
    assert daemon.err.read_text().splitlines() == [
        f"warning: fixes.rejected: {prefix} matches no commit" for prefix in ("0123456789", "9876543210")
    ]


def test_a_push_into_a_bare_repository(repo, watch):
    repo.commit()
    bare = repo.clone("bare", "--bare")
    daemon = watch(bare)
    repo.commit()
    repo.git("push", bare.path, "main")
    assert daemon.shows("select count(*) from commits", [2])


def test_a_burst_becomes_a_few_updates(repo, watch):
    repo.import_commits([(f"{number}", {f"{number}.c": b"x\n"}) for number in range(201)])
    repo.git("reset", "--hard")
    daemon = watch(repo)
    repo.git("rebase", "--force-rebase", "HEAD~200")
    assert daemon.shows("select count(*) from commits", [201])
    assert daemon.shows_head()
    assert len(daemon.lines()) <= 12


def test_a_passing_fault_is_reported_once_and_retried(repo, watch):
    repo.commit()
    daemon = watch(repo)
    repo.write({"gitledger.toml": "roles.test = ["})
    wait_until(daemon.err.read_text)
    repo.commit(), repo.commit()
    repo.write({"gitledger.toml": "roles.test = ['*.c']"})
    assert daemon.shows("select role from files where path = 'counter.c'", ["test"])
    assert daemon.err.read_text().count("warning:") == 1

    scratch = repo.ledger.store.scratch
    wait_until(lambda: not scratch.exists())
    scratch.touch()  # No draft can be written, and no event will say when that is over.
    repo.commit()
    wait_until(lambda: "cannot write" in daemon.err.read_text())
    scratch.unlink()
    assert daemon.shows_head()


def test_beside_a_running_daemon(repo, watch):
    daemon = watch(repo)
    assert f"process {daemon.process.pid} already watches" in repo.run("watch", status=1).stderr
    assert f"yes, by process {daemon.process.pid}" in repo.run("status").stdout
    repo.commit()
    repo.run("index")
    assert len(repo.json("sql", "from commits")) == 1
    daemon.process.send_signal(signal.SIGINT)
    assert daemon.process.wait(timeout=10) == 0
    assert "Watched   no" in repo.run("status").stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_and_its_git_processes(repo, watch, number):
    repo.commit()
    blob = repo.git("rev-parse", "HEAD:counter.c")
    repo.lose(blob)
    os.mkfifo(repo.path / ".git/objects" / blob[:2] / blob[2:])  # Git will wait on this for ever.
    daemon = watch(repo, wait=False)

    def diffing():
        children = psutil.Process(daemon.process.pid).children()
        with suppress(psutil.Error):
            return [child for child in children if "-p" in child.cmdline()]

    children = wait_until(diffing)
    daemon.process.send_signal(number)
    assert daemon.process.wait(timeout=10) == 0
    assert not any(child.is_running() for child in children)
    assert daemon.err.read_text() == ""


def test_it_outlives_its_ledger_and_a_ref_that_is_not_utf8(repo, watch):
    repo.commit()
    daemon = watch(repo)
    shutil.rmtree(repo.ledger.path.parent)
    repo.git("branch", b"caf\xe9/x" if sys.platform == "linux" else "x")
    repo.commit()
    wait_until(lambda: len(daemon.lines()) > 1)
    assert repo.ledger.store.watcher() == str(daemon.process.pid)


def test_it_gives_way_to_a_watcher_that_came_after_its_ledger_was_deleted(repo, watch):
    daemon = watch(repo)
    daemon.process.send_signal(signal.SIGSTOP)
    shutil.rmtree(repo.ledger.path.parent)
    with repo.ledger.store.watcher_lock():
        daemon.process.send_signal(signal.SIGCONT)
        repo.commit()
        assert daemon.process.wait(timeout=15) == 1
    assert f"process {os.getpid()} already watches" in daemon.err.read_text()


def test_it_ends_when_the_repository_disappears(repo, watch):
    daemon = watch(repo)
    shutil.rmtree(repo.path)
    assert daemon.process.wait(timeout=15) == 1
    assert "has disappeared" in daemon.err.read_text()


def test_readers_always_see_a_whole_update(tmp_path):
    assert trials.read_while_commits_stream_in(tmp_path, reads=60) > 1


def test_kill_at_any_moment(tmp_path):
    trials.kill_at_random_moments(tmp_path, kills=2)


def test_many_updates_leave_nothing_behind(tmp_path):
    growth = trials.grow_by_single_commits(tmp_path, updates=24)
    assert growth["open files"] <= 1
    assert growth["folder"] <= 4


def test_it_prepares_the_next_draft_of_a_large_ledger(repo, monkeypatch):
    monkeypatch.setattr(watching, "PREPARE_ABOVE_BYTES", 0)
    repo.commit()
    stop = threading.Event()
    for _ in watching.watch(repo.ledger, stop):
        assert not repo.ledger.store.scratch.exists()
        stop.set()
    [draft] = repo.ledger.store.scratch.iterdir()
    assert draft.read_bytes() == repo.ledger.path.read_bytes()
