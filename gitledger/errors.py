"""Every failure that gitledger reports: a cause, and a hint at what to do about it."""

import errno
import shlex
import sys
from collections.abc import Sequence
from difflib import get_close_matches

# Failing to start a thread or to load a library also means that memory ran out.
_WORDS_FOR_NO_MEMORY = ("Out of Memory Error", "could not allocate", "can't start new thread", "failed to map segment")


class GitledgerError(Exception):
    """The base of all errors that gitledger raises on purpose."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        return self.cause


class GitUnavailableError(GitledgerError):
    """There is no usable git program."""


class NotARepositoryError(GitledgerError):
    """The path lies in no git repository."""


class GitError(GitledgerError):
    """A git command failed."""


class VanishedCommitError(GitError):
    """A commit was pruned while an update was reading it."""


class TrunkError(GitledgerError):
    """The ref that a ledger follows is not there."""


class SettingsError(GitledgerError):
    """The settings cannot be read, or hold a wrong key or value."""


class MissingExtraError(GitledgerError):
    """Packages that come with an extra are not installed."""


class StoreError(GitledgerError):
    """The ledger cannot be read or written."""


class IncompatibleLedgerError(StoreError):
    """The file is no ledger, or belongs to a newer release or another repository."""


class DamagedLedgerError(StoreError):
    """The ledger's file is gone, or is not as it was written."""


class LedgerBusyError(StoreError):
    """Another process holds the ledger."""


class QueryError(GitledgerError):
    """A question cannot be answered as it was put."""


class UnindexedCommitError(QueryError):
    """Git has a commit that the ledger does not."""


class LayerNotBuiltError(QueryError):
    """A question needs a deep layer that the ledger does not have."""


class WorkspaceError(GitledgerError):
    """A workspace or its data set cannot be found, read or written."""


class StateError(GitledgerError):
    """The state file of an export or of `watch --exec` is damaged, is in use, or belongs to something else."""


def install_command(extra: str) -> str:
    """Return the command that adds an extra to this installation."""
    return shlex.join([sys.executable, "-m", "pip", "install", f"gitledger[{extra}]"])


def describe_failure(error: BaseException) -> str:
    """Say in one line why the work on one repository failed, whatever it raised."""
    cause = str(error) if isinstance(error, GitledgerError | OSError) else f"{type(error).__name__}: {error}"
    return " ".join(cause.split())


def is_lack_of_memory(error: BaseException) -> bool:
    """Tell whether an error of Python, the system or DuckDB says that memory ran out."""
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    return isinstance(error, MemoryError) or any(words in str(error) for words in _WORDS_FOR_NO_MEMORY)


def suggest(name: str, known: Sequence[str]) -> str | None:
    """Return a hint that names the known names nearest to a mistyped one."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    containing = [candidate for candidate in by_lower_case if name.lower() in candidate]
    near = [by_lower_case[match] for match in get_close_matches(name.lower(), by_lower_case) or containing[:3]]
    return f"Did you mean {', '.join(near)}?" if near else None
