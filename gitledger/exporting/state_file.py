"""The file in which an export remembers what it has sent.

It has a line that names its format, a line of JSON, some Parquet files one after another, and a CRC-32 of all that.
"""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path

from attrs import Factory, asdict, frozen

from gitledger.errors import StateError
from gitledger.render.files import whole_file

_NAME = b"gitledger export state, format "
_FORMAT = b"1\n"
_CHECKSUM_BYTES = 4
START_ANEW = "To start anew, delete it and empty the table that it feeds. The next export then has every row."


@frozen
class SentRows:
    """What has been sent of one view or query."""

    key: list[str]
    columns: list[list[str]]
    """The name and the type of each."""
    row_count: int
    stamp: str | None
    """That of the source then. While it stays the same, so do the rows."""
    base: bytes | memoryview
    """The key and the digest of each row at some time, as Parquet."""
    recent: bytes | memoryview
    """Those that have come and gone since, so that a small change need not write all again."""
    recent_count: int


@frozen
class State:
    """What an export has sent, and of what."""

    subject: str
    """What is exported, in words."""
    marks: list[str]
    """What its source is known by. A source that has none of them is another."""
    sent: Mapping[str, SentRows] = Factory(dict)


def read_state(path: Path) -> State | None:
    """Return what a file remembers, or None if there is no such file yet."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StateError(f"cannot read the state {path}: {error.strerror}", "Check the path and its mode.") from error
    if not content.startswith(_NAME):
        raise StateError(f"{path} is damaged, or is no state of an export", f"Name another file. {START_ANEW}")
    body = memoryview(content)[:-_CHECKSUM_BYTES]
    if content[-_CHECKSUM_BYTES:] != zlib.crc32(body).to_bytes(_CHECKSUM_BYTES):
        raise StateError(f"the state {path} is damaged", f"Restore it from a backup. {START_ANEW}")
    if not content.startswith(_NAME + _FORMAT):
        raise StateError(f"the state {path} was written by a newer version of gitledger", "Upgrade gitledger.")
    start = len(_NAME + _FORMAT)
    end = content.index(b"\n", start) + 1
    header = json.loads(content[start:end])
    for sent in header["sent"].values():
        for part in ("base", "recent"):
            start, end = end, end + sent[part]
            sent[part] = body[start:end]
    return State(header["subject"], header["marks"], {name: SentRows(**sent) for name, sent in header["sent"].items()})


def write_state(path: Path, state: State) -> None:
    """Replace the file in one step."""
    header = asdict(
        state, value_serializer=lambda _, __, value: len(value) if isinstance(value, bytes | memoryview) else value
    )
    parts = (part for sent in state.sent.values() for part in (sent.base, sent.recent))
    checksum = 0
    with whole_file(path) as draft, draft.open("wb") as file:
        for piece in (_NAME, _FORMAT, f"{json.dumps(header)}\n".encode(), *parts):
            file.write(piece)
            checksum = zlib.crc32(piece, checksum)
        file.write(checksum.to_bytes(_CHECKSUM_BYTES))
