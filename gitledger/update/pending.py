"""Finding the work of an update: the commits that are reachable, less those that each layer covers."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import Factory, evolve, frozen

from gitledger import catalog
from gitledger.catalog import Layer
from gitledger.config import compile_globs
from gitledger.store.database import Database
from gitledger.store.facts import OUTDATED, delete_facts
from gitledger.store.position import Inputs, save_layers
from gitledger.topics.history.graph import Node
from gitledger.update.agenda import Agenda

_COMMITS_PER_LOOKUP = 50_000


@frozen
class Pending:
    """The commits to read, newest first, grouped by the layers that lack them."""

    groups: dict[tuple[Layer, ...], list[Node]] = Factory(lambda: defaultdict(list))
    outdated: dict[Layer, list[str]] = Factory(lambda: defaultdict(list))
    """For each layer, the pending commits of which it has outdated facts. Those must be deleted first."""

    @property
    def commit_count(self) -> int:
        return sum(map(len, self.groups.values()))


def outdate_facts(database: Database, agenda: Agenda) -> None:
    """Mark the facts that must be read again, and delete the layers that are no longer wanted."""
    if not agenda.stale_layers and agenda.recorded.layers.keys() == agenda.wanted.layers.keys():
        return
    with database.transaction():
        for layer in catalog.LAYERS:
            old, new = agenda.recorded.layers.get(layer.name), agenda.wanted.layers.get(layer.name)
            if old and not new:
                delete_facts(database, layer, None)
            elif old and new and agenda.request.rebuild:
                database.run("store/facts.outdate_layer", layer=layer.name)
            elif old and new and old.inputs != new.inputs:
                _outdate_for_inputs(database, layer, old.inputs, new.inputs)
        if agenda.arrived_objects:
            lacking = database.column("store/facts.lacking", objects=list(agenda.arrived_objects))
            database.run("store/facts.outdate_commits", hashes=lacking)
        stale = agenda.stale_layers
        save_layers(
            database, {name: evolve(new, is_whole=name not in stale) for name, new in agenda.wanted.layers.items()}
        )


def find_pending(database: Database, layers: Sequence[Layer], nodes: Sequence[Node]) -> Pending:
    """Find which layers have yet to read each of the commits. `nodes` must be newest first."""
    pending = Pending()
    for node, versions in _with_coverage(database, nodes):
        if lacking := tuple(layer for layer in layers if versions.get(layer.name) != layer.version):
            pending.groups[lacking].append(node)
        for layer in lacking:
            if layer.name in versions:
                pending.outdated[layer].append(node.hash)
    return pending


def delete_outdated_facts(database: Database, pending: Pending) -> None:
    """Delete the facts that are about to be read again."""
    if pending.outdated:
        with database.transaction():
            for layer, hashes in pending.outdated.items():
                delete_facts(database, layer, hashes)
        database.run("store.checkpoint")  # It frees their blocks for the new rows.


def _outdate_for_inputs(database: Database, layer: Layer, old: Inputs, new: Inputs) -> None:
    """Outdate the whole layer, or if only the globs of entities differ, the commits that touch a matching path."""
    globs = "entity_globs"
    if globs not in old or {**old, globs: new.get(globs)} != new:
        database.run("store/facts.outdate_layer", layer=layer.name)
        return
    matchers = [compile_globs(each) for inputs in (old, new) for each in json.loads(inputs[globs]).values()]
    paths = [path for path in database.column("store/facts.paths") if any(matches(path) for matches in matchers)]
    database.run("store/facts.outdate_touching", layer=layer.name, paths=paths)


def _with_coverage(database: Database, nodes: Sequence[Node]) -> Iterator[tuple[Node, dict[str, int]]]:
    """Yield each commit with the versions of the layers that have read it."""
    for start in range(0, len(nodes), _COMMITS_PER_LOOKUP):
        part, coverage = nodes[start : start + _COMMITS_PER_LOOKUP], defaultdict[str, dict[str, int]](dict)
        for layer, commit, version in database.stream("store/facts.coverage", hashes=[node.hash for node in part]).rows:
            coverage[commit][layer] = version
        roots = set(database.column("store/facts.roots") if coverage else ())
        for node in part:
            versions = coverage.get(node.hash, {})
            # A commit gains or loses its parents when a shallow clone changes its depth.
            is_as_stored = (node.hash in roots) == (not node.parents)
            yield node, versions if is_as_stored else dict.fromkeys(versions, OUTDATED)
