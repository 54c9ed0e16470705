"""Reading a package manifest, such as `Cargo.toml`: the package's name, its dependencies and its requirements."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable
from configparser import ConfigParser
from configparser import Error as IniError
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from xml.etree import ElementTree

from gitledger.topics.releases.derived.packages import MANIFEST_KINDS
from gitledger.topics.releases.trees import list_at, load_yaml, table_at, value_at


class Manifest(NamedTuple):
    """What a manifest declares."""

    name: str = ""
    needs: tuple[str, ...] = ()
    """The names of the packages that it depends on, without the development dependencies."""
    requirements: tuple[tuple[str, str], ...] = ()
    """The runtimes and peer dependencies that its users must have, each with a version range: `("node", ">=20")`."""
    is_private: bool = False
    """Whether it cannot be published, like the root of a workspace."""
    renames: tuple[tuple[str, str], ...] = ()
    """The aliases that a Cargo workspace gives to dependencies, as pairs of the alias and the package's real name."""
    is_readable: bool = True
    """False if it cannot be parsed, is too large or is not in git. Its requirements are then unknown."""


INHERITED = "workspace"
"""Stands for the version range of a requirement that a member inherits from the root of its workspace."""
_REQUIREMENT_NAME = re.compile(r"[\w.-]+")
_AFTER_THE_MAJOR = re.compile(r"\.[\w.*-]+")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")


def _manifest(name: Any, needs: Iterable[Any], requirements: dict[str, Any], *, is_private: bool = False) -> Manifest:
    """Build a Manifest from parsed values of any type, dropping those that are not strings."""
    return Manifest(
        name if isinstance(name, str) else "",
        tuple(each for each in needs if isinstance(each, str)),
        tuple(
            (needed, version_range) for needed, version_range in requirements.items() if isinstance(version_range, str)
        ),
        is_private,
    )


def _cargo(text: str) -> Manifest:
    tree = tomllib.loads(text)
    needs = (
        value_at(details, "package") or name
        for platform in (tree, *table_at(tree, "target").values())
        for kind in ("dependencies", "build-dependencies")
        for name, details in table_at(platform, kind).items()
    )
    rust = value_at(tree, "workspace", "package", "rust-version") or value_at(tree, "package", "rust-version")
    manifest = _manifest(value_at(tree, "package", "name"), needs, {"Rust": INHERITED if type(rust) is dict else rust})
    shared = table_at(tree, "workspace", "dependencies")
    renames = ((name, str(own)) for name in shared if (own := value_at(shared, name, "package")))
    return manifest._replace(renames=tuple(renames))


def _pyproject(text: str) -> Manifest:
    tree = tomllib.loads(text)
    project, poetry = table_at(tree, "project"), table_at(tree, "tool", "poetry")
    needs = [found[0] for each in list_at(project, "dependencies") if (found := _REQUIREMENT_NAME.match(str(each)))]
    python = project.get("requires-python") or value_at(poetry, "dependencies", "python")
    name = project.get("name") or poetry.get("name")
    return _manifest(name, [*needs, *table_at(poetry, "dependencies")], {"Python": python})


def _package_json(text: str) -> Manifest:
    tree = json.loads(text)
    kinds = ("dependencies", "peerDependencies", "optionalDependencies")
    needs = [name for kind in kinds for name in table_at(tree, kind)]
    if value_at(tree, "private") is True:  # It has no users, so its engines bind only its own developers.
        return _manifest(tree.get("name"), needs, {}, is_private=True)
    engines = {
        name: version_range
        for name, version_range in table_at(tree, "engines").items()
        if name not in _PACKAGE_MANAGERS
    }
    # Only the major version of a peer dependency is kept. Bots keep raising the rest, which asks nothing of users.
    peers = {
        name: _AFTER_THE_MAJOR.sub("", str(version_range))
        for name, version_range in table_at(tree, "peerDependencies").items()
    }
    return _manifest(value_at(tree, "name"), needs, engines | peers, is_private=not value_at(tree, "version"))


def _composer(text: str) -> Manifest:
    required = table_at(tree := json.loads(text), "require")
    return _manifest(value_at(tree, "name"), required, {"PHP": required.get("php")})


def _pubspec(text: str) -> Manifest:
    tree = load_yaml(text)
    return _manifest(value_at(tree, "name"), table_at(tree, "dependencies"), table_at(tree, "environment"))


def _chart(text: str) -> Manifest:
    tree = load_yaml(text)
    return _manifest(value_at(tree, "name"), (value_at(each, "name") for each in list_at(tree, "dependencies")), {})


def _setup_cfg(text: str) -> Manifest:
    parser = ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    needs = re.findall(r"(?m)^[\w.-]+", parser.get("options", "install_requires", fallback=""))
    python = parser.get("options", "python_requires", fallback=None)
    return _manifest(parser.get("metadata", "name", fallback=None), needs, {"Python": python})


def _pom(text: str) -> Manifest:
    project = ElementTree.fromstring(text)
    dependencies = project.iterfind("{*}dependencies/{*}dependency")
    needs = (each.findtext("{*}artifactId") for each in dependencies if each.findtext("{*}scope") != "test")
    javas = (project.findtext(f"{{*}}properties/{{*}}maven.compiler.{option}") for option in ("release", "target"))
    java = next(filter(None, javas), "").removeprefix("1.")  # Java 8 is also called 1.8.
    is_private = project.findtext("{*}packaging") == "pom"
    return _manifest(project.findtext("{*}artifactId"), needs, {"Java": java}, is_private=is_private)


