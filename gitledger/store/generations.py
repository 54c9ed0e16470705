"""The published files: a symbolic link to the newest of some numbered files that are never written again."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gitledger.machine import sync
from gitledger.store.integrity import checksum_file, record_checksum

Share = Callable[..., None]
"""Gives new files and folders the permissions that others who write the ledger need."""

# The name has a random part because DuckDB caches open files by name. It could otherwise mistake a ledger that was
# deleted and made again for the old one.
_NAME = re.compile(r"\d{9}-[0-9a-f]{8}\.duckdb")
_FOLDER_SUFFIX = ".d"
_SALVAGE_MARK = ".to-salvage"


class Generations:
    """The generations of one ledger. Any method that changes them needs the writer's lock."""

    def __init__(self, link: Path, share: Share) -> None:
        self._link = link
        self._share = share
        self.folder = link.with_name(link.name + _FOLDER_SUFFIX)
        self._aside = self.folder / "set-aside"

    def newest_first(self) -> list[Path]:
        """Return the generations that the folder holds."""
        return sorted(filter(is_generation, self.folder.glob("*.duckdb")), reverse=True)

    @contextmanager
    def publishing(self, draft: Path, *, keep_base: bool) -> Iterator[Path]:
        """Publish a draft as the next generation. The draft must have begun as a verified copy of the current one.

        The `with` block runs as soon as readers can see the new generation. Afterwards, older files are removed.

        With `keep_base`, the previous generation (the base) stays, for recovery and for readers that have just followed
        the link to it. Otherwise, as when it has text that must be erased, a second copy of the new generation replaces
        it. The checksum is written last, and so shows that all of this was done.
        """
        earlier, base = self.newest_first(), self._link.resolve()
        next_name = self._name_after(earlier)
        # A plain file instead of the link, such as a restored backup.
        is_backup = self._link.is_file() and not self._link.is_symlink()
        if is_backup and keep_base:
            self._share(shutil.copyfile(self._link, next_name))
        generation = self._name_after([next_name]) if is_backup or not keep_base else next_name
        self._put_in_place(draft, generation)
        self.link_to(generation)
        yield generation
        for file in (file for file in earlier if file != base or not keep_base):
            self._retire(file, base if base in earlier else None)
        (unfinished := self.folder / "copy").unlink(missing_ok=True)
        if not keep_base:
            self._share(shutil.copyfile(generation, unfinished))
            self._put_in_place(unfinished, next_name)
            self._share(record_checksum(next_name))
        self._share(record_checksum(generation))

    def is_unfinished(self) -> bool:
        """Tell whether publishing is under way, or was interrupted and may have left files that must be deleted."""
        return any(not checksum_file(newest).exists() for newest in self.newest_first()[:1])

    def link_to(self, generation: Path) -> None:
        """Point the link at a generation, atomically."""
        new_link = self.folder / "link"
        new_link.unlink(missing_ok=True)
        new_link.symlink_to(generation.relative_to(self._link.parent))
        new_link.replace(self._link)
        sync(self._link.parent)

    def set_aside(self, file: Path, *, to_salvage: bool = False) -> Path:
        """Move a file to the folder `set-aside`, where only `forget` deletes it, and return its new path.

        With `to_salvage`, a marker file beside it says that its data has yet to be salvaged.
        """
        self._aside.mkdir(exist_ok=True)
        target = self._aside / (file.name if is_generation(file) else f"{secrets.token_hex(4)}-{file.name}")
        self._share(self._aside)
        if to_salvage:
            target.with_name(target.name + _SALVAGE_MARK).touch()
        file.rename(target)
        checksum_file(file).unlink(missing_ok=True)
        return target

    def to_salvage(self) -> list[Path]:
        """Return the damaged files that no published update has salvaged yet, oldest first."""
        return sorted(mark.with_suffix("") for mark in self._aside.glob(f"*{_SALVAGE_MARK}"))

    def mark_salvaged(self, file: Path) -> None:
        """Record that a published generation has all that could be salvaged from a damaged file."""
        file.with_name(file.name + _SALVAGE_MARK).unlink()

    def journal(self, update_id: int) -> Path:
        """Return the path of the journal whose last update is `update_id`."""
        return self.folder / f"{update_id:09}.journal"

    def journals_after(self, update_id: int) -> list[Path]:
        """Return the journals that have updates after `update_id`, oldest first."""
        journals = self.folder.glob(f"{'[0-9]' * 9}.journal")
        return sorted(file for file in journals if file > self.journal(update_id))

    def files_set_aside(self) -> list[Path]:
        """Return all that has been set aside."""
        return sorted(self._aside.glob("*"))

    def delete_leftovers(self) -> None:
        """Delete what has been set aside, and what DuckDB spilled for a reader that was killed."""
        for folder in (self._aside, *self.folder.glob("*.duckdb.tmp"), self._link.with_name(f"{self._link.name}.tmp")):
            if folder.is_dir():
                shutil.rmtree(folder)

    def _retire(self, file: Path, base: Path | None) -> None:
        """Delete a generation if the base descends from it, or if it was never published.

        Any other is set aside, because it may hold events that exist nowhere else.
        """
        if base and (file <= base or not checksum_file(file).exists()):
            checksum_file(file).unlink(missing_ok=True)
            file.unlink()
        else:
            self.set_aside(file)

    def _put_in_place(self, draft: Path, generation: Path) -> None:
        with suppress(PermissionError):  # Another user may own the draft.
            draft.chmod(draft.stat().st_mode & 0o444)
        sync(draft)
        draft.rename(generation)
        sync(self.folder)

    def _name_after(self, generations: list[Path]) -> Path:
        number = max((int(file.name.partition("-")[0]) for file in generations), default=0) + 1
        return self.folder / f"{number:09}-{secrets.token_hex(4)}.duckdb"


def is_generation(path: Path) -> bool:
    """Tell by its name whether a file is a generation."""
    return bool(_NAME.fullmatch(path.name))


def link_of(path: Path) -> Path:
    """Return the ledger's own link if the path is a generation or a user's link to one, and otherwise the path.

    Publishing replaces the path that this returns, and must not replace a generation or a user's link.
    """
    target = path.resolve()
    owner = Path(str(target.parent).removesuffix(_FOLDER_SUFFIX))
    return owner if is_generation(target) and owner.is_symlink() else path
