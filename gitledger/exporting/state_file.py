"""The file in which an export remembers what it has sent.

It has a line that names its format, a line of JSON, some Parquet files one after another, and a CRC-32 of all that.
"""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from attrs import Factory, asdict, frozen

from gitledger.errors import StateError
from gitledger.render.files import whole_file
from gitledger.store.integrity import checksum, chunks_of

_NAME = b"gitledger export state, format "
_FORMAT = b"1\n"
_CHECKSUM_BYTES = 8
_PARTS = ("base", "recent")
START_ANEW = "To start anew, delete it and empty the table that it feeds. The next export then has every row."


@frozen
class SentRows:
    """What has been sent of one view or query."""

    key: list[str]
    columns: list[list[str]]
    """The name and the type of each."""
    row_count: int
    stamp: str | None
    """The version of the ledger when the rows were sent. While it stays the same, so do the rows."""
    base: Path
    """A Parquet file with the key and the digest of every row, as of some earlier export."""
    recent: Path
    """A Parquet file of the rows added and removed since then, so that a small change need not rewrite `base`."""
    recent_count: int


@frozen
class State:
    """What an export has sent, and of what."""

    subject: str
    """What is exported, in words."""
    marks: list[str]
    """Identifiers of the source, such as its root commits. A source that shares none of them is a different one."""
    sent: Mapping[str, SentRows] = Factory(dict)


def read_state(path: Path, folder: Path) -> State | None:
    """Return what a file remembers, with its Parquet files unpacked into a folder. None if it is not there yet."""
    try:
        with path.open("rb") as file:
            _require_intact(path, file)
            header = json.loads(file.readline())
            for number, sent in enumerate(header["sent"].values()):
                for part in _PARTS:
                    size, sent[part] = sent[part], folder / f"sent-{number}-{part}.parquet"
                    with sent[part].open("wb") as unpacked:
                        unpacked.writelines(chunks_of(file, size))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StateError(f"cannot read the state {path}: {error.strerror}", "Check the path and its mode.") from error
    return State(header["subject"], header["marks"], {name: SentRows(**sent) for name, sent in header["sent"].items()})


def write_state(path: Path, state: State) -> None:
    """Replace the file in one step."""
    header = json.dumps(asdict(state), default=lambda part: part.stat().st_size)
    with whole_file(path) as draft:
        with draft.open("wb") as file:
            file.write(_NAME + _FORMAT + f"{header}\n".encode())
            for part in (getattr(sent, part) for sent in state.sent.values() for part in _PARTS):
                with part.open("rb") as unpacked:
                    shutil.copyfileobj(unpacked, file)
        ending = checksum(draft).encode()
        with draft.open("ab") as file:
            file.write(ending)


def _require_intact(path: Path, file: BinaryIO) -> None:
    """Verify a state file's format and checksum, and leave the file positioned after its first line."""
    if file.read(len(_NAME)) != _NAME:
        raise StateError(f"{path} is damaged, or is no state of an export", f"Name another file. {START_ANEW}")
    size = file.seek(-_CHECKSUM_BYTES, os.SEEK_END)
    if file.read() != checksum(path, size).encode():
        raise StateError(f"the state {path} is damaged", f"Restore it from a backup. {START_ANEW}")
    file.seek(len(_NAME))
    if file.readline() != _FORMAT:
        raise StateError(f"the state {path} was written by a newer version of gitledger", "Upgrade gitledger.")
