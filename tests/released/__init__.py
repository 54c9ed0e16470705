"""Ledgers that released versions really wrote, each beside what that version answered from it.

`python -m tests.released NAME COMMAND` writes them, where COMMAND is the release's installed `gitledger`.
They are never written again. The builder's clock is fixed, so a test can make the same repository.
"""

import json
import lzma
import shutil
from pathlib import Path

from tests.support import Repo, lines, task

FOLDER = Path(__file__).parent
COMMANDS = [
    ("sql", "select subject from commits_between('v1', 'main') order by 1"),
    ("export", "commits", "--format", "csv"),
    ("history",),
    ("history", "T-1", "--format", "json"),
    ("fixes", "--range", "v1..main", "--format", "json"),
    ("features",),
    ("features", "auth", "--format", "csv"),
    ("schema", "commits", "--format", "jsonl"),
]


def make_history(path, index=lambda: None, format_version=1):
    """Make a repository with a little of everything, calling `index` whenever a ledger should look. Return it."""
    repo = Repo.create(path)
    plans = {"plan/a.md": task(body="- [ ] works\n" + lines(9)), "plan/b.md": task(id="T-2", title="Log out")}
    repo.commit("feat(auth): log in for T-1", {"src/login.py": lines(20), "tests/test_login.py": lines(3), **plans})
    repo.git("tag", "-a", "v1", "-m", "First")
    index()
    repo.branch("doomed")
    repo.commit("An orphan that git has pruned", {"src/lost.py": lines(5, "lost"), "plan/lost.md": task(id="T-9")})
    index()
    repo.switch("main")
    repo.git("branch", "-D", "doomed")
    repo.branch("topic")
    repo.commit("fix(auth): crash\n\nCo-authored-by: Bo <bo@example.com>", {"src/login.py": lines(21)}, author="Bo")
    repo.switch("main")
    repo.move("plan/a.md", "done/a.md", files={"plan/broken.md": task("[broken", "T-3")})
    repo.commit("Finish T-1", {"done/a.md": task("done", body="- [x] works\n" + lines(9))})
    repo.merge("topic")
    repo.move("src/login.py", "src/auth.py")
    repo.forge_commit(b"author Ren\xe9 <r@example.com> 1700100000 +0000\ncommitter Ada <a@b> 1700100000 +0000", b"Old")
    repo.prune()
    index()
    if format_version >= 2:  # For the deep layers.
        repo.commit("feat(pay): add a total", {"src/pay.py": "def total(cart):\n    return sum(cart) + 1\n"})
        repo.commit("fix(pay): off by one", {"src/pay.py": "def total(cart):\n    return sum(cart)\n"}, author="Bo")
        index()
    return repo


def make_workspace(folder, format_version, index=lambda: None):
    """Make two repositories side by side. Return the one that has the history above."""
    Repo.create(folder / "org/web").commit("fix: wrong total", author="Bo")
    return make_history(folder / "api", index, format_version)


def unpack_data_set(release, folder):
    shutil.unpack_archive(FOLDER / f"{release}-data-set.tar.xz", folder, filter="data")


def unpack_ledger(release, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.decompress((FOLDER / f"{release}.duckdb.xz").read_bytes()))
    return path


def released_answers(release):
    return json.loads((FOLDER / f"{release}.json").read_text())


def view_as_text(connection, view, columns):
    """Return some columns of a view, as sorted text that does not depend on the time zone."""
    connection.execute("set timezone = 'UTC'").fetchall()
    listed = ", ".join(f'"{column}"' for column in columns)
    return sorted(text for (text,) in connection.sql(f"select row({listed})::varchar from {view}").fetchall())
