"""The derivation `paths`: the role of each path."""

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.globs import compile_globs
from gitledger.indexing.derived import Change
from gitledger.store.database import Database


def keep_up(database: Database, change: Change | None, _git: SealedGit, config: Config) -> None:
    """Give the new paths their roles. The settings' globs come first, and where none matches, the rule in SQL."""
    news = {"hashes": change and change.arrived, "head_paths": change and change.added_or_deleted_paths}
    if paths := database.column("derived/paths.unknown", **news):
        matchers = {role: compile_globs(globs) for role, globs in sorted(config.roles.items())}
        roles = [next((role for role, matches in matchers.items() if matches(path)), None) for path in paths]
        database.run("derived/paths.add", paths=paths, roles=roles)
