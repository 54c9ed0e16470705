"""Comparing a repository with its ledger, to find what an update has to do. Nothing here writes."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from attrs import frozen

from gitledger import catalog, sqlfiles
from gitledger.catalog import Derivation, Layer
from gitledger.config import SETTINGS_FILES, Config, load_config
from gitledger.errors import IncompatibleLedgerError, QueryError
from gitledger.git.records import RepositoryState
from gitledger.git.repository import Repository
from gitledger.store.database import Database
from gitledger.store.position import BuiltLayer, Inputs, Position

_INPUTS_FROM_SETTINGS = {*catalog.SETTINGS.inputs, "package_settings", "entity_globs"}


@frozen
class Request:
    """What an update is asked to do besides following the repository."""

    rebuild: bool = False
    add_layers: tuple[str, ...] = ()
    drop_layers: tuple[str, ...] = ()
    trunk: str | None = None
    """The ref to follow from now on. "HEAD" means the checked-out commit, and None keeps the current choice."""
    seed: Path | None = None
    """Another ledger to start from, if there is none yet."""

    @classmethod
    def of(
        cls,
        rebuild: bool = False,
        add_layers: Iterable[str] = (),
        drop_layers: Iterable[str] = (),
        trunk: str | None = None,
        seed: Path | None = None,
    ) -> Self:
        """Validate a user's options, and return them as a request."""
        request = cls(rebuild, catalog.require_deep(add_layers), catalog.require_deep(drop_layers), trunk, seed)
        if both := set(request.add_layers).intersection(request.drop_layers):
            raise QueryError(f"the layer {min(both)} cannot be both built and dropped", "Choose one.")
        if trunk is not None and not (trunk.isprintable() and trunk.strip()):
            raise QueryError(f"{trunk!r} is no name of a ref", "Name a branch as the trunk, such as origin/main.")
        return request

    def trunk_after(self, recorded: Position) -> str | None:
        """Return the ref that is to stand for HEAD, or None for the checkout."""
        return None if self.trunk == "HEAD" else self.trunk or recorded.trunk

    def purpose(self, repository: Repository) -> str:
        """Return a text that describes the update. Only an update with the same text may resume its draft."""
        return f"{self} in {repository.location}"


@frozen
class Agenda:
    """What an update has to do: the position that the ledger has, and the one that the repository calls for."""

    recorded: Position
    wanted: Position
    state: RepositoryState
    request: Request
    arrived_objects: Collection[str]
    """Objects that the repository lacked, and now has."""

    @property
    def is_empty(self) -> bool:
        return self.recorded == self.wanted and not self.request.rebuild and not self.arrived_objects

    @property
    def is_first(self) -> bool:
        """Whether the ledger has had no update."""
        return not self.recorded.update_id

    @property
    def is_seeded(self) -> bool:
        """Whether this is the first update of a ledger that was copied from another, and still has the other's refs."""
        return self.is_first and bool(self.recorded.refs)

    @property
    def remakes_history(self) -> bool:
        """Whether the derivation `history` exists already, and must be rebuilt instead of updated incrementally."""
        return not self.is_first and catalog.HISTORY in self.stale_derivations

    @property
    def changes_rules_for_entities(self) -> bool:
        """Whether the rules or settings have changed, so that entities may change although no file does."""

        def rules(position: Position) -> object:
            layer = position.layers.get("entities")
            # A resumed draft already records the new version and globs. Only `is_whole` shows that they have not been
            # applied to every commit.
            parsing = layer and (layer.version, layer.inputs.get("entity_globs"), layer.is_whole)
            return parsing, position.has_current_definitions, position.derivations.get(catalog.SETTINGS.name)

        return rules(self.recorded) != rules(self.wanted)

    @property
    def layers(self) -> list[Layer]:
        """The layers that the ledger is to have."""
        return [layer for layer in catalog.LAYERS if layer.name in self.wanted.layers]

    @property
    def stale_layers(self) -> set[str]:
        """The layers that may have to read old commits too, and not only the new ones."""
        if self.request.rebuild or self.arrived_objects:
            return set(self.wanted.layers)
        return {name for name, layer in self.wanted.layers.items() if layer != self.recorded.layers.get(name)}

    @property
    def stale_derivations(self) -> list[Derivation]:
        """The derivations whose tables must be made anew, because something that they depend on has changed."""
        recorded, wanted = self.recorded.derivations, self.wanted.derivations
        differing = {
            name for name in {*recorded, *wanted} if self.request.rebuild or recorded.get(name) != wanted.get(name)
        }
        changed = catalog.dependents(self.stale_layers | differing)
        changed &= {*recorded, *wanted}  # This drops the derivations of layers that are not built.
        return [each for each in catalog.DERIVATIONS if each.name in changed]

    @property
    def changed_view_inputs(self) -> set[str]:
        """Those of `catalog.view_inputs` that differ from what the stored views were made from."""
        recorded = {} if self.request.rebuild else self.recorded.derivations.get(catalog.VIEWS, {})
        return {name for name, value in self.wanted.derivations[catalog.VIEWS].items() if recorded.get(name) != value}


