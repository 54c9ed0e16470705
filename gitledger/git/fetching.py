"""Running `git fetch` with the user's configuration, for `watch --fetch`. Nothing else writes to a repository."""

import os
import subprocess
import tempfile
from threading import Event

from gitledger.errors import GitError
from gitledger.git.repository import Repository
from gitledger.git.text import decode_text
from gitledger.unattended import run_unattended

# A hook inherits these, and they would point git at another repository.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
_MAX_ERROR_BYTES = 2000
_HINT = "Run `git fetch --prune` there to see why. It must work without asking for a password."


class FetchTimeoutError(GitError):
    """A fetch took too long, and was ended."""


def fetch(repository: Repository, most_seconds: float, stop: Event) -> None:
    """Run `git fetch --prune`. Setting `stop` ends the fetch early, without an error."""
    if not repository.has_refs_to_fetch():
        hint = "Add a remote, or make a mirror with `git clone --mirror` rather than `--bare`."
        raise GitError("git fetch would move no ref, because no remote names any to fetch", hint)
    environment = {name: value for name, value in os.environ.items() if name not in _LOCATING_VARIABLES} | _NO_PROMPTS
    folder = repository.work_tree or repository.git_dir  # A remote's path may be relative to it.
    command = ["git", "-C", str(folder), f"--git-dir={repository.git_dir}", "fetch", "--prune"]
    with tempfile.TemporaryFile() as output:
        with run_unattended(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment) as git:
            status = git.wait(most_seconds, stop)
        if status is None and not stop.is_set():
            raise FetchTimeoutError(f"git fetch did not end within {most_seconds:g} s, and was stopped", _HINT)
        if status:
            output.seek(0)
            complaint = " ".join(decode_text(output.read()[-_MAX_ERROR_BYTES:]).split())
            raise GitError(f"git fetch failed: {complaint or f'status {status}'}", _HINT)
