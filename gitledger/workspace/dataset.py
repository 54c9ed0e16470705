"""A workspace's data set on disk.

    VIEW/repo=NAME/data.parquet     one partition
    _repos/DIGEST.json              an entry: what the repository's partitions were written from
    _ledgers/repo=NAME/             the ledger of a repository that cannot be written
    _schema.json                    the views and their columns, with descriptions
    _workspace.json                 whose data set it is, and which deep layers it keeps up
    _scratch/                       files that are not finished yet
    _readers/                       links to the partitions that are being read

Spark and similar tools skip names that start with an underscore.
"""

import json
import logging
import os
import re
import secrets
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Self

from attrs import Factory, asdict, field, frozen
from attrs.validators import deep_iterable, instance_of

from gitledger import catalog
from gitledger.errors import LedgerBusyError, WorkspaceError
from gitledger.store import UNUSABLE_IN_PATH, locks
from gitledger.store.integrity import checksum
from gitledger.topics.people.joining import Identity, name_persons

DEFAULT_NAME = ".gitledger"
_FILE = "data.parquet"
PARTITIONS = f"repo=*/{_FILE}"
"""The glob of a view's partitions. Any other file in its folder, such as a user's copy, is ignored."""
_TO_ESCAPE = re.compile(r"[^\w.\-\x80-\U0010ffff]")  # Hive's escapes are for ASCII alone.
_MAX_FOLDER_BYTES = 255
_SECONDS_TO_WAIT_SILENTLY = 2
_log = logging.getLogger(__name__)


@frozen
class RepoRecord:
    """The data set's entry for one repository. If that is not indexed, only `name`, `folder` and `cause` are set."""

    name: str
    folder: str
    cause: str | None = None
    """Why the last try to index or write it failed."""
    ledger: str = ""
    generation: str = ""
    """The ledger's file, as `generation_of` gives it."""
    stamp: str = ""
    """The ledger's position, as `stamp_of` gives it."""
    objects_stamp: str = ""
    """If the repository lacked objects, as a partial clone does, a value that changes when any arrive."""
    layers: list[str] = Factory(list)
    commit_count: int | None = None
    is_shallow: bool = False
    people: list[list[str]] = Factory(list)
    """A `[name, email, person]` for each identity, where `person` is whom this repository takes it for."""
    agents: list[str] = Factory(list)
    """Those of its persons who are coding agents."""
    written: dict[str, list[str | int]] = Factory(dict)
    """For each view that has a partition: the `source` of its rows, then the `fingerprint_of` its file."""
    trunk: str | None = None

    def source(self, renames: dict[str, str]) -> str:
        """Return a digest of a partition's inputs: the generation, our definitions and the renames of persons."""
        parts = (self.generation, catalog.definitions_digest(), sorted(renames.items()))
        return sha256(repr(parts).encode()).hexdigest()[:16]

    def current_views(self, renames: dict[str, str]) -> list[str]:
        """Return the views that were written from this generation, with these renames of persons."""
        source = self.source(renames)
        return [view for view, record in self.written.items() if record[:1] == [source]]


@frozen
class Owner:
    """The workspace that a data set was last written for."""

    path: str = field(validator=instance_of(str))
    """The workspace's path, relative to the data set's folder so that the two can be moved together."""
    layers: list[str] = field(factory=list, validator=deep_iterable(instance_of(str), instance_of(list)))
    """The deep layers that were asked for. A repository that joins gets them too."""


