"""A copy of the product that a test edits, to play the release after this one."""

import os
import re
import shutil

from tests.support import ROOT


class LaterRelease:
    def __init__(self, folder):
        self.folder = folder
        for part in ("gitledger", "sql"):
            shutil.copytree(ROOT / part, folder / part)

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        self.write(file, text.replace(old, new))

    def write(self, file, text):
        (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / file).write_text(text)

    def raise_version(self, layer):
        [start] = re.findall(rf'Layer\("{layer}", "\w+", \d+', (self.folder / "gitledger/catalog.py").read_text())
        self.edit("gitledger/catalog.py", start, f"{start} + 1")

    def run(self, repo, *arguments, **options):
        return repo.run(*arguments, env=os.environ | {"PYTHONPATH": str(self.folder)}, **options)

    def csv(self, repo, query, *options):
        return self.run(repo, "sql", query, "--format", "csv", *options).stdout.splitlines()[1:]


def work_done(done):
    """Return what the log of a verbose command says was read, and what was made anew."""
    read = {layers: int(count) for count, layers in re.findall(r"reading (\d+) commits for (.*)", done.stderr)}
    return read, set(re.findall(r"making (\w+) anew", done.stderr))
