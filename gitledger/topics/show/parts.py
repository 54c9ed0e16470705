"""The facts and the lists that `show` gives for each kind of thing."""

from typing import Any

from gitledger.store.database import Database, KeptRows

Facts = dict[str, Any]
Parts = dict[str, list[dict[str, Any]]]
"""The lists of an explanation, such as `fixes` or `owners`, by name and in the order in which they are shown."""


def ask_about_commit(database: Database, key: str, *, has_lines: bool) -> tuple[Facts, Parts]:
    """Return a commit's verdict and feature, its files, and what it is linked to."""
    with database.rows_in_parallel("features.of_commits", hashes=[key]) as features:
        commits = _with_verdicts(database, database.keep("show/commit.pick", key=key))
        parts = {
            "files": database.records("show/commit.files", key=key),
            "merged": database.records("show/commit.merged", key=key),
            **_tasks_and_releases(database, key),
            "copies": database.records("show/commit.copies", key=key, commits=commits),
            "links": database.records("show/commit.links", key=key),
        }
        if has_lines:
            suspects = database.keep("show.suspects", commits=commits)
            parts["suspects"] = database.records("show/commit.suspects", key=key, suspects=suspects)
            parts["blaming_fixes"] = database.records("show.blaming_fixes", commits=commits, suspects=suspects)
    feature = dict[str, str](features.result()).get(key)
    return _facts(database, "show/commit.facts", key=key, commits=commits, feature=feature), parts


def ask_about_writer(database: Database, key: str) -> tuple[Facts, Parts]:
    """Return the facts, tasks and releases of a commit, to be shown with the lines that it wrote."""
    commits = _with_verdicts(database, database.keep("show/commit.pick", key=key))
    facts = _facts(database, "show/commit.facts", key=key, commits=commits, feature=None)
    del facts["feature"], facts["on_head"]
    return facts, _tasks_and_releases(database, key)


def ask_about_path(database: Database, key: str, *, has_lines: bool) -> tuple[Facts, Parts]:
    """Return the history of a file or a folder."""
    touches = database.keep("show/path.touches", key=key)
    commits = _with_verdicts(database, database.keep("show/path.pick", touches=touches))
    parts = {
        **_lists(database, commits, "commits", "fixes"),
        "bot_commits": database.records("show/path.bot_commits", touches=touches),
        **_lists(database, commits, "people"),
        "changes_with": database.records("show/path.changes_with", commits=commits, touches=touches),
        "tasks": _tasks(database, "show.tasks", commits=commits),
    }
    if has_lines:
        parts["owners"] = database.records("show/path.owners", key=key)
    return _facts(database, "show/path.facts", key=key, commits=commits, touches=touches), parts


def ask_about_past_file(database: Database, key: str, commit: str) -> tuple[Facts, Parts]:
    """Return the history of a file up to a commit, and the fixes that HEAD has had to it since."""
    touches = database.keep("show/past_file.touches", key=key, commit=commit)
    commits = _with_verdicts(database, database.keep("show/past_file.pick", touches=touches))
    parts = {
        **_lists(database, commits, "commits", "fixes", "people"),
        "later_fixes": database.records("show/past_file.later_fixes", commits=commits, touches=touches),
    }
    return _facts(database, "show/past_file.facts", key=key, commits=commits, touches=touches), parts


def ask_about_entity(database: Database, key: str, *, has_lines: bool) -> tuple[Facts, Parts]:
    """Return where a task, a spec or a decision stands, and the work that built it."""
    links, states, ties = (database.keep(f"show/entity.all_{name}") for name in ("links", "states", "ties"))
    commits = _with_verdicts(database, database.keep("show/entity.pick", key=key, ties=ties, links=links))
    later_fixes = "show/entity.later_fixes_by_lines" if has_lines else "show/entity.later_fixes"
    parts = {
        "parts": database.records("show/entity.parts", key=key, states=states, links=links),
        "criteria": database.records("show/entity.criteria", key=key),
        "links": database.records("show/entity.links", key=key, links=links),
        **_lists(database, commits, "commits"),
        "files": database.records("show/entity.files", commits=commits),
        "later_fixes": database.records(later_fixes, commits=commits),
        **_lists(database, commits, "releases"),
        "mentions": database.records("show/entity.mentions", key=key, ties=ties, commits=commits),
    }
    if has_lines:
        suspects = database.keep("show.suspects", commits=commits)
        parts["blaming_fixes"] = database.records("show.blaming_fixes", commits=commits, suspects=suspects)
    return _facts(database, "show/entity.facts", key=key, links=links, states=states), parts


