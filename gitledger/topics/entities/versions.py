"""An entity is made of parts, which are documents or records. Here are their versions, and what a commit does."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from attrs import evolve, frozen

from gitledger.topics.entities.model import EntityDifference, Snapshot
from gitledger.topics.entities.parsing.locations import GENERIC_STEMS, folder_id, locate

Content = tuple[str, str, str | None]
"""A part's path, its place in the file and its digest."""

_ASIDE = 1000


@frozen(cache_hash=True)
class Label:
    """What a part can be recognised by."""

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
    """A document or a record in some commit: an entity, or one of a folder's files.

    If the file cannot be read, the snapshot is the last one that could.
    """

    path: str
    place: str
    digest: str
    """The blob of a whole file, and for a record a hash of its snapshot."""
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
    """A part before and after a commit. `part` is the later side, or the earlier if deleted."""

    part: Part
    old: Part | None
    is_deleted: bool
    edits: list[EntityDifference]


@frozen(eq=False)
class PartVersion:
    """A document or record as one commit left it. `old` is None if it was created, and `digest` if it was deleted."""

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
        """The folder that its entity is, or else its own path and place in the file."""
        return (self.folder, "/") if self.folder else self.content[:2]

    @property
    def name(self) -> str:
        """Its path within its entity's folder. It is empty if the entity is no folder."""
        return self.label.path.removeprefix(self.folder) if self.folder else ""

    @property
    def entity_id(self) -> str:
        """The id that its entity has if this is the main part."""
        return self.label.declared_id or (folder_id(self.folder) if self.folder else self.label.id)

    @property
    def is_aside(self) -> bool:
        """Whether it merely lies in the folder, as notes do. Its boxes then do not count as the entity's."""
        return self.precedence >= _ASIDE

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
            _ASIDE * (location.own_folder != self.folder)
            + 200 * (not self.label.declared_id)
            + (100 * (not self.has_status) + rank)
        )


Parts = Mapping[str, PartVersion]
"""An entity's parts by name."""


@frozen
class EntityUpdate:
    """What one commit does to one entity."""

    hash: str
    versions: Sequence[PartVersion]
    before: Parts
    after: Parts
    continued: Mapping[PartVersion, PartVersion]
    """The versions that go on from a part of the entity, each with its old side."""

    @cached_property
    def main(self) -> PartVersion:
        """The main part after the step, or if that ends the entity, before it."""
        return main_part((self.after or self.before).values())


def main_part(parts: Iterable[PartVersion]) -> PartVersion:
    """Return the part that gives an entity its path, title and attributes."""
    first, *others = parts
    return min(first, *others, key=lambda part: (part.precedence, part.label.path)) if others else first


def kin_of(label: Label) -> list[str]:
    """Return a part's ids and its folder. Only parts that share one of these can belong to the same entity."""
    location = locate(label.path)
    kin = [label.id]
    if not label.place and (location.own_folder or not label.declared_id):
        kin += [location.id, *(f"{folder}/" for folder in location.enclosing_folders[:1])]
    return sorted({name.lower() for name in kin})


def with_folders(versions: Sequence[PartVersion]) -> list[PartVersion]:
    """Give each version the folder whose entity it is a part of, if any.

    A folder is an entity if a file with a generic name, such as `spec.md`, has ever described it. The outermost wins.
    """
    # Each such folder, with the first of those files that declares an id.
    speakers: dict[str, str | None] = {}
    for version in versions:
        if not version.label.place and (folder := locate(version.label.path).own_folder):
            speakers[folder] = speakers.get(folder) or (version.label.path if version.label.declared_id else None)

    def folder_of(label: Label) -> str | None:
        location = locate(label.path)
        if label.declared_id:  # A folder has one id, so a second file that declares one stands alone.
            names_folder = not label.place and speakers.get(location.own_folder or "") == label.path
            return location.own_folder if names_folder else None
        return next((folder for folder in location.enclosing_folders if folder in speakers), location.own_folder)

    return [evolve(each, folder=folder_of(each.label)) for each in versions] if speakers else list(versions)