def make_agenda(repository: Repository, config: Config, recorded: Position, request: Request) -> Agenda:
    """Read the repository's state, and compare it with a ledger's position."""
    require_known_layers(recorded)
    stamp = repository.objects_stamp()
    state = repository.read_state(config.refs, request.trunk_after(recorded))
    outside = outside_inputs(state, config)
    deep = {*recorded.layers, *request.add_layers}.difference(request.drop_layers)
    layers = {
        layer.name: BuiltLayer(layer.version, {name: outside[name] for name in layer.inputs})
        for layer in catalog.LAYERS
        if not layer.is_deep or layer.name in deep
    }
    derivations = {each.name: _inputs_of(each, outside) for each in catalog.derivations_over(layers)}
    derivations[catalog.VIEWS] = catalog.view_inputs(layers)
    wanted = Position(state.refs, layers, derivations, state.trunk, tuple(config.refs), repository.location, stamp)
    may_have_arrived = recorded.missing_objects if stamp != recorded.objects_stamp else ()
    return Agenda(recorded, wanted, state, request, repository.present(may_have_arrived))


def read_settings(repository: Repository, explicit: Path | None, trunk: str | None) -> Config:
    """Return the settings in a file that was named, or else the repository's own."""
    of_trunk = {} if explicit else repository.files_of_trunk(trunk, SETTINGS_FILES)
    return load_config(repository.work_tree, explicit, of_trunk)


def outside_inputs(state: RepositoryState, config: Config) -> dict[str, str]:
    """Return the inputs of a ledger other than commits and refs, such as the settings. Most values are digests."""
    return {
        "replacements": _digest(state.replacements),
        "shallow": _digest(sorted(state.shallow)),
        "release_globs": _digest(config.releases),
        "package_settings": _digest([config.package_folders, config.series.by_prefix]),
        "mailmap": _digest(state.mailmap.hex()),
        "ignore_files": _digest(state.ignore_files),
        "entity_globs": json.dumps({"include": config.entities.include, "exclude": config.entities.exclude}),
        "role_globs": digest_of_roles(config.roles),
        "keywords": _digest(config.fixes.keywords),
        "stated_copies": _digest(config.fixes.copies),
        "view_settings": _digest(
            [
                *(config.features.aliases, config.entities.states),
                *(config.fixes.corrections, config.fixes.causes, config.backports.skipped),
            ]
        ),
    }


def has_settings(recorded: Position, config: Config) -> bool:
    """Tell whether a ledger was derived under these settings. Those that need the repository are not compared."""
    wanted, stored = outside_inputs(RepositoryState(), config), recorded.derivations.get(catalog.SETTINGS.name, {})
    return all(stored.get(name) == wanted[name] for name in catalog.SETTINGS.inputs)


def was_made_under(recorded: Position, config: Config) -> bool:
    """Tell whether a ledger has all of these settings, also those that only an update can apply."""
    wanted = outside_inputs(RepositoryState(), config)
    stored = [*recorded.derivations.values(), *(layer.inputs for layer in recorded.layers.values())]
    differs = any(inputs[name] != wanted[name] for inputs in stored for name in inputs.keys() & _INPUTS_FROM_SETTINGS)
    return not differs and tuple(recorded.ref_patterns) == config.refs


def require_known_layers(recorded: Position) -> None:
    """Refuse a ledger with a layer, or a version of a layer, that this release does not know."""
    known = {layer.name: layer.version for layer in catalog.LAYERS}
    for name, layer in recorded.layers.items():
        if layer.version > known.get(name, 0):
            cause = f"the ledger was written by a newer version of gitledger, with version {layer.version} of {name!r}"
            raise IncompatibleLedgerError(cause, "Upgrade gitledger.")


def _inputs_of(derivation: Derivation, outside: Mapping[str, str]) -> Inputs:
    return {
        "rules": catalog.rules_digest(derivation),
        **{name: outside[name] for name in derivation.inputs if name in outside},
    }


def digest_of_roles(globs: Mapping[Any, Sequence[str]]) -> str:
    """Return what a ledger records of the setting `roles`."""
    return _digest(globs)


def _digest(value: object) -> str:
    return sqlfiles.digest(json.dumps(value, sort_keys=True, default=dict))


def require_same_repository(repository: Repository, path: Path, database: Database, recorded: Position) -> None:
    """Refuse the ledger of another repository. A repository may have moved, or been copied with its ledger inside."""
    if not recorded.git_dir or recorded.git_dir == repository.location:
        return
    has_moved = path.is_relative_to(repository.git_dir) or not Path(recorded.git_dir).exists()
    if not has_moved or (recorded.refs and not repository.present(database.column("store/position.landmarks"))):
        raise IncompatibleLedgerError(
            f"{path} is the ledger of another repository, {recorded.git_dir}",
            "Give --db a path of its own for this repository.",
        )
