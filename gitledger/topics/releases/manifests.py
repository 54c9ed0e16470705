"""Reading a manifest, such as `Cargo.toml`: the package that it declares, and what that needs."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable
from configparser import ConfigParser
from configparser import Error as IniError
from functools import partial
from typing import Any, NamedTuple
from xml.etree import ElementTree

from gitledger.topics.releases.trees import list_at, load_yaml, table_at, value_at


class Manifest(NamedTuple):
    """What a manifest says. One that is broken says nothing."""

    name: str = ""
    needs: tuple[str, ...] = ()
    """The packages that it depends on, but for those that only its developers need."""
    requirements: tuple[tuple[str, str], ...] = ()
    """What its users must bring, such as `node`, each with the range of versions that will do."""
    is_private: bool = False
    """Whether it cannot be published, like the root of a workspace."""
    renames: tuple[tuple[str, str], ...] = ()
    """The names under which a workspace lets its members depend on packages, each with the package's own."""


INHERITED = "workspace"
"""The range of a requirement that a member takes from the root of its workspace."""
_REQUIREMENT_NAME = re.compile(r"[\w.-]+")
_AFTER_THE_MAJOR = re.compile(r"\.[\w.*-]+")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")


def _manifest(name: Any, needs: Iterable[Any], requirements: dict[str, Any], *, is_private: bool = False) -> Manifest:
    """Keep those of some parsed values that are text."""
    return Manifest(
        name if isinstance(name, str) else "",
        tuple(each for each in needs if isinstance(each, str)),
        tuple((needed, span) for needed, span in requirements.items() if isinstance(span, str)),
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
    if value_at(tree, "private") is True:  # Its engines are those of its own developers.
        return _manifest(tree.get("name"), needs, {}, is_private=True)
    engines = {name: span for name, span in table_at(tree, "engines").items() if name not in _PACKAGE_MANAGERS}
    # Bots keep raising the rest of a peer's version, and only its major number asks anything of users.
    peers = {name: _AFTER_THE_MAJOR.sub("", str(span)) for name, span in table_at(tree, "peerDependencies").items()}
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


def _in_code(text: str, name: str = "(?!)", need: str = "(?!)", **requirements: str) -> Manifest:
    """Read a manifest that is a program. Each argument is a pattern with one group."""

    def first(pattern: str) -> str | None:
        return found[1] if (found := re.search(pattern, text)) else None

    return _manifest(first(name), re.findall(need, text), {each: first(span) for each, span in requirements.items()})


_NAME_ARGUMENT = r"""\bname *[=:] *["']([\w.-]+)["']"""
_GRADLE = partial(_in_code, need=r"""(?m)^[ \t]*+(?:api|implementation|runtimeOnly)\W+project\(["']:?([\w:.-]+)""")
_PROJECT_OF_DOTNET = partial(_in_code, need=r"""<ProjectReference\s+Include=["'][^"']*?([^"'/\\]+)\.\w+["']""")
_READERS: dict[str, Callable[[str], Manifest]] = {
    "Cargo.toml": _cargo,
    "pyproject.toml": _pyproject,
    **dict.fromkeys(("package.json", "deno.json", "jsr.json"), _package_json),
    "composer.json": _composer,
    "pubspec.yaml": _pubspec,
    "Chart.yaml": _chart,
    "setup.cfg": _setup_cfg,
    "pom.xml": _pom,
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), _GRADLE),
    "go.mod": partial(
        _in_code,
        name=r'(?m)^module\s+"?([^\s"]+?)(?:/v\d+)?"?(?:\s|$)',
        need=r"(?m)^(?:require)?[ \t]+(\S+?)(?:/v\d+)? v\d",
        Go=r"(?m)^go (\d+\.\d+)",
    ),
    "mix.exs": partial(_in_code, name=r"\bapp: +:(\w+)", need=r"\{:(\w+), in_umbrella", Elixir=r'\belixir: +"([^"]+)'),
    "setup.py": partial(_in_code, name=_NAME_ARGUMENT, Python=r"""\bpython_requires *= *["']([^"']+)"""),
    "Package.swift": partial(_in_code, name=_NAME_ARGUMENT, Swift=r"swift-tools-version: *([\d.]+)"),
}
_NAMED_FOR_THEIR_PACKAGE: dict[str, Callable[[str], Manifest]] = {
    ".gemspec": partial(
        _in_code,
        need=r"""\.add_(?:runtime_)?dependency\W+([\w.-]+)""",
        Ruby=r"""\.required_ruby_version *=[^"'\n]*["']([^"']+)""",
    ),
    **dict.fromkeys((".csproj", ".fsproj"), _PROJECT_OF_DOTNET),
    **dict.fromkeys((".podspec", ".cabal", ".opam"), _in_code),
}
MANIFEST_PATTERN = (
    f"((^|/)({'|'.join(map(re.escape, _READERS))})|{'|'.join(map(re.escape, _NAMED_FOR_THEIR_PACKAGE))})$"
)
MOST_BYTES_OF_A_MANIFEST = 1 << 20
# What lies below such a folder only looks like one of the project's packages.
_ASIDE = re.compile(
    r"(?i)(?:^|/)(?:docs?|documentation|examples?|samples?|_*tests?_*|_*fixtures?_*|testdata|vendor|node_modules)/"
)


def kind_of_manifest(path: str) -> str | None:
    """Return the name that all such manifests have, or else their ending. None for any other file."""
    file, ending = posixpath.basename(path), posixpath.splitext(path)[1]
    return file if file in _READERS else ending if ending in _NAMED_FOR_THEIR_PACKAGE else None


def is_aside(folder: str) -> bool:
    """Tell whether a folder lies among docs, examples, tests or other people's code."""
    return bool(_ASIDE.search(folder))


def read_manifest(path: str, content: bytes) -> Manifest:
    """Return what a manifest says.

    >>> text = b'{"name": "cart", "dependencies": {"tax": "^2"}, "engines": {"node": ">=20"}}'
    >>> read_manifest("package.json", text)[:3]
    ('cart', ('tax',), (('node', '>=20'),))
    """
    file, text = posixpath.basename(path), content.decode("utf-8-sig", errors="replace")
    if file not in _READERS:
        name, ending = posixpath.splitext(file)
        return _NAMED_FOR_THEIR_PACKAGE[ending](text)._replace(name=name)
    try:
        return _READERS[file](text)
    except (ValueError, RecursionError, IniError, ElementTree.ParseError):
        return Manifest()


def plain_name(name: str) -> str:
    """Return what all spellings of a package's name share."""
    return re.sub(r"[-_.]+", "-", name.lower()).lstrip("@")


def short_name(name: str) -> str:
    """Return the same without a scope, a vendor or the folders around it."""
    return plain_name(name.rpartition("/")[2])
