"""The command as a process: signals, closed streams and its log."""

import os
import pty
import signal
import subprocess

import psutil
import pytest

from gitledger import __version__, sqlfiles
from tests.support import GITLEDGER, run, wait_until


def test_sigterm_ends_the_prompt_and_ctrl_c_does_not(repo):
    ours, theirs = pty.openpty()
    with subprocess.Popen([*GITLEDGER, "sql"], cwd=repo.path, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        for number in (signal.SIGINT, signal.SIGTERM):
            screen = b""
            while b"gitledger> " not in screen:
                screen += os.read(ours, 4096)
            wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
            process.send_signal(number)
        assert process.wait(timeout=20) == 130


def test_ctrl_c_while_the_command_loads(repo, tmp_path):
    (tmp_path / "duckdb.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGINT)")
    assert repo.run("index", env=os.environ | {"PYTHONPATH": str(tmp_path)}, status=130).stderr == ""


@pytest.mark.parametrize(
    ("closed", "command", "status"),
    [(0, ["sql"], 1), (0, ["index"], 0), (1, ["sql", "select 1"], 0), (2, ["fixes"], 0)],
)
def test_a_closed_stream(repo, closed, command, status):
    repo.commit()
    repo.run(*command, status=status, preexec_fn=lambda: os.close(closed))
    assert repo.ledger.is_current()


def test_version_and_verbosity(repo):
    assert run("--version").stdout == f"gitledger {__version__}, format {sqlfiles.format_version()}\n"
    assert repo.run("index").stderr == ""
    for arguments in (["-v", "index"], ["status", "--verbose"]):
        assert "git for-each-ref" in repo.run(*arguments).stderr


def test_the_end_of_memory_is_a_clear_error(repo, monkeypatch):
    monkeypatch.setattr("gitledger.report.gather", lambda _: bytearray(1 << 62))
    assert repo.run("report", status=1).stderr.startswith("error: there is not enough memory\n")
