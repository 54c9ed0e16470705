"""Scriv's fragments. Each is a small changelog, whose unused headings stay behind in comments."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from configparser import ConfigParser
from configparser import Error as IniError
from itertools import pairwise
from typing import NamedTuple

from gitledger.topics.files.changelog_entries import BULLET, heading_of, section_of, without_comments
from gitledger.topics.files.changelog_names import SCRIVS_FOLDER
from gitledger.topics.notes.formats.common import ReadSettings, WrittenEntry, as_folder, entry_of, parse, section_under
from gitledger.topics.releases.trees import value_at

SETTINGS_FILES = ("pyproject.toml", "tox.ini", "setup.cfg")
_COMMENT_IN_RST = re.compile(r"(?m)^\.\.(?:[ \t].*)?$(?:\n[ \t]+\S.*)*")
_FENCED_CODE = re.compile(r"(?ms)^```.*?^```")
_UNDERLINE = re.compile(r"([^\w\s])\1{2,}\s*")


class Scriv(NamedTuple):
    """A project's folder of fragments. Its categories need no settings, since they stand in the fragments."""

    folders: tuple[str, ...]

    def read(self, path: str, text: str) -> list[WrittenEntry] | None:
        """Return an entry for each item, or for the first paragraph under a heading that has no items."""
        name = posixpath.basename(path).lower()
        if not name.endswith((".md", ".rst")) or name.startswith(("readme.", ".")):
            return None
        sections = _by_heading(_FENCED_CODE.sub("", _COMMENT_IN_RST.sub("", without_comments(text))).splitlines())
        return [entry_of(item, section_under(heading), path) for heading, lines in sections for item in _items(lines)]


def set_up(read: ReadSettings) -> Iterator[Scriv]:
    """Yield the reader for the folder that the project's settings name, and for scriv's default folder."""
    chosen = (
        parse(name, text, _folder_in_toml if name.endswith(".toml") else _folder_in_ini)
        for name in SETTINGS_FILES
        if "fragment_directory" in (text := read(name))
    )
    yield Scriv((*map(as_folder, filter(None, chosen)), SCRIVS_FOLDER))


def _folder_in_toml(text: str) -> object:
    return value_at(tomllib.loads(text), "tool", "scriv", "fragment_directory")


def _folder_in_ini(text: str) -> object:
    parser = ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except IniError as error:
        raise ValueError(error.message.splitlines()[0]) from error
    folders = (parser.get(section, "fragment_directory", fallback=None) for section in ("scriv", "tool.scriv"))
    return next(filter(None, folders), None)


def _by_heading(lines: list[str]) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line, below in pairwise([*lines, ""]):
        heading = None if line[:1].isspace() else heading_of(line, below)
        if heading and (not line.endswith(":") or section_of(heading)):
            sections.append((heading, []))
        elif not _UNDERLINE.fullmatch(line):
            sections[-1][1].append(line)
    return sections


def _items(lines: list[str]) -> list[str]:
    """Return the outermost items, or if there are none, all the text."""
    if not (first := next((line for line in lines if BULLET.match(line)), None)):
        return [text] if (text := "\n".join(lines)).strip() else []
    indent = first[: len(first) - len(first.lstrip())]
    return re.split(rf"\n(?={indent}[-*+] )", "\n".join(lines[lines.index(first) :]))
