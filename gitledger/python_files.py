"""Digests of the topics' Python code, so that a changed rule is noticed without anybody raising a version.

Every command needs these digests, so the files are read as text, which is faster than importing them.
"""

import os
import re
from functools import cache
from hashlib import sha256

_PACKAGES_FOLDER = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120 (Path objects take three times as long.)
_IMPORT = re.compile(rb"from (gitledger\.topics[\w.]*) import (\([^)]*|.*)")


@cache
def python_digest(module: str) -> str:
    """Return a value that changes with a module of a topic, and with all that it imports from any topic."""
    reached, waiting = {module}, [module]
    while waiting:
        new = set(_read(waiting.pop())[1]) - reached
        reached |= new
        waiting += new
    return sha256(b"".join(_read(each)[0] for each in sorted(reached))).hexdigest()


def read_source(module: str) -> bytes:
    """Return the text of one of our modules."""
    with open(f"{_path_of(module)}.py", "rb") as file:  # noqa: PTH123
        return file.read()


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """Return the digest of a module's text, and the modules that it imports from the topics."""
    text, imported = read_source(module), []
    for source, names in ((source.decode(), names.decode()) for source, names in _IMPORT.findall(text)):
        imported += [f"{source}.{name}" for name in _imported_names(names)] if _is_package(source) else [source]
    return sha256(text).digest(), imported


def _imported_names(names: str) -> list[str]:
    return re.findall(r"(?:^|[,(])\s*(\w+)", names.partition("#")[0])


@cache
def _is_package(name: str) -> bool:
    return os.path.isdir(_path_of(name))  # noqa: PTH112


def _path_of(module: str) -> str:
    return f"{_PACKAGES_FOLDER}/{module.replace('.', '/')}"
