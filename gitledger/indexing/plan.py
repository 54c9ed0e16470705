"""Comparing a repository with its ledger, to find what an update has to do."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from attrs import asdict, frozen

from gitledger import sqlfiles
from gitledger.config import Config
from gitledger.errors import IncompatibleLedgerError
from gitledger.git.records import RepositoryState
from gitledger.git.repository import Repository
from gitledger.globs import compile_globs
from gitledger.indexing.graph import changed_refs
from gitledger.store.facts import Facts
from gitledger.store.generations import Store
from gitledger.store.position import Position


@frozen
class Plan:
    """The difference between a ledger's position and the repository, at one moment."""

    recorded: Position
    state: RepositoryState
    inputs: Mapping[str, str]
    """All but the refs that the ledger's content depends on. If one changes, `derived` is made anew."""
    objects_stamp: str
    arrived_objects: set[str]

    @property
    def moved_refs(self) -> list[str]:
        return changed_refs(self.recorded.refs, self.state.refs)

    @property
    def needs_new_derived(self) -> bool:
        return self.inputs != self.recorded.inputs or bool(self.arrived_objects)

    @property
    def is_empty(self) -> bool:
        return not self.moved_refs and not self.needs_new_derived

    def changes(self, name: str) -> bool:
        """Tell whether an input differs from the last update's."""
        return self.inputs[name] != self.recorded.inputs.get(name, self.inputs[name])


def make_plan(repository: Repository, store: Store, config: Config) -> Plan:
    """Look at both sides, and write nothing."""
    recorded = store.position()
    _require_same_repository(repository, store, recorded)
    stamp = repository.objects_stamp()
    state = repository.read_state(config.refs)
    inputs = {
        "sql": sqlfiles.digest(),
        "settings": _digest([config.roles, config.features.aliases, config.fixes.keywords]),
        "entities": json.dumps(asdict(config.entities)),
        "mailmap": sha256(state.mailmap).hexdigest(),
        "shallow": _digest(sorted(state.shallow)),
        "replacements": _digest(state.replacements),
    }
    may_have_arrived = recorded.missing_objects if stamp != recorded.objects_stamp else []
    return Plan(recorded, state, inputs, stamp, repository.present(may_have_arrived))


def outdate_facts(plan: Plan, facts: Facts, *, rebuild: bool) -> None:
    """Mark the commits about which git would now say something else."""
    if rebuild or plan.changes("replacements"):
        facts.outdate_all()
    elif plan.changes("entities"):
        sides = (json.loads(inputs["entities"]).values() for inputs in (plan.recorded.inputs, plan.inputs))
        matchers = [compile_globs(globs) for side in sides for globs in side]
        facts.outdate_touching([path for path in facts.paths() if any(matches(path) for matches in matchers)])
    facts.outdate_missing(plan.arrived_objects)


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=dict).encode()).hexdigest()


def _require_same_repository(repository: Repository, store: Store, recorded: Position) -> None:
    """A repository may move, or be copied with the ledger inside it. Two may not share one ledger."""
    if not recorded.git_dir or recorded.git_dir == repository.location:
        return
    has_moved = store.path.is_relative_to(repository.git_dir) or not Path(recorded.git_dir).exists()
    if not has_moved or (recorded.refs and not repository.present(store.landmarks())):
        raise IncompatibleLedgerError(
            f"{store.path} is the ledger of another repository, {recorded.git_dir}",
            "Give --db a path of its own for this repository.",
        )
