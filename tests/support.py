"""The one repository builder that every test uses, and git's own answers to compare with."""

import io
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import cached_property
from pathlib import Path
from unittest import mock

import psutil
import pytest

from benchmarks.agreement import disagreements
from benchmarks.trials import GITLEDGER, all_views
from gitledger import Ledger
from gitledger.catalog import LAYERS
from gitledger.cli import load_commands

ROOT = Path(__file__).parent.parent
START = 1_700_000_000
HOUR = 3600
GIT_VERSION = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["git", "version"], text=True))[:2]))


class Repo:
    """A real repository whose clock advances an hour with each commit."""

    def __init__(self, path):
        self.path = Path(path)
        self.clock = START

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", "--template=", *options)
        return repo

    def copy(self, path):
        """Copy the repository with its ledger, which is much faster than making both again."""
        copied = Repo(shutil.copytree(self.path, path, symlinks=True))
        copied.clock = self.clock
        return copied

    def clone(self, name, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "-q", *options, self.path.as_uri(), self.path.with_name(name))
        return Repo(self.path.with_name(name))

    def git_bytes(self, *arguments, stdin=None, author="Ada", check=True):
        people = {}
        for role in ("AUTHOR", "COMMITTER"):
            people[f"GIT_{role}_NAME"] = author
            people[f"GIT_{role}_EMAIL"] = f"{author.lower()}@example.com"
            people[f"GIT_{role}_DATE"] = f"{self.clock} +0100"
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=os.environ | people, input=stdin, capture_output=True
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def git(self, *arguments, **options):
        return self.git_bytes(*arguments, **options).decode(errors="replace").strip()

    def write(self, files):
        """Write text or bytes to each path. None deletes it."""
        for name, content in files.items():
            path = self.path / os.fsdecode(name)
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, message="change", files=None, author="Ada"):
        self.clock += HOUR
        self.write({"counter.c": f"int n = {self.clock};\n"} if files is None else files)
        self.git("add", "-A")
        self.git(
            "commit",
            "-q",
            "--allow-empty",
            "--allow-empty-message",
            "--cleanup=verbatim",
            "-F-",
            stdin=message.encode(),
            author=author,
        )
        return self.head()

    def move(self, old, new, message="move", files=None):
        self.write({new: (self.path / old).read_bytes(), old: None})
        return self.commit(message, files or {})

    def branch(self, name, start="HEAD"):
        self.git("checkout", "-q", "-B", name, start)

    def switch(self, name):
        self.git("checkout", "-q", name)

    def merge(self, branch, files=None, message=None):
        """Merge, write the files on top, and commit whatever that leaves."""
        self.git("merge", "-q", "--no-ff", "--no-commit", "--allow-unrelated-histories", branch, check=False)
        return self.commit(message or f"Merge branch '{branch}'", files or {})

    def forge_commit(self, headers, message):
        """Put a commit on main that git would refuse to write."""
        text = f"tree {self.git('write-tree')}\nparent {self.head()}\n".encode() + headers + b"\n\n" + message
        commit = self.git("hash-object", "-t", "commit", "-w", "--literally", "--stdin", stdin=text)
        self.git("update-ref", "refs/heads/main", commit)
        return commit

    def commit_tree(self, files, *parents):
        """Make a commit that has just these files, each a list of lines. No ref moves."""
        self.clock += HOUR
        blobs = {
            path: self.git("hash-object", "-w", "--stdin", stdin="".join(text).encode()) for path, text in files.items()
        }
        tree = self.git(
            "mktree", stdin="".join(f"100644 blob {blob}\t{path}\n" for path, blob in blobs.items()).encode()
        )
        return self.git("commit-tree", "-m", "change", tree, *(f"-p{parent}" for parent in parents))

    def import_commits(self, commits):
        """Quickly add (message, {path: bytes or None}) commits to main, without a work tree."""
        stream = bytearray()
        parent = self.git("rev-parse", "-q", "--verify", "main", check=False)
        for number, (message, files) in enumerate(commits):
            self.clock += HOUR
            stream += b"commit refs/heads/main\ncommitter Ada <ada@example.com> %d +0000\n" % self.clock
            stream += b"data %d\n%s\n" % (len(message.encode()), message.encode())
            stream += f"from {parent}\n".encode() if parent and not number else b""
            for path, content in files.items():
                name = b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
                stream += (
                    b"D %s\n" % name
                    if content is None
                    else b"M 644 inline %s\ndata %d\n%s\n" % (name, len(content), content)
                )
        self.git("fast-import", "--quiet", stdin=bytes(stream))

    def head(self):
        return self.git("rev-parse", "HEAD")

    def prune(self):
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "-q", "--prune=now")

    def lose(self, revision):
        """Delete a loose object, and return a function that brings it back."""
        name = self.git("rev-parse", revision)
        path = self.path / ".git/objects" / name[:2] / name[2:]
        content = path.read_bytes()
        path.unlink()
        return lambda: path.write_bytes(content)

    @cached_property
    def ledger(self):
        return Ledger(self.path)

    def rows(self, query, *parameters):
        """Update the ledger, and ask it."""
        ledger = self.ledger
        ledger.update()
        with ledger.connect() as connection:
            return connection.execute(query, parameters).fetchall()

    def column(self, query, *parameters):
        return [row[0] for row in self.rows(query, *parameters)]

    def value(self, query, *parameters):
        [value] = self.column(query, *parameters)
        return value

    def run(self, *arguments, status=0, **options):
        return run(*arguments, status=status, cwd=self.path, **options)

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").stdout)