@frozen
class DataSet:
    """The data set's folder. A file in it is replaced in one step, and only under the writer's lock."""

    folder: Path

    def __attrs_post_init__(self) -> None:
        if UNUSABLE_IN_PATH.search(str(self.folder)) or any(part.startswith("repo=") for part in self.folder.parts):
            cause = f"DuckDB cannot use {self.folder}, which has a ?, a backslash, repo= or a byte that is not UTF-8"
            raise WorkspaceError(cause, "Give --db another folder.")
        if self.folder.is_file():
            raise WorkspaceError(f"{self.folder} is a file, and a data set is a folder", "Give --db a folder.")

    @classmethod
    def of(cls, workspace: Path) -> Self:
        """Return the data set in or beside a workspace: `.gitledger`, or `.gitledger-NAME` if another one owns that."""
        usual = cls((workspace if workspace.is_dir() else workspace.parent) / DEFAULT_NAME)
        longer = cls(usual.folder.with_name(f"{DEFAULT_NAME}-{workspace.name}"))
        return longer if longer.folder.exists() or usual.belongs_to_another(workspace) else usual

    @property
    def owner(self) -> Owner | None:
        file = self.folder / "_workspace.json"
        try:
            return Owner(**json.loads(file.read_bytes()))
        except OSError:
            return None
        except (ValueError, TypeError):
            hint = "Delete it, and run `gitledger index -W PATH`, with `--with` for each deep layer that it kept up."
            raise WorkspaceError(f"{file} is damaged: it does not say whose data set this is", hint) from None

    def belongs_to_another(self, workspace: Path) -> bool:
        return (owner := self.owner) is not None and owner.path != os.path.relpath(workspace, self.folder)

    def claim(self, workspace: Path, layers: Iterable[str]) -> None:
        """Record the owner."""
        if (owner := Owner(os.path.relpath(workspace, self.folder), sorted(layers))) != self.owner:
            self.write_json(self.folder / "_workspace.json", asdict(owner))

    @property
    def schema_file(self) -> Path:
        return self.folder / "_schema.json"

    @property
    def is_unfinished(self) -> bool:
        """Whether a writer is at work, or was cut short."""
        return (self.folder / "_scratch").exists()

    def partition(self, view: str, name: str) -> Path:
        """Return the file with one repository's rows of a view."""
        return self.folder / view / _partition_folder_name(name) / _FILE

    def spare_ledger(self, name: str) -> Path:
        """Return where a repository's ledger goes if its git directory cannot be written."""
        return self.folder / "_ledgers" / _partition_folder_name(name) / "ledger.duckdb"

    def entries(self) -> dict[str, RepoRecord]:
        """Return the entries by name. One that a crash has damaged is left out, and so is made again."""
        found = {}
        for file in (self.folder / "_repos").glob("*.json"):
            with suppress(ValueError, TypeError, FileNotFoundError):
                entry = RepoRecord(**json.loads(file.read_bytes()))
                found[entry.name] = entry
        return dict(sorted(found.items()))

    def has(self, entry: RepoRecord, view: str, renames: dict[str, str]) -> bool:
        """Tell whether a partition is intact, and was written from the entry's generation with these renames."""
        return view in entry.current_views(renames) and self.is_intact(entry, view)

    def is_intact(self, entry: RepoRecord, view: str, *, always_checksum: bool = False) -> bool:
        """Tell whether a partition is as it was written.

        If its size and modification time are unchanged, its checksum is verified only with `always_checksum`.
        """
        file = self.partition(view, entry.name)
        try:
            _, size, time, recorded = entry.written[view]
            now = file.stat()
            return now.st_size == size and (
                (now.st_mtime_ns == time and not always_checksum) or checksum(file) == recorded
            )
        except (OSError, ValueError):
            return False

    def damaged_views(self, entry: RepoRecord, renames: dict[str, str]) -> list[str]:
        """Verify the checksum of each partition that should be current, and return the views of those that differ."""
        return [view for view in entry.current_views(renames) if not self.is_intact(entry, view, always_checksum=True)]

    def stray_files(self, view: str) -> list[Path]:
        """Return the files in a view's folder that are not partitions, but that other programs may read as such."""
        files = chain((self.folder / view).glob("*.parquet"), (self.folder / view).glob("repo=*/[!._]*"))
        return sorted(file for file in files if not file.match(PARTITIONS))

    def save(self, entry: RepoRecord) -> None:
        self.write_json(self._entry_file(entry.name), asdict(entry, recurse=False))

    def write_json(self, target: Path, value: object) -> None:
        draft = self.new_draft()
        draft.write_text(json.dumps(value))
        self.publish(draft, target)

    def new_draft(self) -> Path:
        """Return a path to write to, which no reader looks at."""
        return self.folder / "_scratch" / secrets.token_hex(8)

    def publish(self, draft: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)

    def remove_partitions_but(self, kept: Mapping[str, Iterable[str]]) -> None:
        """Remove all partitions except those in `kept`, which has the names of the repositories for each view."""
        for view in self.folder.glob("[a-z]*/"):
            strays = {name for name in os.listdir(view) if name.startswith("repo=")}  # noqa: PTH208
            strays.difference_update(map(_partition_folder_name, kept.get(view.name, ())))
            for key in strays:
                shutil.rmtree(view / key)
            if strays and not any(view.iterdir()):
                view.rmdir()

    def remove_entry(self, name: str) -> None:
        """Forget a repository. Its spare ledger stays, because that holds ref history."""
        self._entry_file(name).unlink(missing_ok=True)

    @contextmanager
    def writer_lock(self) -> Iterator[None]:
        """Hold the writer's lock, after waiting for any other writer."""

        def busy(process: str) -> Exception:
            return LedgerBusyError(f"process {process} is writing {self.folder}", "Wait for it to finish.")

        with ExitStack() as stack:
            try:
                lock = self._prepare()
                try:
                    stack.enter_context(locks.hold(lock, _SECONDS_TO_WAIT_SILENTLY, busy))
                except LedgerBusyError as error:
                    _log.warning("%s; waiting for it, while --no-update reads what is there", error)
                    stack.enter_context(locks.hold(lock, None, busy))
                # A killed writer may have left files there.
                shutil.rmtree(self.folder / "_scratch", ignore_errors=True)
                (self.folder / "_scratch").mkdir(exist_ok=True)
            except OSError as error:
                hint = "Give --db a folder that can be written, or read it as it is with --no-update."
                raise WorkspaceError(f"cannot write {self.folder}: {error.strerror}", hint) from error
            yield
            shutil.rmtree(self.folder / "_scratch", ignore_errors=True)

    def _entry_file(self, name: str) -> Path:
        return self.folder / "_repos" / f"{sha256(name.encode()).hexdigest()[:32]}.json"

    def _prepare(self) -> Path:
        if not self.folder.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n")  # It may lie in a work tree.
        lock = self.folder / "_writer.lock"
        is_data_set = lock.exists() or (self.folder / "_workspace.json").exists()
        if not is_data_set and any(chain(self.folder.glob("_*"), self.folder.glob("*/repo=*"))):
            raise WorkspaceError(f"{self.folder} holds files that a data set would replace", "Give --db a new folder.")
        lock.touch()
        return lock


