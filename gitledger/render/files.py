"""Output files that are whole or absent."""

import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from gitledger.errors import GitledgerError
from gitledger.machine import sync

STANDARD_STREAM = Path("-")


@contextmanager
def text_file(target: Path | None) -> Iterator[TextIO]:
    """Offer a file that is written whole or not at all. No name, or `-`, stands for standard output."""
    if target is None or target == STANDARD_STREAM:
        yield sys.stdout
    else:
        with whole_file(target) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream


@contextmanager
def whole_file(target: Path) -> Iterator[Path]:
    """Offer a path to write to. Only if all goes well does it take the target's place."""
    try:
        is_stream = target.parts[:2] in (("/", "dev"), ("/", "proc")) and not target.is_relative_to("/dev/shm")
        with _through_stream(target) if is_stream or target.is_fifo() else _by_rename(target.resolve()) as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        hint = "Check that the folder exists, may be written to and has room."
        raise GitledgerError(f"cannot write {target}: {error.strerror}", hint) from error


@contextmanager
def _by_rename(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    draft.touch(exist_ok=False)
    try:
        yield draft
        sync(draft)  # A later note that this was written must not outlast it in a power cut.
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        with suppress(OSError):  # Not every folder can be read or synced.
            sync(target.parent)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _through_stream(target: Path) -> Iterator[Path]:
    """A device or pipe cannot be replaced. Appending spares a file that the shell opened with `>>`."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        yield draft
        with draft.open("rb") as source, target.open("ab") as stream:
            shutil.copyfileobj(source, stream)
