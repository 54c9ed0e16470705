"""One update, from top to bottom."""

import logging
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path

from attrs import evolve, frozen

from gitledger import catalog
from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.git.repository import Repository
from gitledger.git.sealed import SealedGit
from gitledger.records import Event, Listener, Progress, Update
from gitledger.store import Store, recovery
from gitledger.store.database import Database
from gitledger.store.drafts import Start
from gitledger.store.facts import FactWriter
from gitledger.store.position import Position, append_update, read_position, save_derivations, save_layers
from gitledger.store.publishing import next_generation
from gitledger.store.schema import empty_derived_tables
from gitledger.store.views import install_views, reinstall_deep_views, stamp_macros
from gitledger.topics.extraction import import_layer
from gitledger.topics.history.arrivals import list_arrivals, vanished_error
from gitledger.topics.history.graph import Node
from gitledger.topics.settings.derived.settings import store_settings
from gitledger.update.agenda import Agenda, Request, make_agenda, require_same_repository
from gitledger.update.announcing import Announcer
from gitledger.update.deriving import derive
from gitledger.update.erasing import erase_after_update
from gitledger.update.movement import move_history
from gitledger.update.pending import delete_outdated_facts, find_pending, outdate_facts
from gitledger.update.seeding import Seeder
from gitledger.update.shards import COMMITS_WORTH_A_PROCESS, reading_shards
from gitledger.update.worker import Workers

_UPDATED_BY_THE_INDEXER = (catalog.HISTORY, catalog.SETTINGS)
_log = logging.getLogger(__name__)


