"""A quick look at each repository of a workspace. It asks git, and opens no ledger."""

import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

from attrs import frozen

from gitledger.errors import NotARepositoryError, describe_failure
from gitledger.git.repository import Repository
from gitledger.machine import core_count
from gitledger.store import UNUSABLE_IN_PATH
from gitledger.store.position import Position
from gitledger.update.agenda import Request, make_agenda, read_settings
from gitledger.update.places import default_ledger_path
from gitledger.workspace.dataset import DataSet, RepoRecord, require_storable

_THREADS = 2 * core_count()  # They mostly wait for git.


@frozen
class Member:
    """One repository of a workspace, as it is now."""

    name: str
    folder: Path
    ledger: Path | None = None
    is_current: bool = False
    """Whether neither the repository nor its ledger has changed since the data set's entry was made."""
    cause: str | None = None
    """Why it cannot be read."""
    common_dir: Path | None = None
    is_linked: bool = False
    """Whether it is a linked work tree, or is reached through a symbolic link."""
    is_gone: bool = False
    """Whether a list still names it, although its folder is not there."""


def survey(
    folders: Mapping[str, Path], entries: Mapping[str, RepoRecord], data_set: DataSet, config: Path | None
) -> list[Member]:
    """Inspect each folder. Of several work trees of one repository only one is returned, preferably the main one."""

    def look(name: str) -> Member:
        try:
            return _look_at(name, folders[name], entries.get(name), data_set, config)
        except Exception as error:
            common_dir = Path(os.path.realpath(_git_entry(folders[name])))  # Its linked work trees may still open.
            return Member(name, folders[name], cause=describe_failure(error), common_dir=common_dir)

    with ThreadPoolExecutor(_THREADS) as threads:
        members = list(threads.map(look, folders))
    chosen: dict[Path, Member] = {}
    for member in sorted(members, key=lambda each: each.is_linked):
        chosen.setdefault(member.common_dir or member.folder, member)
    return sorted(chosen.values(), key=lambda each: each.name)


def stamp_of(position: Position) -> str:
    """Return a digest of a position. If two positions have the same digest, no update is needed between them."""
    layers = {name: [layer.version, layer.inputs] for name, layer in position.layers.items()}
    parts = [position.refs, layers, position.derivations, position.ref_patterns]
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def generation_of(ledger: Path) -> str:
    """Return a value that changes when a ledger is updated, or its file is written to."""
    file = ledger.resolve()
    return f"{file.name} {file.stat().st_mtime_ns}"


def _look_at(name: str, folder: Path, entry: RepoRecord | None, data_set: DataSet, config: Path | None) -> Member:
    require_storable(name)
    try:
        folder.lstat()
    except FileNotFoundError:
        return Member(name, folder, cause=f"there is no folder {folder}", is_gone=True)
    repository = _repository_at(folder)
    own = default_ledger_path(repository.git_dir)
    path = own if _can_hold_a_ledger(own.parent) else data_set.spare_ledger(name)
    is_linked = repository.git_dir != repository.common_dir or folder.is_symlink()
    try:
        is_current = entry is not None and _is_current(entry, repository, path, config)
    except Exception:  # Indexing it will meet the same fault, and name it.
        is_current = False
    return Member(name, folder, path, is_current, None, repository.common_dir, is_linked)


def _repository_at(folder: Path) -> Repository:
    """Return the folder's own repository. If that is damaged, git would find an enclosing one, which is refused."""
    repository = Repository.around(folder)
    own = _git_entry(folder)
    if not own.is_file() and own.resolve() != repository.git_dir:
        raise NotARepositoryError(f"not a git repository: {folder}", "Name the root of a repository.")
    return repository


def _git_entry(folder: Path) -> Path:
    """Return a work tree's `.git`, or a bare repository itself."""
    return folder / ".git" if os.path.lexists(folder / ".git") else folder


def _can_hold_a_ledger(folder: Path) -> bool:
    nearest = folder if os.path.lexists(folder) else folder.parent
    return nearest.is_dir() and os.access(nearest, os.W_OK) and not UNUSABLE_IN_PATH.search(str(folder))


def _is_current(entry: RepoRecord, repository: Repository, ledger: Path, config: Path | None) -> bool:
    if entry.cause or (entry.ledger, entry.generation) != (str(ledger), generation_of(ledger)):
        return False
    settings = read_settings(repository, config, entry.trunk)
    agenda = make_agenda(repository, settings, Position(), Request(add_layers=tuple(entry.layers), trunk=entry.trunk))
    return entry.stamp == stamp_of(agenda.wanted) and entry.objects_stamp in ("", agenda.wanted.objects_stamp)
