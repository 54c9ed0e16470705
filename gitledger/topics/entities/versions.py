"""The parts of entities, their versions, and what one commit does to an entity.

A part is one document or one record. Most entities have a single part, and a folder has one for each of its documents.
A part's address is its path and its place. The place is a record's id within its file, and empty for a whole file.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from attrs import evolve, frozen

from gitledger.topics.entities.model import EntityDifference, Snapshot
from gitledger.topics.entities.parsing.locations import GENERIC_STEMS, folder_id, locate

Content = tuple[str, str, str | None]
"""A part's path, its place in the file and its digest."""

# The penalties that add up to a part's precedence. Each outweighs all the smaller ones together.
_ASIDE_PENALTY = 1000
_NO_ID_PENALTY = 200
_NO_STATUS_PENALTY = 100


@frozen(cache_hash=True)
class Label:
    """The properties by which a part is recognised after it has moved."""

    path: str
    declared_id: str | None
    title: str | None
    place: str = ""

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def id(self) -> str:
        return self.declared_id or locate(self.path).id


@frozen
class Part:
    """A document or a record in some commit. It is a whole entity, or one file of an entity's folder.

    If the file cannot be read, `snapshot` is that of its last readable version.
    """

    path: str
    place: str
    digest: str
    """The blob's hash for a whole file, or a hash of the snapshot for a record."""
    snapshot: Snapshot
    is_readable: bool = True

    @property
    def address(self) -> tuple[str, str]:
        return self.path, self.place

    @property
    def label(self) -> Label:
        return Label(self.path, self.snapshot.declared_id, self.snapshot.title, self.place)


@frozen
class PartChange:
    """A part before and after a commit. `part` is the new side, or the old side if the commit deletes it."""

    part: Part
    old: Part | None
    is_deleted: bool
    edits: list[EntityDifference]


@frozen(eq=False)
class PartVersion:
    """A document or record as one commit left it.

    `old` is None if the commit created it, and `digest` is None if the commit deleted it.
    """

    hash: str
    label: Label
    digest: str | None
    old: Content | None
    is_declared: bool
    has_status: bool
    is_at_head: bool
    folder: str | None = None
    """The folder whose entity it is a part of. None if it is an entity by itself."""

    @property
    def content(self) -> Content:
        return self.label.path, self.label.place, self.digest

    @property
    def home(self) -> tuple[str, str]:
        """Where its entity lives: the entity's folder, or else this part's own path and place in the file."""
        return (self.folder, "/") if self.folder else self.content[:2]

    @property
    def name(self) -> str:
        """Its path within its entity's folder. It is empty if the entity is not a folder."""
        return self.label.path.removeprefix(self.folder) if self.folder else ""

    @property
    def entity_id(self) -> str:
        """The id that its entity has if this is the main part."""
        return self.label.declared_id or (folder_id(self.folder) if self.folder else self.label.id)

    @property
    def is_aside(self) -> bool:
        """Whether it is a side file of the folder, such as notes. Its checkboxes then do not count for the entity."""
        return self.precedence >= _ASIDE_PENALTY

    @property
    def precedence(self) -> int:
        """A sort key that puts first the file that best describes its folder.

        A file that declares an id comes before one that only has a status. After that, the file's name decides.
        """
        if not self.folder:
            return 0
        location = locate(self.label.path)
        rank = GENERIC_STEMS.index(location.stem) + 1 if location.stem in GENERIC_STEMS else 0
        return (
            _ASIDE_PENALTY * (location.own_folder != self.folder)
            + _NO_ID_PENALTY * (not self.label.declared_id)
            + _NO_STATUS_PENALTY * (not self.has_status)
            + rank
        )


Parts = Mapping[str, PartVersion]
"""An entity's parts, keyed by `PartVersion.name`."""


@frozen
class EntityUpdate:
    """What one commit does to one entity: one step of its history."""

    hash: str
    versions: Sequence[PartVersion]
    before: Parts
    after: Parts
    continued: Mapping[PartVersion, PartVersion]
    """Maps each new version that replaces a part of the entity to the version that it replaces."""

    @cached_property
    def main(self) -> PartVersion:
        """The main part after this commit, or before it if the commit deletes the entity."""
        return main_part((self.after or self.before).values())


def main_part(parts: Iterable[PartVersion]) -> PartVersion:
    """Return the part that gives an entity its path, title and attributes."""
    first, *others = parts
    return min(first, *others, key=lambda part: (part.precedence, part.label.path)) if others else first


def identity_hints_of(label: Label) -> list[str]:
    """Return a part's possible ids and its folder.

    Versions that no rename connects can belong to one entity only if they share one of these.
    """
    location = locate(label.path)
    kin = [label.id]
    if not label.place and (location.own_folder or not label.declared_id):
        kin += [location.id, *(f"{folder}/" for folder in location.enclosing_folders[:1])]
    return sorted({name.lower() for name in kin})


def with_folders(versions: Sequence[PartVersion]) -> list[PartVersion]:
    """Return the versions with `folder` set for those that are part of a folder's entity.

    A folder is an entity if it has ever had a file with a generic name, such as `spec.md`. If such folders are nested,
    the outermost is the entity.
    """
    # Maps each such folder to the first of its generic files that declares an id, if any does.
    id_files: dict[str, str | None] = {}
    for version in versions:
        if not version.label.place and (folder := locate(version.label.path).own_folder):
            id_files[folder] = id_files.get(folder) or (version.label.path if version.label.declared_id else None)

    def folder_of(label: Label) -> str | None:
        location = locate(label.path)
        if label.declared_id:  # A folder has one id, so a second file that declares one is an entity by itself.
            names_folder = not label.place and id_files.get(location.own_folder or "") == label.path
            return location.own_folder if names_folder else None
        return next((folder for folder in location.enclosing_folders if folder in id_files), location.own_folder)

    return [evolve(each, folder=folder_of(each.label)) for each in versions] if id_files else list(versions)
