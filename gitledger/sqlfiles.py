"""Finding and reading the files of `sql/`. A file is named by its path there, without `.sql`."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

# A wheel carries the folder inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

_CREATED_TABLE = re.compile(r"^create (?:or replace )?table ([\w.]+)", re.MULTILINE)
_TOKEN = re.compile(r"('[^']*'|[^-'\s]+|-(?!-))|--.*")


@cache
def read(file: str) -> str:
    """Return a file's text."""
    return (ROOT / f"{file}.sql").read_text(encoding="utf-8")


def read_folder(folder: str) -> list[str]:
    """Return the text of each file below a folder, in the order of their paths."""
    return [path.read_text(encoding="utf-8") for path in sorted((ROOT / folder).rglob("*.sql"))]


@cache
def format_version() -> int:
    """Return the version of the stored format: each file of `sql/raw` raises it by one."""
    return len(read_folder("raw"))


@cache
def definitions_digest() -> str:
    """Return a value that changes with any SQL that an empty ledger is made from, comments included."""
    folders = ("raw", "layers", "derived", "rules", "staging", "views")
    return _digest("".join(text for folder in folders for text in read_folder(folder)))


@cache
def meaning_digest(file: str) -> str:
    """Return a value that changes with a file's statements, and not with its comments or indents."""
    return _digest(" ".join(filter(None, _TOKEN.findall(read(file)))))


def created_tables(script: str) -> list[str]:
    """Return the tables that some SQL creates, each with its schema."""
    return _CREATED_TABLE.findall(script)


def with_table_suffix(script: str, suffix: str) -> str:
    """Return some SQL, changed to create its tables under longer names."""
    return _CREATED_TABLE.sub(rf"\g<0>{suffix}", script)


def query(name: str) -> str:
    """Return the statement `file.section`: what follows `-- name: section` there. The folder defaults to queries."""
    file, section = name.split(".")
    return _sections(file if "/" in file else f"queries/{file}")[section]


@cache
def _sections(file: str) -> dict[str, str]:
    _, *parts = re.split(r"^-- name: (\w+)$", read(file), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
