"""The settings, and reading their file. The file may be untrusted, so no setting names a program or a file to open."""

import io
import posixpath
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NewType, get_args

from attrs import Factory, field, frozen

from gitledger.errors import SettingsError

Role = Literal["source", "test", "example", "doc", "config", "ci", "dependency", "generated", "vendored", "other"]
State = Literal["open", "active", "blocked", "done", "dropped"]
NameOrRoot = NewType("NameOrRoot", str)
"""A folder or a series. Unlike other text it may be empty, which stands for the root."""


@frozen
class EntitiesConfig:
    """Globs of files that always, or never, hold entities, and the states that a team's own statuses stand for."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    states: Mapping[str, State] = field(factory=dict, hash=False)


@frozen
class FeaturesConfig:
    """Aliases that merge one feature into another."""

    aliases: Mapping[str, str] = Factory(dict)


@frozen
class FixesConfig:
    """Extra words that mark a fix, and what a maintainer knows better than the rules. Commits go by their hashes."""

    keywords: tuple[str, ...] = ()
    confirmed: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    causes: Mapping[str, str] = field(factory=dict, hash=False)
    """Fixes, each with the commit that caused its bug."""
    copies: Mapping[str, str] = field(factory=dict, hash=False)
    """Backports that the rules cannot link to their originals, each with its original."""

    @property
    def corrections(self) -> dict[str, bool]:
        """Each confirmed or rejected hash, in lower case, with whether it is a fix."""
        return {commit.lower(): commit in self.confirmed for commit in (*self.confirmed, *self.rejected)}

    @property
    def links(self) -> list[tuple[str, str, str]]:
        """Each entry of `causes` and `copies`: the setting's name, and the two hashes in lower case."""
        tables = {"fixes.causes": self.causes, "fixes.copies": self.copies}
        return [(key, one.lower(), other.lower()) for key, table in tables.items() for one, other in table.items()]


@frozen
class BackportsConfig:
    """Branches, each with the hashes of the fixes that it is not to get."""

    skipped: Mapping[str, tuple[str, ...]] = field(factory=dict, hash=False)


@frozen
class SeriesConfig:
    """Aliases that merge one series of releases into another."""

    aliases: Mapping[NameOrRoot, NameOrRoot] = Factory(dict)

    @property
    def by_prefix(self) -> dict[str, str]:
        """The aliases, with each key in lower case."""
        return {prefix.lower(): series for prefix, series in self.aliases.items()}


@frozen
class Config:
    """The settings, in the shape of `gitledger.toml`."""

    refs: tuple[str, ...] = ("refs/heads", "refs/remotes", "refs/tags")
    max_git_commits: int = 200
    roles: Mapping[Role, tuple[str, ...]] = Factory(dict)
    entities: EntitiesConfig = Factory(EntitiesConfig)
    features: FeaturesConfig = Factory(FeaturesConfig)
    fixes: FixesConfig = Factory(FixesConfig)
    releases: tuple[str, ...] = ()
    packages: Mapping[NameOrRoot, NameOrRoot] = Factory(dict)
    series: SeriesConfig = Factory(SeriesConfig)
    backports: BackportsConfig = Factory(BackportsConfig)

    @property
    def named_commits(self) -> list[tuple[str, str]]:
        """Each commit hash in the settings, as a pair of the setting's name and the hash in lower case."""
        lists = [("fixes.confirmed", self.fixes.confirmed), ("fixes.rejected", self.fixes.rejected)]
        lists += [(key, (one, other)) for key, one, other in self.fixes.links]
        lists += [("backports.skipped", commits) for commits in self.backports.skipped.values()]
        return sorted({(key, commit.lower()) for key, commits in lists for commit in commits})

    @property
    def package_folders(self) -> dict[str, str]:
        """The folder of each series in `packages`, as a normalised path from the root. The keys are in lower case."""
        folders = {series: posixpath.normpath(folder.replace("\\", "/")) for series, folder in self.packages.items()}
        return {series.lower(): "" if folder == "." else folder.strip("/") for series, folder in folders.items()}


# Matching a glob backtracks at each wildcard, so an untrusted file could make it very slow.
MAX_WILDCARDS = 5


