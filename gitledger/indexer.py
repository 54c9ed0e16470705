"""One update, from top to bottom."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from attrs import evolve, frozen

from gitledger import catalog
from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.indexing.arrivals import CommitGraph, list_arrivals, vanished_error
from gitledger.indexing.derived import load_upkeep
from gitledger.indexing.derived.history import follow_refs
from gitledger.indexing.graph import Node
from gitledger.indexing.layers import import_layer
from gitledger.indexing.ownership import require_same_repository
from gitledger.indexing.pending import delete_outdated_facts, find_pending, outdate_facts
from gitledger.indexing.plan import Plan, Request, make_plan
from gitledger.indexing.refs import record_ref_moves
from gitledger.indexing.shards import ShardReaders
from gitledger.records import Progress, Update
from gitledger.store import Store, recovery
from gitledger.store.database import Database
from gitledger.store.facts import FactWriter
from gitledger.store.position import append_update, read_position, save_derivations, save_layers
from gitledger.store.schema import empty_derived_tables
from gitledger.store.views import install_views, reinstall_deep_views, stamp_macros

_log = logging.getLogger(__name__)


@frozen
class Indexer:
    """Brings one ledger up to date with one repository."""

    repository: Repository
    store: Store
    config: Config
    jobs: int | None = None
    progress: Progress | None = None

    def publish(self, plan: Plan, timeout: float | None, tell: Callable[[str], None] = _log.warning) -> Update:
        """Carry out a plan on a draft, and publish that.

        The timeout bounds the wait for another writer. `tell` hears what was saved from any damaged file.
        """
        with self.store.writer_lock(timeout):
            recovery.restore_link(self.store)
            damaged = self.store.generations.to_salvage()
            if (published := self.store.position()) != plan.recorded:  # Another writer came first.
                plan = make_plan(self.repository, self.config, published, plan.request)
            if plan.is_empty and not damaged:
                return Update()
            with self.store.next_generation(plan.request.purpose(self.repository)) as draft:
                salvaged = {file: recovery.salvage(draft, file) for file in damaged}
                update = self.carry_out(self.plan_for(draft, plan.request, plan), draft, self.store.scratch)
            for file, outcome in salvaged.items():
                self.store.generations.mark_salvaged(file)
                tell(outcome)
            missing = set(self.store.position().missing_objects).difference(published.missing_objects)
        return evolve(update, is_published=True, objects_missing=len(missing))

    def plan_for(self, draft: Database, request: Request, earlier: Plan | None = None) -> Plan:
        """Return the plan for a draft, which is not the published ledger's if the draft was migrated or is resumed."""
        position = read_position(draft)
        require_same_repository(self.repository, self.store.path, draft, position)
        if earlier and earlier.recorded == position:
            return earlier
        return make_plan(self.repository, self.config, position, request)

    def carry_out(self, plan: Plan, draft: Database, scratch: Path) -> Update:
        """Bring a draft to the plan's position.

        The facts are saved as they come, so an update that is cut short leaves less for the next. All that
        makes them show in the views happens at the end, in one transaction.
        """
        for layer in plan.layers:
            import_layer(layer)  # If an extra is missing, that is said before any work is done.
        git = self._seal(plan, scratch / "git")
        old_refs = {} if catalog.HISTORY in plan.stale_derivations else plan.recorded.refs
        try:
            outdate_facts(draft, plan)
            candidates = arrivals = list_arrivals(draft, git, old_refs, plan.wanted.refs)
            if old_refs and plan.unsettled_layers:  # Such a layer may lack older commits too.
                candidates = list_arrivals(draft, git, {}, plan.wanted.refs)
            self._read_facts(plan, draft, git, candidates)
            with draft.transaction(), draft.memory_cap():
                return self._derive(plan, draft, git, arrivals)
        except GitError as error:
            tips = sorted(set(plan.wanted.refs.values()))
            if pruned := set(tips) - self.repository.present(tips):
                raise vanished_error(min(pruned)) from error
            raise

    def _seal(self, plan: Plan, folder: Path) -> SealedGit:
        shutil.rmtree(folder, ignore_errors=True)  # What a killed writer left.
        git = self.repository.seal(plan.state, folder)
        self.store.share(folder, *folder.rglob("*"))
        return git

    def _read_facts(self, plan: Plan, draft: Database, git: SealedGit, nodes: list[Node]) -> None:
        """Give every layer its facts about some commits."""
        pending = find_pending(draft, plan.layers, nodes)
        for layers, group in pending.groups.items():
            _log.info("reading %d commits for %s", len(group), ", ".join(layer.name for layer in layers))
        with ShardReaders(git, self.config, pending, self.jobs) as batches:
            delete_outdated_facts(draft, pending)
            writer, done = FactWriter(draft), 0
            for batch in batches:
                writer.append(batch)
                done += len(batch.hashes)
                if self.progress:
                    self.progress(done, pending.commit_count)

    def _derive(self, plan: Plan, draft: Database, git: SealedGit, arrivals: list[Node]) -> Update:
        """Move the history to the new refs, let the other derived tables follow, and record the new position."""
        recorded, wanted, stale = plan.recorded, plan.wanted, plan.stale_derivations
        starts_afresh = catalog.HISTORY in stale
        # A history that is made anew sees every commit arrive. Only those that it did not have before are added.
        shown_before = set(draft.column("derived/history.hashes") if starts_afresh else ())
        for derivation in stale:
            _log.info("making %s anew", derivation.name)
            empty_derived_tables(draft, derivation)
        if plan.changed_view_inputs == {"deep_layers"}:
            reinstall_deep_views(draft, wanted.layers)
        elif plan.changed_view_inputs:
            _log.info("defining the views")
            install_views(draft, wanted.layers)

        graph = CommitGraph(draft, arrivals)
        events = record_ref_moves(draft, graph, recorded.refs, wanted.refs, self.config.refs)
        change = follow_refs(draft, git, graph, {} if starts_afresh else recorded.refs, wanted.refs)
        for derivation in catalog.derivations_over(wanted.layers)[1:]:
            outside = (git, self.config) if derivation.needs_repository else ()
            load_upkeep(derivation)(draft, None if derivation in stale else change, *outside)

        added = sum(commit not in shown_before for commit in change.arrived)
        removed = len(change.departed) + len(shown_before.difference(change.arrived))
        update = Update(added, removed, len(events), ref_events=events)
        append_update(draft, wanted, update)
        if stale or plan.changed_view_inputs or plan.unsettled_layers:
            save_layers(draft, wanted.layers)
            save_derivations(draft, wanted.derivations)
        stamp_macros(draft, may_have_lost_entities=bool(stale and recorded.refs))
        return update
