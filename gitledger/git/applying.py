"""Trying whether patches apply in reverse to a commit. Only the index of a sealed git is written."""

from collections.abc import Callable

from gitledger.errors import GitError
from gitledger.git.process import GitKilledError
from gitledger.git.sealed import SealedGit


def reversal_check(git: SealedGit, commit: str | None) -> Callable[[str], bool | None]:
    """Return a function that tells whether git can take a patch back from a commit, or None if it lacks an object."""
    if commit is None or _complaint(git, "read-tree", commit):
        return lambda _patch: None

    def reverts_cleanly(patch: str) -> bool | None:
        complaint = _complaint(git, "apply", "--cached", "--check", "--reverse", stdin=patch.encode())
        return None if "error: failed to read " in complaint else not complaint

    return reverts_cleanly


def _complaint(git: SealedGit, *arguments: str, stdin: bytes = b"") -> str:
    """Run a command, and return why it failed, or nothing if it did not."""
    try:
        git.run(*arguments, stdin=stdin)
    except GitKilledError:
        raise
    except GitError as error:
        return error.cause
    return ""
