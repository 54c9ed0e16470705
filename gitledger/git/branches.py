"""A repository's branches, and how far HEAD is from each."""

from typing import NamedTuple

from gitledger.git.discovery import git_in
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_path

_FORMAT = "%(HEAD)%00%(refname)%00%(objectname)%00%(committerdate:unix)%00%(upstream)"


class Branch(NamedTuple):
    """A local branch, or one of a remote."""

    ref: str
    hash: str
    commit_time: int
    upstream: str
    """The full name of its upstream branch, or an empty string if it has none."""
    is_checked_out: bool

    @property
    def short_name(self) -> str:
        """Such as `main` or `origin/main`."""
        return self.ref.split("/", 2)[2]

    @property
    def remote(self) -> str | None:
        return self.ref.split("/")[2] if self.ref.startswith("refs/remotes/") else None

    @property
    def name(self) -> str:
        """The name without the remote: `main` for `origin/main`."""
        return self.short_name.partition("/")[2] if self.remote else self.short_name


def list_branches(repository: Repository) -> list[Branch]:
    """Return the local branches and those of all remotes."""
    git = git_in(repository.git_dir, "--git-dir=.")
    listing = decode_path(git.run("for-each-ref", f"--format={_FORMAT}", "refs/heads", "refs/remotes"))
    rows = (line.split("\0") for line in listing.split("\n")[:-1])
    return [Branch(ref, tip, int(time or 0), upstream, mark == "*") for mark, ref, tip, time, upstream in rows]


def commits_beyond(git: SealedGit, tip: str, known: str) -> dict[str, int]:
    """Return the commits of the range `known..tip`, each with its commit time."""
    listing = git.run("rev-list", "--timestamp", tip, f"^{known}", "--").decode().split()
    return dict(zip(listing[1::2], map(int, listing[::2]), strict=True))
