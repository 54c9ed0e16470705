"""The settings. They may come from an untrusted repository, so none names a program or a path to write."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from attrs import Factory, field, frozen

Section = TypeVar("Section")

Role = Literal[
    "source", "test", "example", "doc", "config", "ci", "dependency", "generated", "vendored", "other"
]


@frozen
class EntitiesConfig:
    """Globs of files that always, or never, are entities."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


@frozen
class FeaturesConfig:
    """Feature names to fold into others."""

    aliases: Mapping[str, str] = Factory(dict)


@frozen
class FixesConfig:
    """Extra words that mark a fix."""

    keywords: tuple[str, ...] = ()


def _section(kind: type[Section], value: Section | dict[str, Any]) -> Section:
    return kind(**value) if isinstance(value, dict) else value


@frozen
class Config:
    """The settings, in the shape of `gitledger.toml`. A section may be given as a dict."""

    refs: tuple[str, ...] = ("refs/heads", "refs/remotes", "refs/tags")
    max_git_commits: int = 200
    roles: Mapping[Role, tuple[str, ...]] = Factory(dict)
    entities: EntitiesConfig = field(
        factory=EntitiesConfig, converter=lambda value: _section(EntitiesConfig, value)
    )
    features: FeaturesConfig = field(
        factory=FeaturesConfig, converter=lambda value: _section(FeaturesConfig, value)
    )
    fixes: FixesConfig = field(factory=FixesConfig, converter=lambda value: _section(FixesConfig, value))
