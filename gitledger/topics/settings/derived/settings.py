"""Copies the settings that the rules need into tables, so that a ledger can be read without its repository."""

from gitledger.config import Config
from gitledger.store.database import Database


def store_settings(database: Database, config: Config) -> None:
    """Write the settings into their tables, which must be empty."""
    database.append("derived.feature_aliases", ["name", "feature"], list(config.features.aliases.items()))
    database.append("derived.fix_keywords", ["keyword"], [(word,) for word in config.fixes.keywords])
    database.append("derived.fix_corrections", ["prefix", "is_fix"], list(config.fixes.corrections.items()))
    database.append("derived.named_commits", ["setting", "prefix"], config.named_commits)
    database.append("derived.stated_links", ["setting", "prefix", "other_prefix"], config.fixes.links)
    skipped = [(branch, fix.lower()) for branch, fixes in config.backports.skipped.items() for fix in fixes]
    database.append("derived.skipped_backports", ["branch", "prefix"], skipped)
    database.append("derived.state_words", ["word", "state"], list(config.entities.states.items()))
    database.append("derived.release_globs", ["pattern"], [(glob,) for glob in config.releases])
    database.append("derived.role_globs", ["role", "patterns"], [(role, [*own]) for role, own in config.roles.items()])