def fingerprint_of(file: Path) -> list[str | int]:
    """Return a file's size, modification time and checksum, which show later whether it has changed."""
    return [file.stat().st_size, file.stat().st_mtime_ns, checksum(file)]


def _partition_folder_name(name: str) -> str:
    """Return `repo=NAME`, with the name escaped as in Hive, so that `a/b` is a single folder."""
    return "repo=" + _TO_ESCAPE.sub(lambda found: f"%{ord(found[0]):02X}", name)


def require_storable(name: str) -> None:
    """Refuse a repository whose name cannot be that of a folder."""
    if len(_partition_folder_name(name).encode()) > _MAX_FOLDER_BYTES:
        raise WorkspaceError("its name is too long for a partition's folder", "Move it nearer to the workspace.")


def rename_persons(entries: Mapping[str, RepoRecord]) -> dict[str, dict[str, str]]:
    """Return, for each repository, those of its persons who go by another name in the workspace.

    The rules that merge identities within one repository are applied to the identities of all. To choose a person's
    name, each repository casts one vote, for the name that it uses.
    """
    votes, agents = Counter[Identity](), dict[Identity, str]()
    for entry in entries.values():
        votes.update({(name, email): int(name == own.partition(" <")[0]) for name, email, own in entry.people})
        agents |= {(name, email): own for name, email, own in entry.people if own in entry.agents}
    persons = name_persons(votes, agents)
    renames = {}
    for repo, entry in entries.items():
        # The workspace may split two identities that the repository took for one person. That person then follows the
        # identity whose name they bear, which is sorted last so that it wins.
        namesakes_last = sorted(entry.people, key=lambda each: each[0] == each[2])
        names = {own: persons[name, email] for name, email, own in namesakes_last}
        renames[repo] = {own: name for own, name in names.items() if name and name != own}
    return renames
