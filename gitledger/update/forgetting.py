"""`forget`: leaving nothing of the commits that no ref reaches in any file of a ledger's folder."""

import secrets

from attrs import evolve

from gitledger.records import Forgotten, Update
from gitledger.store import Store
from gitledger.store.position import append_update, read_position
from gitledger.store.publishing import next_generation
from gitledger.store.views import stamp_macros
from gitledger.update.erasing import erase_everything


def forget(store: Store, timeout: float | None) -> Forgotten:
    """Publish a generation that was written afresh without those commits, and delete every earlier file.

    This is done even if no row is left to erase, because unused space and older files may still hold their data.
    """
    with store.writer_lock(timeout):
        earlier = {*store.generations.newest_first(), *store.generations.files_set_aside()}
        # The purpose is random so that no later run resumes this draft. That run would find nothing left to erase, and
        # wrongly report that it had erased nothing.
        with next_generation(store, f"forget {secrets.token_hex()}") as draft, draft.database.transaction():
            draft.database.expect_to_read_all()
            position = read_position(draft.database)
            forgotten = erase_everything(draft.database)
            new_position = evolve(position, update_id=position.update_id + 1)
            append_update(draft.database, new_position, Update(), has_erased_text=True)
            stamp_macros(draft.database)
        store.generations.delete_leftovers()
    return evolve(forgotten, removed_files=tuple(sorted(str(file.relative_to(store.folder)) for file in earlier)))