@frozen
class Indexer:
    """Brings one ledger up to date with one repository."""

    repository: Repository
    store: Store
    config: Config
    jobs: int | None = None
    progress: Progress | None = None
    may_start_processes: bool = True
    listener: Listener | None = None

    def publish(self, agenda: Agenda, timeout: float | None, tell: Callable[[str], None] = _log.warning) -> Update:
        """Carry out an agenda on a draft, and publish that.

        The timeout bounds the wait for another writer. `tell` is called with a line on each damaged file that was
        salvaged.
        """
        with self.store.writer_lock(timeout), ThreadPoolExecutor() as meanwhile:
            recovery.restore_link(self.store)
            # Another writer may have published since the agenda was made.
            agenda = self._agenda_for_position(agenda, published := self.store.position())
            if agenda.is_empty and not self.store.needs_recovery(agenda.request.purpose(self.repository)):
                return Update()
            meanwhile.submit(_import_code, agenda)  # Python is idle while the file is copied and DuckDB starts.
            if self.store.exists() or self.store.has_salvage() or agenda.request.rebuild:
                update = self._publish_draft(tell, agenda)
            else:
                update = Seeder(self.repository, self.store.path, agenda).publish_first_update(
                    partial(self._publish_draft, tell)
                )
            missing = set(self.store.position().missing_objects).difference(published.missing_objects)
        return evolve(update, is_published=True, objects_missing=len(missing))

    def _publish_draft(self, tell: Callable[[str], None], agenda: Agenda, start: Start | None = None) -> Update:
        events: list[Event] = []

        def on_published(published: Sequence[Event]) -> None:
            events.extend(published)
            if self.listener:
                self.listener(published)

        damaged = self.store.generations.to_salvage()
        with next_generation(self.store, agenda.request.purpose(self.repository), on_published, start) as draft:
            database = draft.database
            outcomes = [recovery.salvage(database, file) for file in damaged]
            if self.store.has_salvage():
                outcomes += recovery.salvage_journals(database, self.store)
            if draft.is_resumed or outcomes or not agenda.recorded.has_current_definitions:
                agenda = self.agenda_for(database, agenda.request, agenda)
            else:  # The draft is a plain copy of what the agenda was made for.
                require_same_repository(self.repository, self.store.path, database, self.store.position())
            update = self.carry_out(agenda, database, self.store.scratch, is_resumed=draft.is_resumed)
        for file in damaged:
            self.store.generations.mark_salvaged(file)
        for outcome in outcomes:
            tell(outcome)
        return evolve(update, events=tuple(events))

    def agenda_for(self, draft: Database, request: Request, earlier: Agenda | None = None) -> Agenda:
        """Return the agenda for a draft, which differs from the published ledger's if it was migrated or is resumed."""
        position = read_position(draft)
        require_same_repository(self.repository, self.store.path, draft, position)
        return (
            self._agenda_for_position(earlier, position)
            if earlier
            else make_agenda(self.repository, self.config, position, request)
        )

    def _agenda_for_position(self, agenda: Agenda, position: Position) -> Agenda:
        """Return the agenda for a position. The repository is read again only if `agenda` was made for another."""
        if position == agenda.recorded:
            return evolve(agenda, recorded=position)
        return make_agenda(self.repository, self.config, position, agenda.request)

    def carry_out(self, agenda: Agenda, draft: Database, scratch: Path, *, is_resumed: bool = False) -> Update:
        """Bring a draft to the agenda's position.

        The facts are committed batch by batch, so an interrupted update leaves less for the next. They show in the
        views only after the last step, which derives the rest in one transaction.
        """
        for layer in (layer for layer in agenda.layers if layer.extra):
            import_layer(layer)  # A missing extra then fails before any work is done.
        git = self._seal(agenda, scratch / "git")
        try:
            with closing(Workers(self.jobs, may_start_processes=self.may_start_processes)) as workers:
                arrivals = self._read_facts(agenda, draft, git, workers)
                with draft.transaction():
                    return self._derive(agenda, draft, git, arrivals, workers, is_resumed)
        except GitError as error:
            tips = sorted(set(agenda.wanted.refs.values()))
            if pruned := set(tips) - self.repository.present(tips):
                raise vanished_error(min(pruned)) from error
            raise

    def _seal(self, agenda: Agenda, folder: Path) -> SealedGit:
        shutil.rmtree(folder, ignore_errors=True)  # A killed writer may have left the folder.
        git = self.repository.seal(agenda.state, folder)
        self.store.share(folder, *folder.rglob("*"))
        return git

    def _read_facts(self, agenda: Agenda, draft: Database, git: SealedGit, workers: Workers) -> list[Node]:
        """Give every layer the facts that it lacks, and return the commits that have become reachable."""
        old_refs = {} if catalog.HISTORY in agenda.stale_derivations else agenda.recorded.refs
        outdate_facts(draft, agenda)
        candidates = arrivals = list_arrivals(draft, git, old_refs, agenda.wanted.refs)
        if old_refs and agenda.stale_layers:  # Such a layer may lack older commits too.
            candidates = list_arrivals(draft, git, {}, agenda.wanted.refs)
        pending = find_pending(draft, agenda.layers, candidates)
        if pending.commit_count > COMMITS_WORTH_A_PROCESS:
            draft.use_all_cores()
        for layers, group in pending.groups.items():
            _log.info("reading %d commits for %s", len(group), ", ".join(layer.name for layer in layers))
        with reading_shards(git, self.config, pending, workers) as batches:
            delete_outdated_facts(draft, pending)
            writer, done = FactWriter(draft), 0
            for batch in batches:
                writer.append(batch)
                done += len(batch.hashes)
                if self.progress:
                    self.progress(done, pending.commit_count)
        return arrivals

    def _derive(
        self, agenda: Agenda, draft: Database, git: SealedGit, arrivals: list[Node], workers: Workers, is_resumed: bool
    ) -> Update:
        """Move the history to the new refs, let the other derived tables follow, and record what has happened."""
        recorded, wanted, stale = agenda.recorded, agenda.wanted, agenda.stale_derivations
        announcer = Announcer(draft, agenda)
        before = announcer.standing_as_announced() if agenda.remakes_history else None
        _reset_stale_definitions(draft, agenda)
        if catalog.SETTINGS in stale:
            store_settings(draft, self.config)
        movement = move_history(agenda, draft, git, arrivals, before)
        arrivals.clear()  # A million commits take 400 MB here, which the derivations need.
        del before
        if stale or not movement.is_slight:
            draft.expect_to_read_all()
        following = (each for each in catalog.derivations_over(wanted.layers) if each not in _UPDATED_BY_THE_INDEXER)
        changes = {each: None if each in stale else movement.change for each in following}
        derive(draft, changes, workers, git, self.config)

        last_event_id = announcer.announce(movement, update_id := recorded.update_id + 1)
        has_erased_text = erase_after_update(draft, agenda, movement, is_resumed=is_resumed)
        update = movement.as_update()
        new_position = evolve(wanted, update_id=update_id, last_event_id=last_event_id)
        append_update(draft, new_position, update, has_erased_text=has_erased_text)
        if stale or agenda.changed_view_inputs or agenda.stale_layers:
            save_layers(draft, wanted.layers)
            save_derivations(draft, wanted.derivations)
        stamp_macros(draft, may_have_lost_entities=bool(stale and recorded.refs) or has_erased_text)
        return update


def _reset_stale_definitions(draft: Database, agenda: Agenda) -> None:
    """Empty the stale derived tables, and define the views again if they are stale."""
    for derivation in agenda.stale_derivations:
        _log.info("making %s anew", derivation.name)
        empty_derived_tables(draft, derivation)
    if agenda.changed_view_inputs == {"deep_layers"}:
        reinstall_deep_views(draft, agenda.wanted.layers)
    elif agenda.changed_view_inputs:
        _log.info("defining the views")
        install_views(draft, agenda.wanted.layers)


def _import_code(agenda: Agenda) -> None:
    """Import what an update will need. Any error here is met again, and reported, where the module is used."""
    for layer in agenda.layers:
        import_layer(layer)
    for derivation in catalog.derivations_over(agenda.wanted.layers):
        import_module(derivation.module)
