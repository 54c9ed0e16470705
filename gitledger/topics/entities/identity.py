"""Decides which versions of documents and records belong to one entity.

`matching.py` has already paired the old and new versions within each commit. This module chains those pairs through
the history, and recognises entities that are deleted and later restored.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import groupby

from attrs import Factory, define, evolve

from gitledger.topics.entities.matching import match_labels
from gitledger.topics.entities.versions import Content, EntityUpdate, Label, PartVersion, main_part, with_folders

Home = tuple[str, str]
"""Where an entity lives: its folder, or its path and its place in that file. See `PartVersion.home`."""


@define(eq=False)
class Entity:
    """One entity: what each commit did to it, oldest first, and its parts at HEAD, if it has any."""

    steps: list[EntityUpdate] = Factory(list)
    current: list[PartVersion] = Factory(list)

    @property
    def versions(self) -> list[PartVersion]:
        return [version for step in self.steps for version in step.versions]

    @property
    def key(self) -> str:
        """A hash of the commit and address of the first version that declares itself an entity.

        If no version does, the first version is used. Preferring a declared version keeps the key stable when a later
        release of gitledger learns to recognise earlier versions of the file.
        """
        versions = self.versions
        first = next((version for version in versions if version.is_declared), versions[0])
        place = f":{first.label.place}" if first.label.place else ""
        return sha256(f"{first.hash}:{first.label.path}{place}".encode()).hexdigest()[:16]

    @property
    def latest(self) -> list[PartVersion]:
        """The parts at HEAD, or for a deleted entity, its last parts."""
        return self.current or list((self.steps[-1].after or self.steps[-1].before).values())


def resolve_entities(versions: Sequence[PartVersion]) -> list[Entity]:
    """Group versions into entities. The versions must be sorted by commit, with parents before children.

    In this example a task is renamed and renumbered. Its old id and path then go to a second task, which is deleted and
    later restored at another path.

    >>> def version(commit, path, id, blob, old=None):
    ...     label = Label(path, id, title=None)
    ...     return PartVersion(commit, label, blob, old, is_declared=True, has_status=True, is_at_head=False)
    >>> history = [
    ...     version("create", "1.md", "T-1", "blob1"),
    ...     version("renumber", "2.md", "T-2", "blob2", old=("1.md", "", "blob1")),
    ...     version("reuse", "1.md", "T-1", "blob3"),
    ...     version("delete", "1.md", "T-1", None, old=("1.md", "", "blob3")),
    ...     version("restore", "done/1.md", "T-1", "blob4"),
    ... ]
    >>> for entity in resolve_entities(history):
    ...     print([(each.hash, each.entity_id) for each in entity.versions])
    [('create', 'T-1'), ('renumber', 'T-2')]
    [('reuse', 'T-1'), ('delete', 'T-1'), ('restore', 'T-1')]

    "renumber" continues the first task although its id and path are new, because its old side is that task's version.
    "reuse" starts a new entity: it has no old side, and the earlier T-1 was not deleted but lives on as T-2.
    "restore" has no old side either, but it has the id of a deleted entity, and so continues that.
    """
    tracker, versions = _EntityTracker(), with_folders(versions)
    for commit, group in groupby(versions, lambda version: version.hash):
        tracker.add_commit(commit, list(group))
    current = set({version.content: version for version in versions if version.is_at_head}.values())
    return [part for entity in tracker.entities for part in _split_by_home_at_head(entity, current)]


class _EntityTracker:
    """Assigns versions to entities, one commit at a time."""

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
        owners |= self._restored_entities({home: arriving[home] for home, owner in owners.items() if not owner})
        for home, group in arriving.items():
            entity = owners[home] or self._new_entity()
            self._record(entity, commit, group, leaving.pop(entity, {}))
        for entity, departures in leaving.items():
            self._record(entity, commit, [], departures)

    def _old_side(self, version: PartVersion) -> PartVersion | None:
        # Several entities may have had this path, and a branch may still edit an earlier one. So the lookup by path and
        # digest comes before the lookup by path alone.
        return version.old and (self._by_content.get(version.old) or self._by_address.get(version.old[:2]))

    def _continued_by(self, group: list[PartVersion], old_sides: Mapping[PartVersion, PartVersion]) -> Entity | None:
        """Return the existing entity that the versions at one home continue, if any.

        A file that moves out of a folder takes the folder's entity along only if it was the main part.
        """
        first, olds = group[0], [old_sides[version] for version in group if version in old_sides]
        if staying := next((old for old in olds if old.home == first.home), None):
            return self._owners[staying]
        holder = self._by_home.get(first.home)
        last = holder.steps[-1] if holder else None
        present = last.main if last and last.after and last.main.home == first.home else None
        # The entity that lives here continues if its folder gains a file, or if a parallel branch creates the same file
        # again, as a cherry-pick does.
        if present and (first.folder or (not first.old and present.entity_id == first.entity_id)):
            return holder
        moved = (old for old in olds if not old.folder or self._owners[old].steps[-1].main.name == old.name)
        return next((self._owners[old] for old in moved), None)

    def _restored_entities(self, newcomers: Mapping[Home, list[PartVersion]]) -> dict[Home, Entity]:
        """Match the homes that have no entity yet with deleted entities of the same id, which they restore."""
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
        """Add a step to an entity.

        `arriving` has the versions that the commit writes. `leaving` maps each version that replaces or deletes a part
        of the entity to that old part.
        """
        last = entity.steps[-1] if entity.steps else None
        if last and not last.after:
            label = _entity_label(last.main)
            if self._deleted[label.id.lower()].get(label) is entity:
                del self._deleted[label.id.lower()][label]
        # A part that a parallel branch has already deleted or moved still existed in this commit's parent.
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
    """Return the label by which a deleted entity is recognised when it is restored.

    A bare number is too common an id, so `bugs/001.md` is known as `bugs/001`.
    """
    folder = main.label.path.split("/")[-2:-1] if main.entity_id.isdigit() and not main.label.declared_id else []
    prefix = [] if main.folder else folder
    return evolve(main.label, declared_id="/".join([*prefix, main.entity_id]))


def _split_by_home_at_head(entity: Entity, current: set[PartVersion]) -> Iterable[Entity]:
    """Split an entity that HEAD has in several places, as when two branches moved it to different paths.

    The earliest of those places keeps the common history. Each other place becomes an entity of its own.
    """
    survivors: dict[Home, list[PartVersion]] = {}
    for version in entity.versions:
        survivors.setdefault(version.home, []).extend([version] if version in current else [])
    homes = [home for home, parts in survivors.items() if parts]
    split_off = {home: Entity(current=survivors[home]) for home in homes[1:]}
    original = Entity(current=survivors[homes[0]] if homes else [])
    for step in entity.steps:
        split_off.get((step.versions or [step.main])[0].home, original).steps.append(step)
    return original, *split_off.values()
