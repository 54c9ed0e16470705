"""The views and their columns."""

from gitledger.errors import QueryError
from gitledger.questions.suggestions import suggest
from gitledger.records import Column, View
from gitledger.store.database import Database
from gitledger.store.position import read_position
from gitledger.store.views import unbuilt_views


def views(database: Database) -> list[View]:
    """Return the views, by name."""
    return [View(**row) for row in database.records("ledger.views")]


def require_view(database: Database, name: str) -> View:
    """Return the view of this name, in any letter case. An unknown name is an error that suggests near ones."""
    known = {each.view: each for each in views(database)}
    if name.lower() not in known:
        hint = f"{suggest(name, list(known)) or ''} `gitledger schema` lists the views.".lstrip()
        raise QueryError(f"there is no view {name!r}", hint)
    return known[name.lower()]


def columns(database: Database, view: str) -> list[Column]:
    """Return a view's columns, in order."""
    return [Column(**row) for row in database.records("ledger.columns", view=require_view(database, view).view)]


def missing_layers(database: Database) -> dict[str, str]:
    """Return the views that cannot answer yet, each with the deep layer that it needs."""
    return unbuilt_views(read_position(database).layers)
