"""Erasing unreachable commits from a draft: always the text of their files, and on request all their rows."""

from collections import defaultdict

from gitledger import catalog, sqlfiles
from gitledger.records import Forgotten
from gitledger.store.database import Database
from gitledger.store.facts import delete_facts
from gitledger.update.agenda import Agenda
from gitledger.update.movement import Movement

_SQL = "update/erasing"
_MOST_COMMITS_TO_COMPARE = 1000  # With more commits than this, their text is not compared, and is assumed to be gone.
_ERASING_STATEMENT = "erase_unreachable"


def erase_after_update(database: Database, agenda: Agenda, movement: Movement, *, is_resumed: bool) -> bool:
    """Erase what an update must not keep, and tell whether the ledger must be rewritten to a new file.

    DuckDB leaves deleted rows in a file's unused space, so only a rewrite really removes them.

    A resumed draft is always checked, because it may hold commits that became unreachable while it was interrupted.
    """
    is_text_gone = False
    if agenda.is_seeded:
        is_text_gone = bool(erase_everything(database).hashes)
    elif movement.change.departed or agenda.remakes_history or is_resumed:
        is_text_gone = _erase_source(database, movement.commits.added)
    dropped = (layer for layer in catalog.LAYERS if layer.holds_file_text and layer.name in agenda.request.drop_layers)
    return is_text_gone or any(is_resumed or layer.name in agenda.recorded.layers for layer in dropped)


def _erase_source(database: Database, added: list[str]) -> bool:
    """Erase the file text of unreachable commits, and tell whether they had text that the `added` commits lack.

    Such text must be removed from the file's unused space too, which costs a copy of every row. After an amend or a
    rebase, the added commits mostly have the same text, so the copy can wait until they too become unreachable.

    If an erased commit becomes reachable again, the layers that lost its text read it again.
    """
    source_layers = {layer.name: layer for layer in catalog.LAYERS if layer.holds_file_text}
    hashes_by_layer = defaultdict[str, list[str]](list)
    for layer, commit in database.rows(f"{_SQL}.unreachable_with_text", layers=list(source_layers)):
        hashes_by_layer[layer].append(commit)
    if not (hashes := list(set().union(*hashes_by_layer.values()))):
        return False
    are_many = len(hashes) + len(added) > _MOST_COMMITS_TO_COMPARE
    is_gone = are_many or database.value(f"{_SQL}.has_unique_text", hashes=hashes, others=added)
    for name in hashes_by_layer.keys() & source_layers:
        delete_facts(database, source_layers[name], hashes_by_layer[name])
    if "changes" in hashes_by_layer:
        for statement in ("erase_source_of_changes", "erase_changelog_entries", "outdate_changes"):
            database.run(f"{_SQL}.{statement}", hashes=hashes_by_layer["changes"])
    return bool(is_gone)


def erase_everything(database: Database) -> Forgotten:
    """Erase all rows of unreachable commits. Only their hashes stay, in the events and the ref events.

    Most derivations drop a commit's rows when it becomes unreachable. Any other has a statement `erase_unreachable`.
    """
    hashes = database.column(f"{_SQL}.unreachable")
    [(file_change_count, entity_version_count)] = database.rows(f"{_SQL}.counts")
    if hashes:
        for layer in catalog.LAYERS:
            delete_facts(database, layer, hashes)
        for derivation in catalog.DERIVATIONS:
            if _ERASING_STATEMENT in sqlfiles.sections(derivation.sql):
                database.run(f"{derivation.sql}.{_ERASING_STATEMENT}")
    event_count = database.value(f"{_SQL}.erase_from_events")
    return Forgotten(tuple(hashes), file_change_count, entity_version_count, event_count)
