"""A command that goes on until it is stopped, as a real process."""

import subprocess

from tests.support import GITLEDGER, wait_until


class Daemon:
    def __init__(self, repo, folder, arguments, env=None):
        self.repo, self.out, self.err = repo, folder / "out", folder / "err"
        with self.out.open("w") as out, self.err.open("w") as err:
            self.process = subprocess.Popen(
                [*GITLEDGER, *map(str, arguments)], cwd=repo.path, stdout=out, stderr=err, env=env
            )

    def lines(self):
        return self.out.read_text().splitlines()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(timeout=20) == 0

    def complains(self, text, times=1):
        return wait_until(lambda: self.err.read_text().count(text) >= times)

    def shows(self, query, expected):
        """Wait for an answer, well short of the time after which the daemon looks unprompted."""

        def is_there():
            with self.repo.ledger.connect() as connection:
                return [row[0] for row in connection.sql(query).fetchall()] == expected

        return wait_until(is_there, seconds=15)

    def shows_head(self):
        return self.shows("select hash from refs where kind = 'head'", [self.repo.head()])
