"""Finding and reading the files of `sql/`."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

# A wheel carries the folder inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def read_folder(folder: str) -> list[str]:
    """Return the text of each file below a folder, in the order of their paths."""
    return [path.read_text(encoding="utf-8") for path in sorted((ROOT / folder).rglob("*.sql"))]


@cache
def format_version() -> int:
    """Return the version of the stored format: each file of `sql/raw` raises it by one."""
    return len(read_folder("raw"))


@cache
def digest() -> str:
    """Return a value that changes with any SQL that a ledger stores."""
    texts = (text for folder in ("raw", "derived", "rules", "views") for text in read_folder(folder))
    return sha256("".join(texts).encode()).hexdigest()


def query(name: str) -> str:
    """Return the statement `file.section`: what follows `-- name: section` in `sql/queries/file.sql`."""
    file, section = name.split(".")
    return _sections(file)[section]


@cache
def _sections(file: str) -> dict[str, str]:
    text = (ROOT / "queries" / f"{file}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))
