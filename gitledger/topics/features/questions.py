"""Queries for features and their commits. They cover a range on any branch, or by default HEAD's history."""

from datetime import datetime

from attrs import frozen

from gitledger.errors import QueryError, suggest
from gitledger.topics.questions import Questions
from gitledger.topics.source import question
from gitledger.topics.window import ALL_HISTORY, Window


@frozen
class Feature:
    """A row of `features`."""

    feature: str
    commit_count: int
    fix_count: int
    author_count: int
    file_prefixes: list[str]
    first_date: datetime | None
    last_date: datetime | None


@frozen
class FeatureCommit:
    """A row of `feature_commits`."""

    hash: str
    date: datetime | None
    author: str | None
    subject: str
    body: str
    conventional_type: str | None
    scope: str | None
    changed_files: list[str]
    file_prefixes: list[str]
    feature: str
    grouped_by: str


class FeatureQuestions(Questions):
    """The questions about features. `max_commits` limits them to the latest non-merge commits, and 0 means no limit."""

    @question
    def features(self, window: Window = ALL_HISTORY, *, max_commits: int = 0) -> list[Feature]:
        """Return the features, ordered by their number of commits, highest first."""
        rows = self.database.records("features.groups", max_commits=max_commits or None, **self._in_window(window))
        return [Feature(**row) for row in rows]

    @question
    def feature_commits(self, name: str, window: Window = ALL_HISTORY, *, max_commits: int = 0) -> list[FeatureCommit]:
        """Return one feature's commits, newest first. For an unknown name, a `QueryError` suggests similar ones."""
        within = self._in_window(window)
        rows = self.database.records("features.commits", name=name, max_commits=max_commits or None, **within)
        known = [] if rows else self.database.column("features.names", on_all_refs=bool(window.range))
        if not rows and name.lower() not in known:
            hint = suggest(name, known) or "`gitledger features` lists them."
            raise QueryError(f"there is no feature {name!r}", hint)
        return [FeatureCommit(**row) for row in rows]
