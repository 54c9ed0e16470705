"""Writing output files atomically, so that a file is either complete or unchanged."""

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
    """Provide a text file that is written atomically. None or `-` stands for standard output."""
    if target is None or target == STANDARD_STREAM:
        yield sys.stdout
    else:
        with whole_file(target) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream


@contextmanager
def whole_file(target: Path) -> Iterator[Path]:
    """Provide a temporary path to write to. It replaces the target only if the block succeeds."""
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
        # A caller may next record that the file was written. After a power cut, that record must not exist without the
        # file.
        sync(draft)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        with suppress(OSError):  # Not every folder can be read or synced.
            sync(target.parent)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _through_stream(target: Path) -> Iterator[Path]:
    """Write to a device or pipe, which cannot be replaced. It appends, so a file opened with `>>` is not truncated."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        yield draft
        with draft.open("rb") as source, target.open("ab") as stream:
            shutil.copyfileobj(source, stream)
