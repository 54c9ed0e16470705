"""A data set that other programs, a bad disk or another run have been at."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from gitledger import GitledgerError, Workspace
from tests.support import run
from tests.workspace.test_workspace import COUNTS, add, ask, states

BOTH = [("api", 1), ("web", 1)]
KILLED_READER = """
import os, signal, sys, gitledger
with gitledger.Workspace(sys.argv[1]).reading(update=False) as database:
    database.ask("from commits")
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def src(tmp_path):
    add(tmp_path / "src", "api"), add(tmp_path / "src", "web")
    assert ask(tmp_path / "src") == BOTH
    return tmp_path / "src"


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 4] ^= 1
    file.write_bytes(content)


def test_a_copy_beside_a_partition_is_named_and_not_counted(src, caplog):
    partition = src / ".gitledger/commits/repo=api/data.parquet"
    copy = shutil.copy(partition, partition.with_name("data (conflicted copy).parquet"))
    assert ask(src) == ask(src, update=False) == BOTH
    assert [message.split(": ")[-1] for message in caplog.messages] == [f"commits/repo=api/{copy.name}"] * 2
    assert copy.name in run("index", "-W", src).stderr
    with Workspace(src).connect() as connection:
        assert connection.sql(COUNTS).fetchall() == BOTH


def test_a_partition_that_is_damaged_at_the_same_size_is_named_and_written_again(src):
    partition = src / ".gitledger/commits/repo=api/data.parquet"
    intact = partition.read_bytes()
    os.utime(partition, (0, 0))  # A copy of the data set has other times, and is whole.
    assert states(src) == {"api": "current", "web": "current"}
    assert ask(src, update=False) == BOTH

    flip_a_bit(partition)
    done = run("sql", "-W", src, "--no-update", COUNTS, status=1)
    assert "commits is damaged or gone for: api\nhint: `gitledger index -W PATH` writes it again" in done.stderr
    assert (ask(src), partition.read_bytes()) == (BOTH, intact)

    before = partition.stat()
    flip_a_bit(partition)
    os.utime(partition, ns=(before.st_atime_ns, before.st_mtime_ns))  # A bad disk changes no time.
    api, _ = Workspace(src).status()
    assert (api.state, api.is_current, api.view_count, api.cause.split()[-1]) == ("damaged", False, 0, "commits")
    assert "api has a damaged partition of commits" in run("index", "-W", src).stderr
    assert (partition.read_bytes(), states(src)["api"]) == (intact, "current")


def test_a_reader_keeps_the_partitions_of_a_repository_that_is_renamed(src):
    assert subprocess.run([sys.executable, "-c", KILLED_READER, src]).returncode == -signal.SIGKILL
    with Workspace(src).reading() as database:
        assert list(database.ask(COUNTS).rows) == BOTH
        (src / "web").rename(src / "www")
        assert ask(src) == [("api", 1), ("www", 1)]
        assert list(database.ask(COUNTS).rows) == BOTH
    assert list((src / ".gitledger/_readers").iterdir()) == []


def test_a_reader_that_can_make_no_links_reads_in_place(src):
    (readers := src / ".gitledger/_readers").rmdir()
    readers.write_text("Permissions would not stop root.")
    assert ask(src, update=False) == BOTH


def test_lost_and_damaged_records(src):
    (src / ".gitledger/_writer.lock").unlink()
    (src / ".gitledger/_schema.json").write_text("{}")
    assert ask(src) == BOTH
    for text in ("{}", "[]", "", '{"path": 1}', '{"path": "..", "layers": "lines"}'):
        (src / ".gitledger/_workspace.json").write_text(text)
        with pytest.raises(GitledgerError, match=r"_workspace\.json is damaged"):
            ask(src)
    (src / ".gitledger/_workspace.json").unlink()
    assert ask(src) == BOTH