def run(*arguments, status=0, cwd=".", input="", **of_the_process):
    """Run the real command, which must end with this status and no traceback.

    It gets a process of its own, which takes half a second to start, only if the test sets something about that.
    """
    arguments = list(map(str, arguments))
    if of_the_process:
        options = {"cwd": cwd, "input": input, "encoding": "utf-8", "timeout": 200, **of_the_process}
        done = subprocess.run([*GITLEDGER, *arguments], capture_output=True, **options)
    else:
        done = _run_in_this_process(arguments, cwd, input)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def _run_in_this_process(arguments, cwd, input):
    streams = {
        name: io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", errors)
        for name, text, errors in [("stdin", input, None), ("stdout", "", None), ("stderr", "", "backslashreplace")]
    }
    try:
        with chdir(cwd), mock.patch.multiple(sys, **streams), pytest.raises(SystemExit) as end:
            load_commands()(arguments, prog_name="gitledger")
    finally:
        logging.getLogger("gitledger").setLevel(logging.NOTSET)
    for stream in streams.values():
        stream.seek(0)
    return subprocess.CompletedProcess(arguments, end.value.code, streams["stdout"].read(), streams["stderr"].read())


def assert_equals_fresh_index(repo):
    built = repo.column("select name from raw.layers")
    with tempfile.TemporaryDirectory() as folder:
        fresh = Ledger(repo.path, db=Path(folder, "fresh.duckdb"))
        deep = [layer.name for layer in LAYERS if layer.is_deep and layer.name in built]
        fresh.update(layers=deep, trunk=repo.ledger.trunk)
        assert all_views(repo.ledger) == all_views(fresh)


def assert_agrees_with_git(repo):
    repo.ledger.update()
    assert disagreements(repo.ledger) == []


def stop_an_update(repo, function):
    """Interrupt an update when it calls one of the product's functions."""
    with mock.patch(f"gitledger.{function}", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        repo.ledger.update()


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def task(status="ready", id="T-1", title="Log in", extra="", body=""):
    return f"---\nid: {id}\nstatus: {status}\n{extra}---\n\n# {title}\n\n{body}"


def lines(count, word="line"):
    return "".join(f"{word}_{number} = {number}\n" for number in range(count))


def edited(text, **replacements):
    """Give the lines with these names other values."""
    return "".join(
        f"{name} = {replacements[name]}\n" if (name := line.partition(" ")[0]) in replacements else line
        for line in text.splitlines(keepends=True)
    )


def have_ended(process_ids):
    """Tell whether some processes are over. One whose parent has died may not have been reaped yet."""
    statuses = (each.info["status"] for each in psutil.process_iter(["status"]) if each.pid in process_ids)
    return all(status in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD) for status in statuses)
