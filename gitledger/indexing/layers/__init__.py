"""The extractors: a module for each layer of the catalog, whose `make_extractor` returns an `Extractor`."""

from collections.abc import Callable, Iterable
from importlib import import_module

from attrs import frozen

from gitledger.catalog import Layer
from gitledger.config import Config
from gitledger.git.blobs import BlobReader
from gitledger.git.records import Commit, Problem
from gitledger.git.sealed import SealedGit
from gitledger.store.facts import FactRows

Extractor = Callable[[Commit, FactRows], None]
"""Adds a commit's rows to a batch. They must follow from the commit, its ancestors and the layer's inputs alone."""


@frozen
class Readers:
    """What an extractor may consult besides the commit. Each shard has its own."""

    git: SealedGit
    blobs: BlobReader
    config: Config


def load_extractor(layer: Layer, readers: Readers) -> Extractor:
    """Return a layer's extractor. Its module is imported only now, so a deep layer may need an extra."""
    extractor: Extractor = import_module(f"{__name__}.{layer.name}").make_extractor(readers)
    return extractor


def add_problems(rows: FactRows, layer: str, commit: Commit, problems: Iterable[Problem]) -> None:
    """Add what a layer could not read of a commit."""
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
