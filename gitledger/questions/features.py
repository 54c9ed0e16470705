"""Feature groups and their commits. `max_commits` keeps to the last so many non-merge commits, and 0 to all."""

from gitledger.errors import QueryError
from gitledger.questions.suggestions import suggest
from gitledger.questions.window import ResolvedWindow
from gitledger.records import Feature, FeatureCommit
from gitledger.store.database import Database


def feature_groups(database: Database, window: ResolvedWindow, max_commits: int) -> list[Feature]:
    """Return the features, the busiest first."""
    rows = database.records("features.groups", max_commits=max_commits or None, **window.parameters())
    return [Feature(**row) for row in rows]


def feature_commits(database: Database, name: str, window: ResolvedWindow, max_commits: int) -> list[FeatureCommit]:
    """Return one feature's commits, newest first. An unknown name is an error that suggests near ones."""
    rows = database.records("features.commits", name=name, max_commits=max_commits or None, **window.parameters())
    if not rows and name.lower() not in (known := database.column("features.names")):
        raise QueryError(f"there is no feature {name!r}", suggest(name, known) or "`gitledger features` lists them.")
    return [FeatureCommit(**row) for row in rows]
