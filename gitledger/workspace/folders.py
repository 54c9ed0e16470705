"""The folders of a workspace's repositories, and their names."""

import logging
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from gitledger.errors import WorkspaceError
from gitledger.git.text import decode_path
from gitledger.workspace.dataset import DEFAULT_NAME

_MAX_LIST_BYTES = 64 << 20
_log = logging.getLogger(__name__)


def find_folders(workspace: Path, data_set: Path, known: Collection[Path]) -> dict[str, Path]:
    """Return the folders that a workspace holds or lists, by name. `known` are those that it had before."""
    if workspace.is_dir():
        # A known repository that we no longer have permission to read is reported as broken, and not as gone.
        inaccessible = (folder for folder in known if folder.is_relative_to(workspace) and _is_inaccessible(folder))
        return _named({*_walk(workspace, data_set), *inaccessible}, workspace)
    if workspace.is_file():
        return _named(set(_listed(workspace)), workspace.parent)
    raise WorkspaceError(f"there is no workspace at {workspace}", "Name a folder of repositories, or a list of them.")


def _walk(root: Path, data_set: Path) -> Iterator[Path]:
    """Yield the repositories at any depth. Work trees can be huge, so none is searched unless it is the root."""
    if _is_repository(root):
        yield root
    waiting = [root]
    while waiting:
        for folder in _subfolders(waiting.pop()):
            if _is_repository(folder):
                yield folder
            elif folder != data_set and not folder.name.startswith(DEFAULT_NAME) and not folder.is_symlink():
                waiting.append(folder)


def _subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return [Path(each.path) for each in entries if each.name != ".git" and os.path.isdir(each)]  # noqa: PTH112
    except OSError as error:
        _log.warning("cannot look for repositories in %s: %s", folder, error.strerror)
        return []


def _is_repository(folder: Path) -> bool:
    """Tell whether a folder is laid out like a repository, even a damaged one."""

    def has(name: str) -> bool:
        return os.path.lexists(folder / name)

    return has(".git") or (has("objects") and sum(map(has, ("HEAD", "refs", "config"))) >= 2)


def _is_inaccessible(folder: Path) -> bool:
    try:
        (folder / ".git").lstat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _listed(file: Path) -> Iterator[Path]:
    """Yield the paths that a file lists. A relative path starts from the file's folder."""
    hint = "Name a folder of repositories, or a text file with one path a line."
    if file.stat().st_size > _MAX_LIST_BYTES:
        raise WorkspaceError(f"{file} is larger than the limit of 64 MiB", hint)
    if "\0" in (text := file.read_text(encoding="utf-8-sig", errors="surrogateescape")):
        raise WorkspaceError(f"{file} is not UTF-8 text", hint)
    for line in map(str.strip, text.split("\n")):
        if line and not line.startswith("#"):
            path = Path(os.path.normpath(file.parent / os.path.expanduser(line)))  # noqa: PTH111
            yield path.parent if path.name == ".git" else path


def _named(folders: Collection[Path], base: Path) -> dict[str, Path]:
    """Name each folder by its relative path without `.git`. If both `a` and `a.git` exist, the second keeps `.git`."""
    by_path = {decode_path(os.fsencode(os.path.relpath(folder, base))): folder for folder in folders}
    names = {path: path if path.removesuffix(".git") in by_path else path.removesuffix(".git") for path in by_path}
    return {names[path]: by_path[path] for path in sorted(by_path)}