def ask_about_feature(database: Database, key: str) -> tuple[Facts, Parts]:
    """Return a feature's commits, and where and by whom they were made."""
    picked = database.keep("show/feature.pick", key=key)
    parts = _lists(database, _with_verdicts(database, picked), "folders", "people", "commits", "fixes")
    return _facts(database, "show/feature.facts", picked=picked), parts


def ask_about_release(database: Database, key: str) -> tuple[Facts, Parts]:
    """Return the commits that a release adds to the one before it."""
    commits = _with_verdicts(database, database.keep("show/release.pick", key=key))
    parts = _lists(database, commits, "folders", "people", "commits", "fixes")
    return _facts(database, "show/release.facts", key=key, commits=commits), parts


def ask_about_function(database: Database, key: str) -> tuple[Facts, Parts]:
    """Return a function's history, through the files that it has been in."""
    picked = database.keep("show/function.pick", key=key)
    commits = _with_verdicts(database, picked)
    parts = {
        "places": database.records("show/function.places", picked=picked, commits=commits),
        **_lists(database, commits, "commits", "fixes", "people"),
    }
    return _facts(database, "show/function.facts", key=key, picked=picked, commits=commits), parts


def ask_about_person(database: Database, key: str, *, has_lines: bool) -> tuple[Facts, Parts]:
    """Return a person's work, and the files that hardly anybody else knows."""
    commits = _with_verdicts(database, database.keep("show/person.pick", key=key))
    sole_files = "show/person.sole_files_by_lines" if has_lines else "show/person.sole_files"
    parts = {
        **_lists(database, commits, "folders", "commits", "fixes"),
        "sole_files": database.records(sole_files, key=key),
        "tasks": _tasks(database, "show.tasks", commits=commits),
    }
    return _facts(database, "show/person.facts", key=key, commits=commits), parts


def ask_about_range(database: Database, key: str) -> tuple[Facts, Parts]:
    """Return the commits of `A..B`, with their features and authors."""
    commits = _with_verdicts(database, database.keep("show/range.pick", key=key))
    parts = {
        "features": database.records("show/range.features", commits=commits),
        **_lists(database, commits, "people", "commits", "fixes"),
    }
    return _facts(database, "show/range.facts", key=key, commits=commits), parts


def ask_about_advisory(database: Database, key: str) -> tuple[Facts, Parts]:
    """Return an advisory's fixes, the other commits that name it, and commits that may fix it without saying so."""
    commits = _with_verdicts(database, database.keep("show/advisory.pick", key=key))
    parts = {
        **_lists(database, commits, "fixes"),
        "mentions": database.records("show/advisory.mentions", key=key, commits=commits),
        "candidates": database.records("show/advisory.candidates", key=key),
    }
    return _facts(database, "show/advisory.facts", commits=commits), parts


def _with_verdicts(database: Database, picked: KeptRows) -> KeptRows:
    return database.keep("show.with_verdicts", picked=picked)


def _lists(database: Database, commits: KeptRows, *names: str) -> Parts:
    """Run the named statements of `sql/show/queries.sql`, which work on any set of commits."""
    return {name: database.records(f"show.{name}", commits=commits) for name in names}


def _tasks_and_releases(database: Database, commit: str) -> Parts:
    return {
        "tasks": _tasks(database, "show/commit.tasks", key=commit),
        "releases": database.records("show/commit.releases", key=commit),
    }


def _tasks(database: Database, statement: str, **inputs: object) -> list[dict[str, Any]]:
    # Planning such a statement takes 0.1 s, which a repository without entities is spared.
    return database.records(statement, **inputs) if database.value("entities.exist") else []


def _facts(database: Database, statement: str, **inputs: object) -> Facts:
    return database.records(statement, **inputs)[0]
