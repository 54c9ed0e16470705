"""Manifests, such as `Cargo.toml`: the package that each declares, and the one that a tag's prefix stands for."""

import json
import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection
from configparser import ConfigParser
from configparser import Error as IniError
from functools import partial
from typing import Any
from xml.etree import ElementTree

import yaml


def _at(tree: Any, *keys: str) -> Any:
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def _in_toml(text: str) -> Any:
    tree = tomllib.loads(text)
    return _at(tree, "package", "name") or _at(tree, "project", "name") or _at(tree, "tool", "poetry", "name")


def _in_json(text: str) -> Any:
    return _at(json.loads(text), "name")


def _in_yaml(text: str) -> Any:
    return _at(yaml.load(text, yaml.BaseLoader), "name")


def _in_ini(text: str) -> Any:
    parser = ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return parser.get("metadata", "name", fallback=None)


def _in_code(pattern: str, text: str) -> str | None:
    return found[1] if (found := re.search(pattern, text)) else None


_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("Cargo.toml", "pyproject.toml"), _in_toml),
    **dict.fromkeys(("package.json", "composer.json", "deno.json", "jsr.json"), _in_json),
    **dict.fromkeys(("pubspec.yaml", "Chart.yaml"), _in_yaml),
    # These name nothing, and still show that their folder is a package.
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), lambda _: None),
    "setup.cfg": _in_ini,
    "pom.xml": lambda text: ElementTree.fromstring(text).findtext("{*}artifactId"),
    "go.mod": partial(_in_code, r'(?m)^module\s+"?([^\s"]+?)(?:/v\d+)?"?(?:\s|$)'),
    "mix.exs": partial(_in_code, r"\bapp: +:(\w+)"),
    **dict.fromkeys(("setup.py", "Package.swift"), partial(_in_code, r"""\bname *[=:] *["']([\w.-]+)["']""")),
}
_NAMED_FOR_THEIR_PACKAGE = (".gemspec", ".podspec", ".cabal", ".csproj", ".fsproj", ".opam")
MANIFEST_ENDINGS = (*_READERS, *_NAMED_FOR_THEIR_PACKAGE)
MANIFEST_PATTERN = f"({'|'.join(map(re.escape, MANIFEST_ENDINGS))})$"
# What lies below such a folder only looks like one of the project's packages.
_ASIDE = re.compile(
    r"(?i)(?:^|/)(?:docs?|documentation|examples?|samples?|_*tests?_*|_*fixtures?_*|testdata|vendor|node_modules)/"
)


def is_manifest(path: str) -> bool:
    return posixpath.basename(path) in _READERS or path.endswith(_NAMED_FOR_THEIR_PACKAGE)


def is_aside(folder: str) -> bool:
    """Tell whether a folder lies among docs, examples, tests or other people's code."""
    return bool(_ASIDE.search(folder))


def declared_name(path: str, content: bytes) -> str | None:
    """Return the name of a manifest's package. One that is broken declares none."""
    file = posixpath.basename(path)
    if file not in _READERS:
        return file.rpartition(".")[0]
    try:
        name = _READERS[file](content.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError, IniError, ElementTree.ParseError, yaml.YAMLError):
        return None
    return name if isinstance(name, str) else None


def plain_name(name: str) -> str:
    """Return what all spellings of a package's name share."""
    return re.sub(r"[-_.]+", "-", name.lower()).lstrip("@")


def short_name(name: str) -> str:
    """Return the same without a scope, a vendor or the folders around it."""
    return plain_name(name.rpartition("/")[2])


class Manifests:
    """The manifests of one commit after another. Each version of one is read only if a search needs it."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._blobs: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._unread: set[str] = set()
        self._by_folder = defaultdict[str, set[str]](set)
        self._by_name = defaultdict[str, set[str]](set)

    def put(self, path: str, blob: str | None) -> None:
        """Note that a file has changed. Without a blob, it is gone."""
        if not is_manifest(path):
            return
        self._by_name[short_name(self._names.pop(path, ""))].discard(path)
        neighbours = self._by_folder[short_name(posixpath.dirname(path))]
        if blob:
            self._blobs[path] = blob
            self._unread.update(() if is_aside(posixpath.dirname(path)) else [path])
            neighbours.add(path)
        else:
            self._unread.discard(path)
            neighbours.discard(path)

    def name_in(self, path: str) -> str:
        """Return the package that a manifest declares, or an empty string. One that lies aside is never read."""
        if path in self._unread:
            self._unread.remove(path)
            self._names[path] = declared_name(path, self._read(self._blobs[path]) or b"") or ""
            self._by_name[short_name(self._names[path])].add(path)
        return self._names.get(path, "")

    def at_root(self) -> str | None:
        """Return a manifest that declares a package at the root."""
        return min(filter(self.name_in, self._by_folder[""]), default=None)

    def find(self, prefix: str) -> str | None:
        """Return the manifest of the package that tags with this prefix release."""
        plain, short = plain_name(prefix), short_name(prefix)
        namesakes = self._by_folder[short]
        if "/" in prefix and (there := [path for path in namesakes if posixpath.dirname(path) == prefix]):
            return min(there)  # Go's tags spell out the folder.
        namesakes = {path for path in namesakes if not is_aside(posixpath.dirname(path))}
        if found := _nearest([path for path in namesakes if plain_name(self.name_in(path)) == plain]):
            return found
        for path in list(self._unread):
            self.name_in(path)
        declaring = self._by_name[short]
        exactly = [path for path in declaring if plain_name(self._names[path]) == plain]
        return _nearest(exactly) or _nearest(declaring & namesakes) or _nearest(declaring) or _nearest(namesakes)


def _nearest(paths: Collection[str]) -> str | None:
    return min(paths, key=lambda path: (path.count("/"), path), default=None)
