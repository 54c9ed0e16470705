"""Does the ledger say what git says? This reads git's output on its own, and shares no code with the indexer."""

import io
import os
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from subprocess import PIPE

from gitledger import Ledger

_REFS = ("--branches", "--remotes", "--tags", "--ignore-missing", "HEAD")
_COUNTS = re.compile(rb"(-|\d+)\t(-|\d+)\t(.*)", re.DOTALL)
_RAW = re.compile(rb"^:(\d+) (\d+) (\w+) (\w+) ", re.MULTILINE)
_BOTH_SIDES = "select distinct old_blob, blob, old_line_count, line_count from file_changes"


def disagreements(ledger: Ledger) -> list[str]:
    """Compare the commits with `git rev-list`, their files with `git log --raw --numstat -M`, and the blobs' lines."""
    git_dir = ledger.repository.git_dir
    questions = {
        "select hash, parents from commits": [
            (line.split()[0], line.split()[1:])
            for line in plain_git(git_dir, "rev-list", "--parents", *_REFS).decode().splitlines()
        ],
        "select hash from commits where on_head": [
            (commit,) for commit in plain_git(git_dir, "rev-list", "--ignore-missing", "HEAD").decode().split()
        ],
        "select hash, path, old_path, additions, deletions from file_changes": list(_file_changes(git_dir)),
        _BOTH_SIDES: list(_line_counts(git_dir)),
    }
    found = []
    with ledger.connect() as connection:
        for query, expected in questions.items():
            rows = connection.sql(query).fetchall()
            ours, theirs = set(map(repr, rows)), set(map(repr, expected))
            found += [f"only in the ledger: {row}" for row in ours - theirs]
            found += [f"only in git: {row}" for row in theirs - ours]
            found += [f"repeated rows in: {query}"] if len(rows) != len(ours) else []
    return found


def _file_changes(git_dir: Path) -> Iterator[tuple[object, ...]]:
    output = plain_git(git_dir, "log", "--raw", "--numstat", "-M", "-l7000", "-z", "--format=%H", *_REFS)
    fields = iter(output.split(b"\0"))
    commit = ""
    for field in fields:
        if field.lstrip(b"\n").startswith(b":"):
            for _ in range(2 if b" R" in field else 1):
                next(fields)
        elif counts := _COUNTS.fullmatch(field):
            old_path, path = (None, _path(counts[3])) if counts[3] else (_path(next(fields)), _path(next(fields)))
            yield (commit, path, old_path, *(None if count == b"-" else int(count) for count in counts.groups()[:2]))
        else:
            commit = field.decode().strip()


def _line_counts(git_dir: Path) -> Iterator[tuple[object, ...]]:
    changes = set(_RAW.findall(plain_git(git_dir, "log", "--raw", "--no-abbrev", "-M", "-l7000", "--format=", *_REFS)))
    with subprocess.Popen(["git", "cat-file", "--batch"], cwd=git_dir, stdin=PIPE, stdout=PIPE) as git:

        @cache
        def count(blob: str) -> int | None:
            git.stdin.write(f"{blob}\n".encode())
            git.stdin.flush()
            content = git.stdout.read(int(git.stdout.readline().split()[-1]) + 1)[:-1]
            return None if b"\0" in content[:8000] else len(io.BytesIO(content).readlines())

        for *modes, old, new in changes:
            blobs = [blob.decode() if blob.strip(b"0") else None for blob in (old, new)]
            is_text = b"160000" not in modes and None not in map(count, filter(None, blobs))
            yield (*blobs, *(count(blob) if blob and is_text else None for blob in blobs))


def _path(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


def plain_git(git_dir: Path, *arguments: str) -> bytes:
    """Run as in a bare clone, where today's .gitattributes has no say."""
    environment = os.environ | {"GIT_INDEX_FILE": str(git_dir / "no-index")}
    return subprocess.check_output(["git", "--bare", *arguments], cwd=git_dir, env=environment)
