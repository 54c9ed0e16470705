"""Which versions of documents and records belong to one entity."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import groupby

from attrs import Factory, define, evolve

from gitledger.topics.entities.matching import match_labels
from gitledger.topics.entities.versions import Content, EntityUpdate, Label, PartVersion, main_part, with_folders

Home = tuple[str, str]


@define(eq=False)
class Entity:
    """The steps of one entity, oldest first, and the parts that HEAD holds of it, if any."""

    steps: list[EntityUpdate] = Factory(list)
    current: list[PartVersion] = Factory(list)

    @property
    def versions(self) -> list[PartVersion]:
        return [version for step in self.steps for version in step.versions]

    @property
    def key(self) -> str:
        """A hash of the first commit and address at which the entity calls itself one, or else at which it was found.

        So its key stays when a later release learns to recognise earlier versions of it.
        """
        versions = self.versions
        first = next((version for version in versions if version.is_declared), versions[0])
        place = f":{first.label.place}" if first.label.place else ""
        return sha256(f"{first.hash}:{first.label.path}{place}".encode()).hexdigest()[:16]

    @property
    def latest(self) -> list[PartVersion]:
        """The parts at HEAD, or else those that it had last."""
        return self.current or list((self.steps[-1].after or self.steps[-1].before).values())


def resolve_entities(versions: Sequence[PartVersion]) -> list[Entity]:
    """Group versions, which come commit by commit with parents before children."""
    tracker, versions = _Tracker(), with_folders(versions)
    for commit, group in groupby(versions, lambda version: version.hash):
        tracker.add_commit(commit, list(group))
    current = set({version.content: version for version in versions if version.is_at_head}.values())
    return [part for entity in tracker.entities for part in _split_by_home_at_head(entity, current)]


class _Tracker:
    """Gives versions to entities, commit by commit. A home is where an entity lives: a folder, or a place in a file."""

    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self._by_content: dict[Content, PartVersion] = {}
        self._by_address: dict[tuple[str, str], PartVersion] = {}
        self._by_home: dict[Home, Entity] = {}
        self._owners: dict[PartVersion, Entity] = {}
        self._deleted: defaultdict[str, dict[Label, Entity]] = defaultdict(dict)

    def add_commit(self, commit: str, versions: list[PartVersion]) -> None:
        # All are looked up before any is recorded, because files can trade places in one commit.
        old_sides = {version: old for version in versions if (old := self._old_side(version))}
        arriving, leaving = (
            defaultdict[Home, list[PartVersion]](list),
            defaultdict[Entity, dict[PartVersion, PartVersion]](dict),
        )
        for version in versions:
            if version.digest:
                arriving[version.home].append(version)
            if old := old_sides.get(version):
                leaving[self._owners[old]][version] = old
        owners = {home: self._continued_by(group, old_sides) for home, group in arriving.items()}
        owners |= self._returning({home: arriving[home] for home, owner in owners.items() if not owner})
        for home, group in arriving.items():
            entity = owners[home] or self._new_entity()
            self._record(entity, commit, group, leaving.pop(entity, {}))
        for entity, departures in leaving.items():
            self._record(entity, commit, [], departures)

    def _old_side(self, version: PartVersion) -> PartVersion | None:
        # The content tells two holders of a path apart when a branch edits the earlier one.
        return version.old and (self._by_content.get(version.old) or self._by_address.get(version.old[:2]))

    def _continued_by(self, group: list[PartVersion], old_sides: Mapping[PartVersion, PartVersion]) -> Entity | None:
        """Return the entity that the versions at one home belong to. A folder's entity moves with its main part."""
        first, olds = group[0], [old_sides[version] for version in group if version in old_sides]
        if staying := next((old for old in olds if old.home == first.home), None):
            return self._owners[staying]
        holder = self._by_home.get(first.home)
        last = holder.steps[-1] if holder else None
        present = last.main if last and last.after and last.main.home == first.home else None
        # A folder gains a file. Or parallel branches create the same file, as a cherry-pick does.
        if present and (first.folder or (not first.old and present.entity_id == first.entity_id)):
            return holder
        moved = (old for old in olds if not old.folder or self._owners[old].steps[-1].main.name == old.name)
        return next((self._owners[old] for old in moved), None)

    def _returning(self, newcomers: Mapping[Home, list[PartVersion]]) -> dict[Home, Entity]:
        """Return the deleted entities that come back at some homes, known by their ids."""
        labels = {home: _entity_label(main_part(group)) for home, group in newcomers.items()}
        ids = dict.fromkeys(label.id.lower() for label in labels.values())
        latest_first = {label: entity for id in ids for label, entity in reversed(self._deleted.get(id, {}).items())}
        matches = match_labels(latest_first, labels.values()) if latest_first else {}
        return {home: latest_first[matches[label]] for home, label in labels.items() if label in matches}

    def _new_entity(self) -> Entity:
        self.entities.append(Entity())
        return self.entities[-1]

    def _record(
        self, entity: Entity, commit: str, arriving: list[PartVersion], leaving: dict[PartVersion, PartVersion]
    ) -> None:
        """Add a step to an entity. `leaving` maps each version that changes or deletes a part to that part."""
        last = entity.steps[-1] if entity.steps else None
        if last and not last.after:
            label = _entity_label(last.main)
            if self._deleted[label.id.lower()].get(label) is entity:
                del self._deleted[label.id.lower()][label]
        # What a parallel branch has already deleted or moved was still there for this commit.
        before = {old.name: old for old in leaving.values()} | dict(last.after if last else {})
        gone = {old.name for old in leaving.values()}
        after = {name: part for name, part in before.items() if name not in gone}
        for version in arriving:
            after[version.name] = self._by_content[version.content] = self._by_address[version.content[:2]] = version
            self._owners[version] = self._by_home[version.home] = entity
        deletions = [version for version in leaving if not version.digest]
        continued = {version: leaving[version] for version in arriving if version in leaving}
        entity.steps.append(step := EntityUpdate(commit, arriving + deletions, before, after, continued))
        if not after:
            label = _entity_label(step.main)
            self._deleted[label.id.lower()][label] = entity


def _entity_label(main: PartVersion) -> Label:
    """Return the label by which a deleted entity is known again. A bare number such as `001` gets its folder."""
    folder = main.label.path.split("/")[-2:-1] if main.entity_id.isdigit() and not main.label.declared_id else []
    return evolve(main.label, declared_id="/".join([*folder * (not main.folder), main.entity_id]))


def _split_by_home_at_head(entity: Entity, current: set[PartVersion]) -> Iterable[Entity]:
    """Two branches can move an entity to two places. If both survive, each is an entity from there on."""
    survivors: dict[Home, list[PartVersion]] = {}
    for version in entity.versions:
        survivors.setdefault(version.home, []).extend([version] if version in current else [])
    homes = [home for home, parts in survivors.items() if parts]
    offshoots = {home: Entity(current=survivors[home]) for home in homes[1:]}
    trunk = Entity(current=survivors[homes[0]] if homes else [])
    for step in entity.steps:
        offshoots.get((step.versions or [step.main])[0].home, trunk).steps.append(step)
    return trunk, *offshoots.values()
