"""Repositories to measure on: a generated one, and scratch copies of a given one."""

import random
import subprocess
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchmarks.measure import git

_SUBJECTS = ("fix({}): handle an empty input", "feat({}): add an option", "{}: tidy up", "Improve {} (#12)")


def generate(path: Path, commits: int) -> Path:
    """Make a history of small edits to 200 source files and 100 tasks."""
    chance = random.Random(0)
    sources = {f"src/area{n % 12}/file{n}.py": [f"value_{line} = 0\n" for line in range(300)] for n in range(200)}
    stream = []
    for number in range(commits):
        files = {}
        for name in chance.sample(list(sources), 2):
            sources[name][chance.randrange(300)] = f"changed = {number}\n"
            files[name] = "".join(sources[name])
        if number % 10 == 0:
            task, status = chance.randrange(100), chance.choice(["ready", "blocked", "done"])
            files[f"tasks/{task}.md"] = f"---\nid: T-{task}\nstatus: {status}\n---\n- [ ] Step {number}\n"
        message = chance.choice(_SUBJECTS).format(next(iter(files)).split("/")[1]) + "\n\n" + "Some reasons. " * 20
        stream.append(import_commit(number + 1, message, files))
    fast_import(path, stream)
    git(path, "repack", "-adfq")
    return path


def generate_long(path: Path, commits: int) -> Path:
    """Make a history that is cheap to write by the million: short files, with merges, renames and tasks."""
    chance = random.Random(0)
    names = [f"src/area{n % 40}/part{n % 23}/file{n}.py" for n in range(10_000)]

    def stream() -> Iterator[str]:
        previous, written = {}, {}
        for number in range(1, commits + 1):
            index = chance.randrange(len(names))
            name, area = names[index], names[index].split("/")[1]
            subject = chance.choice(_SUBJECTS).format(area) + f" in case {number}"
            test = f"tests/{area}/test_{index % 250}.py"
            files = {name: f"def run():\n    return {number}\n", test: f"assert run() == {number}\n"}
            if number % 500 == 0 and name in written:
                names[index] = name.replace("/file", f"/file{number}_")
                files = {name: None, names[index]: written[name]}
            if number % 100 == 1:
                task, status = chance.randrange(2000), chance.choice(["ready", "blocked", "done"])
                files[f"tasks/{task % 40}/{task}.md"] = (
                    f"---\nid: T-{task}\nstatus: {status}\n---\n- [ ] Step {number}\n"
                )
            if number % 20 == 10:  # It merges the commit before, which thereby becomes a branch.
                yield import_commit(
                    number, f"Merge pull request #{number} from dev/topic", previous, (number - 2, number - 1)
                )
            else:
                yield import_commit(number, f"{subject}\n\n{'Some reasons. ' * 10}", files)
                written |= files
            previous = files

    return fast_import(path, stream())


def import_commit(number: int, message: str, files: Mapping[str, str | None], parents: tuple[int, ...] = ()) -> str:
    """Spell a commit on main for `fast_import`. None deletes a file, and by default its parent is the commit before."""
    text = f"commit refs/heads/main\nmark :{number}\n"
    text += f"committer Dev {number % 500} <dev{number % 500}@example.com> {10**9 + number * 600} +0000\n"
    text += f"data {len(message)}\n{message}\n"
    text += "".join(f"{word} :{parent}\n" for word, parent in zip(("from", "merge"), parents, strict=False))
    for name, content in files.items():
        text += f"D {name}\n" if content is None else f"M 644 inline {name}\ndata {len(content)}\n{content}\n"
    return text


def fast_import(path: Path, commands: Iterable[str]) -> Path:
    """Make a repository, or add to one, from commands for `git fast-import`, in ASCII."""
    if not path.exists():
        subprocess.run(["git", "init", "-q", "-b", "main", path], check=True)
    with subprocess.Popen(["git", "-C", path, "fast-import", "--quiet"], stdin=subprocess.PIPE, text=True) as importer:
        importer.stdin.writelines(commands)
    assert importer.returncode == 0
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


def copy_with_all_refs(repo: Path, path: Path) -> Path:
    """Clone every ref, those of remotes too. The original is never written to."""
    git(repo, "clone", "-q", "--shared", "--mirror", repo.absolute(), path)
    return path


def commit_count(repo: Path, revision: str = "--all") -> int:
    return int(git(repo, "rev-list", "--count", revision))
