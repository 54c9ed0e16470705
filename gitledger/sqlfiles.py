"""Finding and reading the files of `sql/`. A file is named by its path there, without `.sql`.

The name's first part is the topic, and its second the kind of file, as in `entities/rules/states` or `files/rules`.
"""

import os
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from gitledger.python_files import python_digest
from gitledger.shared_constants import modules_mentioned

# A wheel carries the folder inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

_CREATED_TABLE = re.compile(r"^create (?:or replace )?table ([\w.]+)", re.MULTILINE)
# These find the views and macros that SQL mentions. A single pattern would take four times as long, at the start of
# every command.
_MENTIONS = [re.compile(each) for each in (r"from ([\w.]+)", r"join ([\w.]+)", r"rules\.\w+", r"staging\.\w+")]
_COMMENT_OR_BLANK_LINE = re.compile(r"\n *(?:--.*|$)", re.MULTILINE)
DEFINITION = re.compile(r"^create (?:or replace )?(view|macro) ([\w.]+)", re.MULTILINE)


@cache
def read(file: str) -> str:
    """Return a file's text."""
    return (ROOT / f"{file}.sql").read_text(encoding="utf-8")


def files_in(place: str) -> list[str]:
    """Return the files below a folder, or the one file of that name."""
    return [file for file in _all_files() if f"{file}/".startswith(f"{place}/")]


def files_of_kind(*kinds: str) -> list[str]:
    """Return each topic's files of some kinds, such as `rules` or `views`."""
    return [file for file in _all_files() if "/" in file and file.split("/")[1] in kinds]


def format_version() -> int:
    """Return the version of the stored format: each file of `sql/format` raises it by one."""
    return len(files_in("format"))


def definitions_digest() -> str:
    """Return a value that changes with any SQL that an empty ledger is made from, comments included."""
    files = [*files_in("format"), "glossary", *files_of_kind("layer", "derived", "rules", "steps", "views")]
    return _digest_with_constants("".join(map(read, files)))


@cache
def meaning_digest(file: str) -> str:
    """Return a value that changes with a file's statements and the rules that they use, but not with comments."""
    return digest(_digest_with_constants(_statements(file)), *map(meaning_digest, needs(file)))


def needs(file: str) -> list[str]:
    """Return the other files that define the views and macros that a file mentions."""
    mentioned = {name for pattern in _MENTIONS for name in pattern.findall(_statements(file))}
    return sorted({_definers().get(name, file) for name in mentioned} - {file})


def created_tables(script: str) -> list[str]:
    """Return the tables that some SQL creates, each with its schema."""
    return _CREATED_TABLE.findall(script)


def tables_about_commits(script: str) -> list[str]:
    """Return the tables that some SQL creates whose first column is `hash`."""
    return re.findall(rf"{_CREATED_TABLE.pattern} \(\s*hash ", script, re.MULTILINE)


def with_table_suffix(script: str, suffix: str) -> str:
    """Return some SQL with a suffix added to the name of each table that it creates."""
    return _CREATED_TABLE.sub(rf"\g<0>{suffix}", script)


def query(name: str) -> str:
    """Return the statement `file.section`, which follows the line `-- name: section` in that file.

    A topic's name is short for its `queries` file: `history.resolve` is in `sql/history/queries.sql`.
    """
    file, section = name.split(".")
    return sections(file if "/" in file else f"{file}/queries")[section]


@cache
def sections(file: str) -> dict[str, str]:
    """Return a file's statements by name."""
    _, *parts = re.split(r"^-- name: (\w+)$", read(file), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def digest(*texts: str) -> str:
    """Return a short value that changes with any of some texts."""
    return sha256("".join(texts).encode()).hexdigest()[:16]


def _digest_with_constants(text: str) -> str:
    return digest(text, *map(python_digest, modules_mentioned(text)))


def _statements(file: str) -> str:
    return _COMMENT_OR_BLANK_LINE.sub("", f"\n{read(file)}")


@cache
def _definers() -> dict[str, str]:
    """Return the file that defines each view and macro."""
    files = files_of_kind("rules", "steps", "views")
    return {name: file for file in files for _, name in DEFINITION.findall(read(file))}


@cache
def _all_files() -> list[str]:
    paths = (f"{folder}/{name}" for folder, _, names in os.walk(ROOT) for name in names if name.endswith(".sql"))
    return sorted(path.removeprefix(f"{ROOT}/").removesuffix(".sql") for path in paths)
