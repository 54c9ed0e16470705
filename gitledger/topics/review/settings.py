"""Loads the settings for a review. They come from the base, so that a change cannot switch off its own review."""

from contextlib import suppress

from gitledger.config import MAX_BYTES, SETTINGS_FILES, Config, load_config
from gitledger.errors import GitError, SettingsError
from gitledger.git.blobs import read_file_of
from gitledger.git.lookups import find_blobs
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.git.uncommitted import is_ignored
from gitledger.topics.review.gaps import Gap, Gaps


def settings_of_base(repository: Repository, git: SealedGit, base: str | None, gaps: Gaps) -> Config:
    """Return the settings as committed in the base. A settings file that git ignores is private, and still applies."""
    if not base:  # There is no history yet, and so no fix to hide.
        return load_config(repository.work_tree)
    cause = "the repository lacks them"
    try:
        with suppress(GitError):
            files: dict[str, bytes | None] = dict.fromkeys(SETTINGS_FILES)
            files |= {name: read_file_of(git, base, name, MAX_BYTES + 1) for name in find_blobs(git, base, files)}
            committed = {
                name: text for name, text in files.items() if text is not None or not _is_private(repository, name)
            }
            return load_config(repository.work_tree, None, committed, "the base's")
    except SettingsError as error:
        cause = error.cause
    gaps.add(Gap.SETTINGS, cause)
    return Config()


def _is_private(repository: Repository, name: str) -> bool:
    return bool(repository.work_tree and (repository.work_tree / name).is_file() and is_ignored(repository, name))
