"""The parts that entities are made of: documents and records, each at its place in a file."""

from attrs import frozen

from gitledger.topics.entities.model import Edit, Snapshot
from gitledger.topics.entities.parsing.locations import locate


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
    edits: list[Edit]
