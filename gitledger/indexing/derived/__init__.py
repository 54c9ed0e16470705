"""The upkeep of the derived tables: a module for each derivation of the catalog.

`history` follows the refs, and returns a `Change`. Every other module has `keep_up(database, change)`, where the change
is None if its tables are empty and must be filled from scratch. If the catalog says that a derivation needs the
repository, its `keep_up` also gets git and the settings.
"""

from collections.abc import Callable
from importlib import import_module

from attrs import frozen

from gitledger.catalog import Derivation


@frozen
class Change:
    """What an update did to the history."""

    arrived: list[str]
    """The commits that have become reachable."""
    departed: list[str]
    """The commits that are no longer reachable."""
    moved: list[str]
    """The commits that joined or left HEAD's history, or landed on it in another way."""
    head_paths: list[str]
    """The paths at which HEAD's files differ."""
    added_or_deleted_paths: list[str]
    """Those of them that only one of the two HEADs has."""


def load_upkeep(derivation: Derivation) -> Callable[..., None]:
    """Return a derivation's `keep_up`."""
    keep_up: Callable[..., None] = import_module(f"{__name__}.{derivation.name}").keep_up
    return keep_up