def compile_globs(globs: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether a path matches, as lines of a `.gitignore` would. Raises ValueError for a bad glob."""
    if not globs:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # Slow to import, and most repositories have no globs.

    for glob in globs:
        if len(re.findall(r"\*+", glob)) > MAX_WILDCARDS:
            raise ValueError(f"{glob!r} has more than {MAX_WILDCARDS} wildcards")
    try:
        return GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", glob) for glob in globs).match_file
    except re.error as error:
        raise ValueError(f"not a valid glob: {error}") from error


MAX_BYTES = 1 << 20
SETTINGS_FILES = ("gitledger.toml", "pyproject.toml")
_HINT = "Correct the file. docs/commands.md lists the keys; none is required."


def load_config(
    work_tree: Path | None,
    explicit: Path | None = None,
    of_a_commit: Mapping[str, bytes | None] = {},
    whose: str = "the trunk's",
) -> Config:
    """Read the given file, else the work tree's `gitledger.toml`, else its `pyproject.toml`.

    `of_a_commit` overrides the work tree: it maps a file's name to its content in some commit, or to None if that
    commit lacks the file. `whose` names that commit in error messages.
    """
    if explicit:
        return _parse(_read_file(explicit), explicit.name, str(explicit))
    for name in SETTINGS_FILES:
        if (content := of_a_commit.get(name)) is not None:
            return _parse(content, name, f"{whose} {name}")
        if name not in of_a_commit and work_tree and (work_tree / name).is_file():
            return load_config(None, work_tree / name)
    return Config()


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}", "Check the path and its mode.") from error


def _parse(content: bytes, file_name: str, origin: str) -> Config:
    try:
        table = _read_table(content, file_name)
        return _structure(table) if table != {} else Config()
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{origin}: {error}", _HINT) from error


def _read_table(content: bytes, file_name: str) -> Any:
    if len(content) > MAX_BYTES:
        raise ValueError("larger than the limit of 1 MiB")
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    if file_name != "pyproject.toml":
        return tomllib.loads(text)
    # A pyproject.toml that does not mention gitledger is not parsed, so a syntax error in it does not stop us.
    tools = tomllib.loads(text).get("tool") if "gitledger" in text else None
    return tools.get("gitledger", {}) if isinstance(tools, dict) else {}


def _structure(table: Any) -> Config:
    import cattrs  # Slow to import, and most repositories have no settings.

    converter = cattrs.Converter(forbid_extra_keys=True)
    converter.register_structure_hook(str, _text)
    converter.register_structure_hook(NameOrRoot, _name_or_root)
    converter.register_structure_hook(int, _count)
    converter.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _texts)
    converter.register_structure_hook_func(lambda kind: kind == Role, _role)
    converter.register_structure_hook_func(lambda kind: kind == State, _state)
    try:
        config = converter.structure(table, Config)
    except Exception as error:  # cattrs lets through whatever a value of the wrong shape causes.
        faults = cattrs.transform_error(error, path="", format_exception=_describe)
        raise ValueError("; ".join(map(_key_first, faults))) from error
    _check_globs(config)
    _check_aliases("features.aliases", config.features.aliases)
    _check_aliases("series.aliases", config.series.by_prefix)
    _check_packages(config)
    _check_corrections(config)
    return config


def _text(value: Any, _: Any = None) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"expected some text, not {value!r}")
    return value.strip()


def _name_or_root(value: Any, _: Any) -> str:
    return "" if value == "" else _text(value)


def _count(value: Any, _: Any) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"expected a whole number from 0 up, not {value!r}")
    return value


def _texts(value: Any, _: Any) -> tuple[str, ...]:
    if isinstance(value, dict):
        raise ValueError("expected a list, not a table. A name that has a dot needs quotes")
    if not isinstance(value, list):
        raise ValueError(f"expected a list, not {value!r}")
    return tuple(map(_text, value))


def _role(value: Any, _: Any) -> Any:
    if value not in get_args(Role):
        raise ValueError(f"unknown role; the roles are {', '.join(get_args(Role))}")
    return value


def _state(value: Any, _: Any) -> str:
    if (state := _text(value).lower()) not in get_args(State):
        raise ValueError(f"unknown state {value!r}; the states are {', '.join(get_args(State))}")
    return state


def _describe(error: BaseException, _: type | None) -> str:
    if unknown := getattr(error, "extra_fields", None):
        return f"unknown key {', '.join(sorted(unknown))}"
    return str(error) if isinstance(error, ValueError) else "expected a table"


def _key_first(fault: str) -> str:
    """Reword a message of cattrs: `unknown key x @ .fixes` becomes `fixes: unknown key x`."""
    what, _, where = fault.rpartition(" @ ")
    key = where.replace("['", ".").replace("']", "").lstrip(".")
    return f"{key}: {what}" if key else what


def _check_globs(config: Config) -> None:
    globs = {f"roles.{role}": patterns for role, patterns in config.roles.items()}
    globs |= {"entities.include": config.entities.include, "entities.exclude": config.entities.exclude}
    for key, patterns in globs.items():
        try:
            compile_globs(patterns)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from error


def _check_aliases(key: str, aliases: Mapping[str, str]) -> None:
    folds = {name.lower(): target.lower() for name, target in aliases.items()}
    for name, target in folds.items():
        if (further := folds.get(target, target)) != target:
            raise ValueError(f"{key}.{name}: {target!r} is itself an alias of {further!r}; give the last name")


def _check_packages(config: Config) -> None:
    for series, folder in config.package_folders.items():
        if folder.partition("/")[0] == "..":
            raise ValueError(f"packages.{series}: expected a folder of the repository, not {folder!r}")


def _check_corrections(config: Config) -> None:
    for key, commit in config.named_commits:
        if not re.fullmatch(r"[0-9a-f]{4,64}", commit):
            raise ValueError(f"{key}: expected a commit's hash of at least 4 digits, not {commit!r}")
    judged = ("fixes.confirmed", "fixes.rejected")
    listed = sorted((commit, key) for key, commit in config.named_commits if key in judged)
    for (commit, key), (following, other_key) in pairwise(listed):
        if key != other_key and following.startswith(commit):
            raise ValueError(f"fixes: {commit} is both confirmed and rejected")
    for key, one, other in config.fixes.links:
        if one.startswith(other) or other.startswith(one):
            raise ValueError(f"{key}.{one}: expected another commit than itself")
