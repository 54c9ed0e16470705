"""One update, from top to bottom."""

import json
import os
import time
from collections.abc import Mapping

from attrs import frozen

from gitledger.config import Config
from gitledger.git.lookups import list_commits
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.globs import compile_globs
from gitledger.indexing.derive import describe_ref_moves, follow_refs
from gitledger.indexing.graph import rank_after
from gitledger.indexing.plan import Plan, make_plan
from gitledger.indexing.shards import read_in_parallel
from gitledger.records import Progress, RefEvent, Update
from gitledger.store.database import Database
from gitledger.store.derived import Derived
from gitledger.store.facts import Facts
from gitledger.store.generations import Store
from gitledger.store.position import Position, record_update


@frozen
class Indexer:
    """Brings one ledger up to date with one repository."""

    repository: Repository
    store: Store
    config: Config
    jobs: int | None = None
    progress: Progress | None = None

    def update(self, *, rebuild: bool = False, timeout: float | None = None) -> Update:
        """Publish a new generation if anything has changed. The timeout bounds the wait for another writer."""
        started = time.monotonic()
        plan = make_plan(self.repository, self.store, self.config)
        if plan.is_empty and not rebuild:
            return Update(0, 0, 0, time.monotonic() - started)
        with self.store.writer_lock(timeout):
            if self.store.position() != plan.recorded:  # Another writer came first.
                plan = make_plan(self.repository, self.store, self.config)
            if plan.is_empty and not rebuild:
                return Update(0, 0, 0, time.monotonic() - started)
            with self.store.next_generation() as database:
                git = SealedGit(self.repository, plan.state, self.store.scratch / "git")
                added, removed, events = self._apply(plan, git, database, rebuild)
            missing = set(self.store.position().missing_objects).difference(plan.recorded.missing_objects)
        return Update(
            added, removed, len(events), time.monotonic() - started, tuple(events), True, len(missing)
        )

    def _apply(
        self, plan: Plan, git: SealedGit, database: Database, rebuild: bool
    ) -> tuple[int, int, list[RefEvent]]:
        facts, derived = Facts(database), Derived(database)
        old_refs, new_refs = plan.recorded.refs, plan.state.refs
        derived_refs: Mapping[str, str] = old_refs
        if rebuild or plan.needs_new_derived:
            self._outdate_facts(plan, facts, rebuild)
            derived.reset(self.config)
            derived_refs = {}

        self._extend_graph(git, derived, set(new_refs.values()), set(derived_refs.values()))
        self._read_commits(git, facts)
        events = describe_ref_moves(derived, plan.moved_refs, old_refs, new_refs)
        follow_refs(derived, git, self.config, derived_refs, new_refs)

        added, removed = derived.count_changes()
        position = Position(self.repository.location, new_refs, plan.inputs, plan.objects_stamp)
        record_update(database, position, events, added, removed)
        return added, removed, events

    @staticmethod
    def _outdate_facts(plan: Plan, facts: Facts, rebuild: bool) -> None:
        """Mark the commits about which git would now say something else."""
        if rebuild or plan.changes("replacements"):
            facts.outdate_all()
        elif plan.changes("entities"):
            sides = (
                json.loads(inputs["entities"]).values() for inputs in (plan.recorded.inputs, plan.inputs)
            )
            matchers = [compile_globs(globs) for side in sides for globs in side]
            facts.outdate_touching(
                [path for path in facts.paths() if any(matches(path) for matches in matchers)]
            )
        facts.outdate_missing(plan.arrived_objects)

    @staticmethod
    def _extend_graph(git: SealedGit, derived: Derived, tips: set[str], known: set[str]) -> None:
        nodes = list(list_commits(git, tips - known, known))
        listed = {node.hash for node in nodes}
        ranks = derived.ranks({parent for node in nodes for parent in node.parents} - listed)
        for node in nodes:
            ranks[node.hash] = rank_after(node.commit_time, (ranks[parent] for parent in node.parents))
        derived.add_commits((node.hash, node.parents, ranks[node.hash]) for node in nodes)

    def _read_commits(self, git: SealedGit, facts: Facts) -> None:
        hashes, merges = facts.make_room_for_unread()
        jobs = self.jobs or (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )
        done = 0
        with read_in_parallel(git, hashes, merges, self.config.entities, jobs) as batches:
            for rows in batches:
                facts.append(rows)
                done += len(rows.commits)
                if self.progress:
                    self.progress(done, len(hashes))
