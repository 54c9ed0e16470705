"""What the daemon must withstand, with real processes. The tests run these briefly, the benchmarks at length."""

import json
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import duckdb
import psutil

from gitledger import Ledger
from gitledger.catalog import VIEWS_OF_WHAT_UPDATES_SAW
from gitledger.store.views import unbuilt_views

GITLEDGER = (sys.executable, "-m", "gitledger")

# Commit n leaves n commits and n file changes, all on HEAD, so half an update cannot pass.
_READER = """
import sys, duckdb
seen = set()
for _ in range(int(sys.argv[2])):
    with duckdb.connect(sys.argv[1], read_only=True) as db:
        [row] = db.sql('''select count(*), count(landed_by), sum(file_count),
            max(subject::int) filter (hash = (select hash from refs where name = 'main')) from commits''').fetchall()
    assert len(set(row)) == 1, row
    seen.add(row[0])
print(len(seen))
"""


class Stream:
    """A new repository that grows by one numbered commit at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.count = 0
        subprocess.run(["git", "init", "-q", "-b", "main", path], check=True)
        self.commit()

    def commit(self) -> None:
        self.count += 1
        commit_file(self.path, f"src/{self.count % 50}.c", str(self.count))


def commit_file(repo: Path, name: str, text: str, before: bytes = b"") -> None:
    """Write a line to a file, after any content to keep, and commit it with the same text as the message."""
    (repo / name).parent.mkdir(exist_ok=True)
    (repo / name).write_bytes(before + f"{text}\n".encode())
    git = ["git", "-C", repo, "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "gc.auto=0"]
    subprocess.run([*git, "add", name], check=True)
    subprocess.run([*git, "commit", "-q", "-m", text], check=True)


@contextmanager
def watching(repo: Path, *options: str) -> Iterator[subprocess.Popen[str]]:
    """Run the daemon, from the moment that it has caught up."""
    command = [*GITLEDGER, "watch", "-C", str(repo), "--format", "json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            next_update(daemon)
            yield daemon
        finally:
            daemon.terminate()


def next_update(daemon: subprocess.Popen[str]) -> dict[str, Any]:
    assert daemon.stdout
    return json.loads(daemon.stdout.readline())


def read_while_commits_stream_in(folder: Path, reads: int) -> int:
    """Two processes share the reads, while a third connection stays open. Return how many states one saw."""
    stream = Stream(folder)
    path = Ledger(folder).path
    with watching(folder) as daemon, duckdb.connect(path, read_only=True) as held:
        command = [sys.executable, "-c", _READER, str(path), str(reads // 2)]
        readers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
        while any(reader.poll() is None for reader in readers):
            stream.commit()
            next_update(daemon)
        assert [reader.returncode for reader in readers] == [0, 0], "a reader failed"
        assert held.sql("select count(*) from commits").fetchall() == [(1,)], "the snapshot moved"
        return min(int(reader.communicate()[0]) for reader in readers)


def kill_at_random_moments(folder: Path, kills: int) -> None:
    """Kill the daemon in mid-update. The ledger must open, and the next update equal a fresh index.

    Its command for `--exec` must get every event all the same, and in order.
    """
    stream, chance = Stream(folder / "repo"), random.Random(0)
    ledger, delivered = Ledger(stream.path), folder / "delivered.jsonl"
    following = ("--exec", f"cat >> {shlex.quote(str(delivered))}")
    for number in range(kills):
        with watching(stream.path, *following) as daemon:
            stream.commit()
            seconds = next_update(daemon)["seconds"]
            stream.commit()
            time.sleep(chance.uniform(0.02, 0.03 + 1.2 * seconds))
            daemon.kill()
        with duckdb.connect(ledger.path, read_only=True) as connection:
            [(count,)] = connection.sql("select count(*) from commits").fetchall()
        assert count in (stream.count - 1, stream.count)
        ledger.update()
        assert all_views(ledger) == all_views(Ledger(stream.path, db=folder / "fresh" / f"{number}.duckdb"))
    events = ledger.events()
    with watching(stream.path, *following):
        deadline = time.monotonic() + 60
        while f'"event_id": {events[-1].event_id},' not in delivered.read_text():
            assert time.monotonic() < deadline, "the last event was never delivered"
            time.sleep(0.05)
    ids = [json.loads(line)["event_id"] for line in delivered.read_text().splitlines()]
    # The event whose command was under way at a kill comes again.
    assert [event_id for event_id, _ in groupby(ids)] == [event.event_id for event in events]
    landed = [event.subject for event in events if event.kind == "commit_landed"]
    assert landed == [str(number) for number in range(2, stream.count + 1)]


def all_views(ledger: Ledger) -> dict[str, list[str]]:
    """Return the rows of every view that a fresh index has too, in a fixed order."""
    with ledger.connect() as connection:
        return {
            name: sorted(map(repr, connection.execute(f"from {name}").fetchall()))
            for name in view_names(connection)
            if name not in VIEWS_OF_WHAT_UPDATES_SAW
        }


def view_names(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Return the views that can answer. Those of a deep layer cannot until it is built."""
    query = "select view_name from duckdb_views() where schema_name = 'main' and not internal order by 1"
    unbuilt = unbuilt_views([layer for (layer,) in connection.sql("select name from raw.layers").fetchall()])
    return [name for (name,) in connection.sql(query).fetchall() if name not in unbuilt]


def grow_by_single_commits(folder: Path, updates: int) -> dict[str, float]:
    """Return the daemon's memory and open files over what they were early on, and its folder over a fresh one."""
    stream, readings = Stream(folder / "repo"), []
    with watching(stream.path) as daemon:
        process = psutil.Process(daemon.pid)
        for _ in range(updates):
            stream.commit()
            next_update(daemon)
            readings.append((process.memory_info().rss, process.num_fds()))
    quarter = updates // 4
    early, late = (
        [min(column) for column in zip(*part, strict=True)]
        for part in (readings[quarter : 2 * quarter], readings[-quarter:])
    )
    grown, fresh = Ledger(stream.path), Ledger(stream.path, db=folder / "fresh.duckdb")
    fresh.update()
    sizes = [sum(path.stat().st_size for path in each.store.folder.iterdir()) for each in (grown, fresh)]
    return {"memory": late[0] / early[0], "open files": late[1] / early[1], "folder": sizes[0] / sizes[1]}
