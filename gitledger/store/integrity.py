"""Telling whether a ledger's file is still as it was written."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import duckdb

from gitledger.errors import DamagedLedgerError
from gitledger.store.database import Database, attached_as_other

_CHUNK_BYTES = 1 << 18


def checksum(file: Path, size: int = sys.maxsize) -> str:
    """Return the CRC-32 of a file, or of its first `size` bytes."""
    from zlib_ng import zlib_ng  # Four times as fast as `zlib`. Only a writer needs it.

    value = 0
    with file.open("rb", buffering=0) as stream:
        for chunk in chunks_of(stream, size):
            value = zlib_ng.crc32(chunk, value)
    return f"{value:08x}"


def chunks_of(stream: BinaryIO, size: int) -> Iterator[bytes]:
    """Yield at most `size` bytes of a stream, in chunks."""
    while chunk := stream.read(min(size, _CHUNK_BYTES)):
        yield chunk
        size -= len(chunk)


def checksum_file(file: Path) -> Path:
    """Return where a file's checksum is kept."""
    return file.with_name(f"{file.name}.crc32")


def record_checksum(file: Path) -> Path:
    """Write a file's checksum beside it, and return where."""
    checksum_file(file).write_text(checksum(file))
    return checksum_file(file)


def find_damage(path: Path) -> str | None:
    """Say what is wrong with a file, if anything.

    The file is compared with its checksum. Some files have none: a user's copy, a draft, a generation of format 1, and
    a generation whose writer was killed. For those, every table is read instead.
    """
    file = path.resolve()
    if not file.exists():
        return f"{file.name} is gone"
    if checksum_file(file).exists() and (recorded := checksum_file(file).read_text(errors="replace").strip()):
        return None if recorded == checksum(file) else f"{file.name} is not as it was written"
    return _find_unreadable_part(file)


def damage_error(path: Path, damage: str) -> DamagedLedgerError:
    """Return the error that reports a damaged ledger and says how to repair it."""
    return DamagedLedgerError(f"{path} is damaged: {damage}", "`gitledger check --repair` recovers it.")


def _find_unreadable_part(file: Path) -> str | None:
    """Read every table, which makes DuckDB verify each block that is in use."""
    try:
        with duckdb.connect() as connection, attached_as_other(database := Database(connection), file) as tables:
            for table in tables:
                database.run("store.checksum", name=f"other.{table}")
    except (duckdb.InterruptException, duckdb.OutOfMemoryException):
        raise
    except duckdb.Error as error:
        return f"{file.name} cannot be read ({str(error).splitlines()[0]})"
    return None if tables else f"{file.name} has no tables"
