"""Reading the layers' facts. A layer's topic has a `layer.py`, whose `make_extractor` returns an `Extractor`."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from types import ModuleType

from attrs import frozen

from gitledger.catalog import Layer
from gitledger.config import Config
from gitledger.errors import MissingExtraError, install_command
from gitledger.git.blobs import BlobReader
from gitledger.git.records import Commit, Problem
from gitledger.git.sealed import SealedGit
from gitledger.rows import FactRows

Extractor = Callable[[Commit, FactRows], None]
"""Adds a commit's rows to a batch. They must follow from the commit, its ancestors and the layer's inputs alone."""
BatchExtractor = Callable[[Sequence[Commit], FactRows], None]
"""Like `Extractor`, but for all the commits of a batch at once. A layer with `takes_batches` has this kind."""


@frozen
class Readers:
    """What an extractor may consult besides the commit. Each shard has its own."""

    git: SealedGit
    blobs: BlobReader
    config: Config


def import_layer(layer: Layer) -> ModuleType:
    """Import a layer's module. That is done only on demand, because a deep layer may need an extra."""
    try:
        return import_module(f"gitledger.topics.{layer.topic}.layer")
    except ImportError as error:
        if not layer.extra:
            raise
        cause = f"the layer {layer.name} needs an extra that is not installed: {error}"
        hint = f"Run `{install_command(layer.extra)}`, or do without the layer:"
        raise MissingExtraError(cause, f"{hint} `gitledger index --without {layer.name}`.") from error


def load_extractors(layers: Iterable[Layer], readers: Readers) -> tuple[list[Extractor], list[BatchExtractor]]:
    """Return the layers' extractors of both kinds."""
    made = {layer: import_layer(layer).make_extractor(readers) for layer in layers}
    return (
        [extractor for layer, extractor in made.items() if not layer.takes_batches],
        [extractor for layer, extractor in made.items() if layer.takes_batches],
    )


def add_problems(rows: FactRows, layer: str, commit: Commit, problems: Iterable[Problem]) -> None:
    """Add a row to `problems` for each part of a commit that a layer could not read."""
    for problem in problems:
        rows.add(
            "problems",
            layer=layer,
            hash=commit.header.hash,
            path=problem.path,
            kind=problem.kind,
            detail=problem.detail,
            missing_objects=list(problem.missing_objects),
        )
