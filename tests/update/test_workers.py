"""A large update reads its commits in processes, of which none outlives it."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import repeat
from unittest import mock

import duckdb
import psutil
import pytest

from benchmarks.trials import all_views
from gitledger import GitledgerError, Ledger
from gitledger.store.facts import FactWriter
from gitledger.update.worker import Worker
from tests.support import GITLEDGER, task, wait_until

COMMITS = 1000


@pytest.fixture
def long_repo(repo):
    repo.import_commits(
        [(f"fix {n}", {"a.c": b"%d\n" % n, "plan/a.md": task(f"s{n % 3}").encode()}) for n in range(COMMITS)]
    )
    return repo


def workers_of(process):
    with suppress(psutil.Error):  # A git may end while it is looked at.
        return [each for each in process.children() if "update.worker" in " ".join(each.cmdline())]
    return []


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_processes_give_the_rows_of_threads_also_from_a_thread_and_with_a_missing_blob(long_repo, tmp_path):
    long_repo.git("reset", "-q", "--hard")
    long_repo.commit("More", {"lost.c": "a\n"})
    long_repo.lose("HEAD:lost.c")
    counts, in_threads = set(), Ledger(long_repo.path, db=tmp_path / "other.duckdb")

    def count(*_):
        counts.add(len(workers_of(psutil.Process())))

    in_threads.update(jobs=2, layers=["lines", "words", "diffs"], processes=False, progress=count)
    assert counts == {0}
    with ThreadPoolExecutor() as thread:
        thread.submit(long_repo.ledger.update, jobs=2, layers=["lines", "words", "diffs"], progress=count).result()
    assert (counts, workers_of(psutil.Process())) == ({0, 2}, [])
    assert all_views(long_repo.ledger) == all_views(in_threads)


def test_a_script_needs_no_guard(long_repo):
    script = long_repo.path / "script.py"
    script.write_text("import gitledger\nprint('once', gitledger.Ledger().update(jobs=2).commits_added)\n")
    assert subprocess.check_output([sys.executable, script], cwd=long_repo.path, text=True) == f"once {COMMITS}\n"


def test_a_worker_that_dies_is_an_error_and_the_next_update_goes_on(long_repo, monkeypatch):
    def kill_and_ask(worker, *request, ask=Worker.ask):
        os.kill(worker._process.pid, signal.SIGKILL)
        return ask(worker, *request)

    with monkeypatch.context() as patch, pytest.raises(GitledgerError, match="was killed"):  # noqa: PT012
        patch.setattr(Worker, "ask", kill_and_ask)
        long_repo.ledger.update(jobs=2)
    assert long_repo.ledger.update(jobs=2).commits_added == COMMITS


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_no_process_is_left_behind(long_repo, tmp_path, how):
    (stalling := tmp_path / "bin/git").parent.mkdir()
    git = shutil.which("git")
    stalling.write_text(f'#!/bin/sh\ncase " $* " in *" diff-tree "*) exec sleep 600; esac\nexec {git} "$@"\n')
    stalling.chmod(0o755)
    environment = os.environ | {"PATH": f"{stalling.parent}:{os.environ['PATH']}"}
    command = [*GITLEDGER, "index", "--jobs", "2"]
    with psutil.Popen(command, cwd=long_repo.path, env=environment, stderr=subprocess.PIPE) as process:
        wait_until(lambda: sum(bool(worker.children()) for worker in workers_of(process)) == 2)
        family = process.children(recursive=True)
        process.send_signal(how)
        assert process.communicate(timeout=30)[1] == b""
    wait_until(lambda: all(map(is_gone, family)))


def test_what_a_worker_prints_disturbs_nothing(long_repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome')\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUNBUFFERED": "1"}
    assert "1,000 commits added" in long_repo.run("index", "--jobs", "2", env=environment).stdout


def test_workers_may_be_paused_while_they_answer(monkeypatch):
    """Without a buffer, a write to a pipe that is stopped and continued ends early."""
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    with closing(Worker()) as worker:
        answers = worker.ask(repeat, large := os.urandom(1 << 20), 2)
        assert next(answers) == large
        process = psutil.Process(worker._process.pid)
        wait_until(lambda: process.status() == psutil.STATUS_SLEEPING)
        process.suspend()
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
        process.resume()
        assert list(answers) == [large]


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        RuntimeError("can't start new thread"),
        duckdb.OutOfMemoryException("Out of Memory Error: Allocation failure"),
    ],
    ids=repr,
)
def test_a_lack_of_memory_is_called_that(repo, monkeypatch, error):
    repo.commit()
    monkeypatch.setattr(FactWriter, "append", mock.Mock(side_effect=error))
    said = repo.run("index", status=1).stderr
    assert "not enough memory" in said
    assert "space" not in said
