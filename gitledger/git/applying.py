"""Testing whether patches apply in reverse to a commit. This writes only to the index of a `SealedGit`."""

from collections.abc import Callable

from gitledger.errors import GitError
from gitledger.git.process import GitKilledError
from gitledger.git.sealed import SealedGit


def reversal_check(git: SealedGit, commit: str | None) -> Callable[[str], bool | None]:
    """Return a function that tells whether a patch can be reverted cleanly on a commit.

    That function returns None if git cannot tell, because the repository lacks an object.
    """
    if commit is None or _error_of(git, "read-tree", commit):
        return lambda _patch: None

    def reverts_cleanly(patch: str) -> bool | None:
        error = _error_of(git, "apply", "--cached", "--check", "--reverse", stdin=patch.encode())
        return None if "error: failed to read " in error else not error

    return reverts_cleanly


def _error_of(git: SealedGit, *arguments: str, stdin: bytes = b"") -> str:
    """Run a git command, and return its error message, or an empty string if it succeeds."""
    try:
        git.run(*arguments, stdin=stdin)
    except GitKilledError:
        raise
    except GitError as error:
        return error.cause
    return ""
