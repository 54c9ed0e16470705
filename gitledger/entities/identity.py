"""Which file versions belong to one entity."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import groupby

from attrs import Factory, define, frozen

from gitledger.entities.matching import match_by_id
from gitledger.entities.model import Label


@frozen
class Version:
    """An entity file in a commit. A created file has no old side, and a deleted one no blob."""

    hash: str
    label: Label
    blob: str | None
    old_path: str | None
    old_blob: str | None
    is_at_head: bool


@define(eq=False)
class Entity:
    """The versions of one entity, oldest first, and the one that HEAD holds, if any."""

    versions: list[Version] = Factory(list)
    current: Version | None = None

    @property
    def key(self) -> str:
        first = self.versions[0]
        return sha256(f"{first.hash}:{first.label.path}".encode()).hexdigest()[:16]

    @property
    def latest(self) -> Version:
        return self.current or self.versions[-1]


def resolve_entities(versions: Sequence[Version]) -> list[Entity]:
    """Group versions, which come commit by commit with parents before children."""
    tracker = _Tracker()
    for _, commit in groupby(versions, lambda version: version.hash):
        tracker.add_commit(list(commit))
    at_head = {version.label.path: version for version in versions if version.is_at_head}
    current = set(at_head.values())
    return [part for entity in tracker.entities for part in _split_by_file_at_head(entity, current)]


class _Tracker:
    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self._by_content: dict[tuple[str | None, str | None], Entity] = {}
        self._by_path: dict[str | None, Entity] = {}
        self._deleted: defaultdict[str, dict[Label, Entity]] = defaultdict(dict)

    def add_commit(self, versions: list[Version]) -> None:
        # All are looked up before any is recorded, because files can trade places in one commit.
        owners = {version: self._continued_by(version) for version in versions}
        owners |= self._returning([version for version, owner in owners.items() if not owner])
        for version, owner in owners.items():
            self._record(version, owner)

    def _continued_by(self, version: Version) -> Entity | None:
        if version.old_path:
            # The content tells two holders of a path apart when a branch edits the earlier one.
            old_side = (version.old_path, version.old_blob)
            return self._by_content.get(old_side) or self._by_path.get(version.old_path)
        # Parallel branches can create the same file, as a cherry-pick does.
        if twin := self._by_path.get(version.label.path):
            last = twin.versions[-1]
            if last.blob and (last.label.path, last.label.id) == (version.label.path, version.label.id):
                return twin
        return None

    def _returning(self, newcomers: list[Version]) -> dict[Version, Entity]:
        ids = dict.fromkeys(version.label.id.lower() for version in newcomers)
        latest_first = {label: entity for id in ids for label, entity in reversed(self._deleted[id].items())}
        matches = match_by_id(latest_first, [version.label for version in newcomers])
        return {version: latest_first[matches[version.label]] for version in newcomers if version.label in matches}

    def _record(self, version: Version, entity: Entity | None) -> None:
        if entity is None:
            entity = Entity()
            self.entities.append(entity)
        else:
            last = entity.versions[-1].label
            if self._deleted[last.id.lower()].get(last) is entity:
                del self._deleted[last.id.lower()][last]
        entity.versions.append(version)
        if version.blob is None:
            self._deleted[version.label.id.lower()][version.label] = entity
        else:
            self._by_content[version.label.path, version.blob] = self._by_path[version.label.path] = entity


def _split_by_file_at_head(entity: Entity, current: set[Version]) -> Iterable[Entity]:
    """Two branches can move one file to two places. If both survive, each is an entity from there on."""
    first_seen = {version.label.path: None for version in entity.versions}
    survivors = {version.label.path: version for version in entity.versions if version in current}
    paths = [path for path in first_seen if path in survivors]
    offshoots = {path: Entity(current=survivors[path]) for path in paths[1:]}
    trunk = Entity(current=survivors[paths[0]] if paths else None)
    for version in entity.versions:
        offshoots.get(version.label.path, trunk).versions.append(version)
    return trunk, *offshoots.values()
