"""Repositories to measure on: a generated one, and scratch copies of a given one."""

import random
import subprocess
from bisect import bisect_left
from pathlib import Path

from benchmarks.measure import git

_SUBJECTS = ("fix({}): handle an empty input", "feat({}): add an option", "{}: tidy up", "Improve {} (#12)")


def generate(path: Path, commits: int) -> Path:
    """Make a history of small edits to 200 source files and 100 tasks."""
    chance = random.Random(0)
    sources = {f"src/area{n % 12}/file{n}.py": [f"value_{line} = 0\n" for line in range(300)] for n in range(200)}
    stream = bytearray()
    for number in range(commits):
        files = {}
        for name in chance.sample(list(sources), 2):
            sources[name][chance.randrange(300)] = f"changed = {number}\n"
            files[name] = "".join(sources[name])
        if number % 10 == 0:
            task, status = chance.randrange(100), chance.choice(["ready", "blocked", "done"])
            files[f"tasks/{task}.md"] = f"---\nid: T-{task}\nstatus: {status}\n---\n- [ ] Step {number}\n"
        message = chance.choice(_SUBJECTS).format(next(iter(files)).split("/")[1]) + "\n\n" + "Some reasons. " * 20
        stream += f"commit refs/heads/main\ncommitter Dev <dev@example.com> {10**9 + number * 9000} +0000\n".encode()
        stream += f"data {len(message)}\n{message}\n".encode()
        for name, text in files.items():
            stream += f"M 644 inline {name}\ndata {len(text)}\n{text}\n".encode()
    subprocess.run(["git", "init", "-q", "-b", "main", path], check=True)
    subprocess.run(["git", "-C", path, "fast-import", "--quiet"], input=stream, check=True)
    git(path, "repack", "-adfq")
    return path


def scratch_copy(repo: Path, path: Path, share: float = 1) -> Path:
    """Clone HEAD's history, or about that share of it from its start. The original is never written to."""
    git(repo, "clone", "-q", "--shared", "--single-branch", "--no-checkout", repo.absolute(), path)
    if share < 1:
        line = git(path, "rev-list", "--first-parent", "--reverse", "HEAD").split()
        wanted = share * commit_count(path, "HEAD")
        tip = line[bisect_left(line, wanted, key=lambda commit: commit_count(path, commit))]
        for ref in git(path, "for-each-ref", "--format=%(refname)", "--no-merged", tip).split():
            git(path, "update-ref", "--no-deref", "-d", ref)
        git(path, "update-ref", "HEAD", tip)
    git(path, "reset", "-q")  # Fills the index, so that a commit made here keeps the other files.
    return path


def commit_count(repo: Path, revision: str = "--all") -> int:
    return int(git(repo, "rev-list", "--count", revision))