def _read_with_patterns(text: str, name: str = "(?!)", need: str = "(?!)", **requirements: str) -> Manifest:
    """Read a manifest that is not parsed, such as `setup.py`. Each argument is a regular expression with one group.

    `name` finds the package's name and `need` its dependencies. Any other argument finds the version range of the
    requirement that it is named after. The default, `(?!)`, matches nothing.
    """

    def first(pattern: str) -> str | None:
        return found[1] if (found := re.search(pattern, text)) else None

    return _manifest(
        first(name),
        re.findall(need, text),
        {each: first(version_range) for each, version_range in requirements.items()},
    )


_NAME_ARGUMENT = r"""\bname *[=:] *["']([\w.-]+)["']"""
_READERS: dict[str, Callable[[str], Manifest]] = {
    "cargo": _cargo,
    "pyproject": _pyproject,
    "npm": _package_json,
    "composer": _composer,
    "pub": _pubspec,
    "helm": _chart,
    "setuptools config": _setup_cfg,
    "maven": _pom,
    "gradle": partial(
        _read_with_patterns, need=r"""(?m)^[ \t]*+(?:api|implementation|runtimeOnly)\W+project\(["']:?([\w:.-]+)"""
    ),
    "go": partial(
        _read_with_patterns,
        name=r'(?m)^module\s+"?([^\s"]+?)(?:/v\d+)?"?(?:\s|$)',
        need=r"(?m)^(?:require)?[ \t]+(\S+?)(?:/v\d+)? v\d",
        Go=r"(?m)^go (\d+\.\d+)",
    ),
    "mix": partial(
        _read_with_patterns, name=r"\bapp: +:(\w+)", need=r"\{:(\w+), in_umbrella", Elixir=r'\belixir: +"([^"]+)'
    ),
    "setuptools script": partial(
        _read_with_patterns, name=_NAME_ARGUMENT, Python=r"""\bpython_requires *= *["']([^"']+)"""
    ),
    "swift": partial(_read_with_patterns, name=_NAME_ARGUMENT, Swift=r"swift-tools-version: *([\d.]+)"),
    "gem": partial(
        _read_with_patterns,
        need=r"""\.add_(?:runtime_)?dependency\W+([\w.-]+)""",
        Ruby=r"""\.required_ruby_version *=[^"'\n]*["']([^"']+)""",
    ),
    "msbuild": partial(_read_with_patterns, need=r"""<ProjectReference\s+Include=["'][^"']*?([^"'/\\]+)\.\w+["']"""),
    "name only": _read_with_patterns,
}
_FILE_NAMES = [kind for kind in MANIFEST_KINDS if not kind.startswith(".")]
_EXTENSIONS = [kind for kind in MANIFEST_KINDS if kind.startswith(".")]
MANIFEST_PATTERN = f"((^|/)({'|'.join(map(re.escape, _FILE_NAMES))})|{'|'.join(map(re.escape, _EXTENSIONS))})$"
MAX_MANIFEST_BYTES = 1 << 20
# A manifest below such a folder belongs to an example, a fixture or a vendored library, and not to the project.
_FOLDER_WITHOUT_PACKAGES = re.compile(
    r"(?i)(?:^|/)(?:docs?|documentation|examples?|samples?|_*tests?_*|_*fixtures?_*|testdata|vendor|node_modules)/"
)


def kind_of_manifest(path: str) -> str | None:
    """Return a manifest's key in `MANIFEST_KINDS`, such as `Cargo.toml` or `.gemspec`. None for any other file."""
    file, ending = posixpath.basename(path), posixpath.splitext(path)[1]
    return file if file in _FILE_NAMES else ending if ending in _EXTENSIONS else None


def is_outside_packages(folder: str) -> bool:
    """Tell whether a folder is inside docs, examples, tests or vendored code, where no real packages are."""
    return bool(_FOLDER_WITHOUT_PACKAGES.search(folder))


def read_manifest(path: str, content: bytes | None) -> Manifest:
    """Return what a manifest declares. The content is None if git cannot give it.

    >>> text = b'{"name": "cart", "dependencies": {"tax": "^2"}, "engines": {"node": ">=20"}}'
    >>> read_manifest("package.json", text)[:3]
    ('cart', ('tax',), (('node', '>=20'),))
    """
    file = posixpath.basename(path)
    name, kind = ("", file) if file in _FILE_NAMES else posixpath.splitext(file)  # As in `cart.gemspec`.
    manifest = Manifest(is_readable=False)
    if content is not None:
        with suppress(ValueError, RecursionError, IniError, ElementTree.ParseError):
            manifest = _READERS[MANIFEST_KINDS[kind].reader](content.decode("utf-8-sig", errors="replace"))
    return manifest._replace(name=name) if name else manifest


def normalised_name(name: str) -> str:
    """Normalise a package's name, so that its spellings compare equal: `@Acme/Shop_Cart` gives `acme/shop-cart`."""
    return re.sub(r"[-_.]+", "-", name.lower()).lstrip("@")


def short_name(name: str) -> str:
    """Normalise the last part of a package's name or of a path: `@Acme/Shop_Cart` gives `shop-cart`."""
    return normalised_name(name.rpartition("/")[2])
