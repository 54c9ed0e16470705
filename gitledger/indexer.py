"""One update, from top to bottom."""

from attrs import evolve, frozen

from gitledger.config import Config
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.indexing.derive import describe_ref_moves, extend_graph, follow_refs, interpret_facts
from gitledger.indexing.plan import Plan, make_plan, outdate_facts
from gitledger.indexing.shards import ShardReaders
from gitledger.records import Progress, Update
from gitledger.store.database import Database
from gitledger.store.derived import Derived
from gitledger.store.facts import Facts
from gitledger.store.generations import Store
from gitledger.store.position import Position, record_update
from gitledger.store.schema import install_views


@frozen
class Indexer:
    """Brings one ledger up to date with one repository."""

    repository: Repository
    store: Store
    config: Config
    jobs: int | None = None
    progress: Progress | None = None

    def carry_out(self, plan: Plan, *, rebuild: bool, timeout: float | None) -> Update:
        """Publish a new generation. The timeout bounds the wait for another writer."""
        with self.store.writer_lock(timeout):
            if self.store.position() != plan.recorded:  # Another writer came first.
                plan = make_plan(self.repository, self.store, self.config)
                if plan.is_empty and not rebuild:
                    return Update()
            with self.store.next_generation() as database:
                git = self.repository.seal(plan.state, self.store.scratch / "git")
                update = self._apply(plan, git, database, rebuild)
            missing = set(self.store.position().missing_objects).difference(plan.recorded.missing_objects)
        return evolve(update, objects_missing=len(missing))

    def _apply(self, plan: Plan, git: SealedGit, database: Database, rebuild: bool) -> Update:
        facts, derived = Facts(database), Derived(database)
        old_refs, new_refs = plan.recorded.refs, plan.state.refs
        starts_afresh = rebuild or plan.needs_new_derived
        if starts_afresh:
            outdate_facts(plan, facts, rebuild=rebuild)
            derived.reset(self.config)
        derived_refs = {} if starts_afresh else old_refs

        extend_graph(derived, git, derived_refs, new_refs)
        unread, merges = facts.make_room_for_unread()
        with ShardReaders(git, unread, merges, self.config.entities, self.jobs) as batches:
            # What needs no facts is done while git diffs.
            if starts_afresh:
                install_views(database)
            events = describe_ref_moves(derived, plan.moved_refs, old_refs, new_refs)
            follow_refs(derived, git, derived_refs, new_refs)
            if not starts_afresh:
                derived.free_old_blocks()
            done = 0
            for rows in batches:
                facts.append(rows)
                done += len(rows.commits)
                if self.progress:
                    self.progress(done, len(unread))
        interpret_facts(derived, git, self.config)

        added, removed = derived.count_changes()
        position = Position(self.repository.location, new_refs, plan.inputs, plan.objects_stamp)
        record_update(database, position, events, added, removed)
        return Update(added, removed, len(events), ref_events=tuple(events), is_published=True)
