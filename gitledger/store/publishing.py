"""Writing a ledger's next generation. A command that only reads need not load this."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from gitledger.records import Listener
from gitledger.store import Store
from gitledger.store.database import write_compact_copy
from gitledger.store.drafts import Draft, Drafts, Start
from gitledger.store.journal import events_in, read_journal, write_journal
from gitledger.store.position import read_position


@contextmanager
def next_generation(
    store: Store, purpose: str, listener: Listener | None = None, start: Start | None = None
) -> Iterator[Draft]:
    """Provide a draft, and publish it if the block succeeds. The caller must hold the writer's lock.

    An interrupted draft is resumed by the next update with the same `purpose`. `listener` is called with the new events
    as soon as they are published.
    """
    base, drafts = store.position(), _drafts_of(store)
    with ExitStack() as cleanup:
        with drafts.open(purpose, start, cleanup) as draft:
            yield draft
            file, position = draft.file, read_position(draft.database)
            journal = read_journal(draft.database, base.update_id)
            if has_erased_text := any(update["has_erased_text"] for update in journal["updates"]):
                write_compact_copy(draft.database, file := store.scratch / "compact")
                store.share(file)
        keep_base = not (has_erased_text and store.exists())
        with store.generations.publishing(file, keep_base=keep_base) as generation:
            store.note_published(generation, position)
            write_journal(store, journal, keep_base=keep_base)
            if listener:
                listener(events_in(journal))
            drafts.clear()


def prepare_next_generation(store: Store, purpose: str) -> None:
    """Make the next draft ahead of time, so that an update need not wait for the copy."""
    with store.writer_lock(timeout=0):
        _drafts_of(store).prepare(purpose)


def has_abandoned_draft(store: Store, purpose: str) -> bool:
    """Tell whether an update with this purpose has written to a draft, and has not published it."""
    return _drafts_of(store).is_begun(purpose)


def _drafts_of(store: Store) -> Drafts:
    return Drafts(store.path, store.position, store.scratch, store.share)
