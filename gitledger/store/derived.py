"""The `derived` schema: tables that each update keeps up, and that can be computed again."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from gitledger.config import Config
from gitledger.entities.identity import Entity, Version
from gitledger.entities.model import Label
from gitledger.git.records import Entry
from gitledger.store.database import Database, Row
from gitledger.store.schema import empty_derived

_FIRST_PAGE = 256
_LARGEST_PAGE = 32_768


class StoredGraph:
    """The reachable commits with their parents, by falling rank, fetched only as far as they are read."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._first_page: list[Row] | None = None

    def __iter__(self) -> Iterator[tuple[str, Sequence[str]]]:
        page = self._first_page = self._first_page or self._database.rows("derived.first_page", size=_FIRST_PAGE)
        size = _FIRST_PAGE
        while page:
            yield from ((commit, parents) for commit, parents, _ in page)
            last, _, rank = page[-1]
            size = min(size * 8, _LARGEST_PAGE)
            page = self._database.rows("derived.next_page", hash=last, rank=rank, size=size)


class Derived:
    """The derived tables of a generation that is being written."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._removed = 0
        self._moved: list[str] = []
        self._new_head_paths: list[str] = []
        self.graph = StoredGraph(database)
        database.run("derived.start")

    def reset(self, config: Config) -> None:
        """Start from empty tables, with these settings."""
        if self._database.column("derived.is_installed") == [True]:
            self._database.run("derived.remember_commits")
        empty_derived(self._database)
        self._database.append("derived.feature_aliases", config.features.aliases.items())
        self._database.append("derived.fix_keywords", [(word,) for word in config.fixes.keywords])

    def ranks(self, hashes: Collection[str]) -> dict[str, int]:
        return dict(self._database.rows("derived.ranks", hashes=list(hashes))) if hashes else {}

    def add_commits(self, commits: Iterable[tuple[str, Sequence[str], int]]) -> None:
        """Add to the graph. Those not yet there are the update's arrivals."""
        self._database.append("arrivals", commits)
        self._database.run("derived.admit_arrivals")

    def remove_commits(self, hashes: list[str]) -> None:
        if hashes:
            self._database.run("derived.remove_commits", hashes=hashes)
            self._removed += len(hashes)

    def count_changes(self) -> tuple[int, int]:
        """Return how many commits came into the views, and how many left them."""
        [(added, lost_in_reset)] = self._database.rows("derived.count_changes")
        return added, self._removed + lost_in_reset

    def move_head(self, unlanded: list[str], landings: list[tuple[str, str, str | None]]) -> None:
        self._moved = self._database.column("derived.unland", hashes=unlanded) if unlanded else []
        self._database.append("derived.landings", landings)
        self._moved += [commit for commit, _, _ in landings]

    def change_head_files(self, entries: Sequence[Entry], *, from_scratch: bool) -> None:
        if from_scratch:
            self._database.run("derived.clear_head_files")
        elif stale := [entry.path for entry in entries if entry.old_blob]:
            self._database.run("derived.remove_head_files", paths=stale)
        self._database.append("derived.head_files", ((entry.path, entry.blob) for entry in entries if entry.blob))
        self._new_head_paths = [entry.path for entry in entries if entry.change == "added"]

    def free_old_blocks(self) -> None:
        """Let the facts reuse them. One checkpoint for all would hold two copies of each table that changes."""
        self._database.run("store.checkpoint")

    def unknown_people(self) -> list[tuple[str, str]]:
        return self._database.rows("derived.unknown_people")

    def add_people(self, people: Iterable[tuple[tuple[str, str], tuple[str, str]]]) -> None:
        """Store each name and address as written, with what the mailmap makes of it."""
        if rows := [(*written, *mapped) for written, mapped in people]:
            self._database.append("derived.people", rows)

    def unknown_paths(self) -> list[str]:
        return self._database.column("derived.unknown_paths", head_paths=self._new_head_paths)

    def add_paths(self, roles: Sequence[tuple[str, str | None]]) -> None:
        if roles:
            self._database.run(
                "derived.add_paths", paths=[path for path, _ in roles], roles=[role for _, role in roles]
            )

    def touches_entities(self) -> bool:
        """Tell whether a commit that joined or left HEAD changes an entity file."""
        return not set(self._database.column("derived.entity_commits")).isdisjoint(self._moved)

    def entity_versions(self) -> list[Version]:
        return [
            Version(commit, Label(path, declared_id, title), *rest)
            for commit, path, declared_id, title, *rest in self._database.rows("derived.entity_versions")
        ]

    def replace_entities(self, entities: Sequence[Entity]) -> None:
        self._database.run("derived.clear_entities")
        keyed = {entity.key: entity for entity in entities}
        latest = (
            (key, entity.latest.label.id, entity.latest.hash, entity.latest.label.path, entity.current is not None)
            for key, entity in keyed.items()
        )
        self._database.append("derived.entities", latest)
        steps = (
            (key, step, version.hash, version.label.path, version.label.id)
            for key, entity in keyed.items()
            for step, version in enumerate(entity.versions)
        )
        self._database.append("derived.entity_steps", steps)
