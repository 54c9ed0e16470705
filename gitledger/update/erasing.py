"""Erasing what a draft holds of commits that no ref reaches: always their source, and on request everything."""

from collections import defaultdict

from gitledger import catalog, sqlfiles
from gitledger.records import Forgotten
from gitledger.store.database import Database
from gitledger.store.facts import delete_facts
from gitledger.update.agenda import Agenda
from gitledger.update.movement import Movement

_SQL = "update/erasing"
_MOST_COMMITS_TO_COMPARE = 1000
_SECTION_OF_A_DERIVATION = "erase_unreachable"


def erase_what_must_go(database: Database, agenda: Agenda, movement: Movement, *, is_resumed: bool) -> bool:
    """Erase what an update may not leave behind, and tell whether that must leave the files' unused space too.

    A resumed draft may have facts of commits that were gone before any update showed them.
    """
    is_text_gone = False
    if agenda.is_seeded:
        is_text_gone = bool(erase_everything(database).hashes)
    elif movement.change.departed or agenda.remakes_history or is_resumed:
        is_text_gone = _erase_source(database, movement.commits.added)
    dropped = (layer for layer in catalog.LAYERS if layer.is_source and layer.name in agenda.request.drop_layers)
    return is_text_gone or any(is_resumed or layer.name in agenda.recorded.layers for layer in dropped)


def _erase_source(database: Database, added: list[str]) -> bool:
    """Erase the text of files, and tell whether any of it is gone from the ledger's rows for good.

    Such text must leave the files' unused space too, which costs a copy of every row. After an amend or a rebase the
    commits that were added mostly have the same text, and then that can wait until those go as well.
    A layer that loses something reads the commit again if it comes back.
    """
    whole_layers = {layer.name: layer for layer in catalog.LAYERS if layer.is_source}
    holders = defaultdict[str, list[str]](list)
    for layer, commit in database.rows(f"{_SQL}.holding_source", layers=list(whole_layers)):
        holders[layer].append(commit)
    if not (hashes := list(set().union(*holders.values()))):
        return False
    are_many = len(hashes) + len(added) > _MOST_COMMITS_TO_COMPARE
    is_gone = are_many or database.value(f"{_SQL}.has_source_of_its_own", hashes=hashes, others=added)
    for name in holders.keys() & whole_layers:
        delete_facts(database, whole_layers[name], holders[name])
    if "changes" in holders:
        for statement in ("erase_source_of_changes", "erase_changelog_entries", "outdate_changes"):
            database.run(f"{_SQL}.{statement}", hashes=holders["changes"])
    return bool(is_gone)


def erase_everything(database: Database) -> Forgotten:
    """Erase all but the hashes in the events and the ref events.

    Most derivations drop a commit's rows when it leaves. One that keeps something has a statement that erases it.
    """
    hashes = database.column(f"{_SQL}.unreachable")
    [(file_change_count, entity_version_count)] = database.rows(f"{_SQL}.counts")
    if hashes:
        for layer in catalog.LAYERS:
            delete_facts(database, layer, hashes)
        for derivation in catalog.DERIVATIONS:
            if _SECTION_OF_A_DERIVATION in sqlfiles.sections(derivation.sql):
                database.run(f"{derivation.sql}.{_SECTION_OF_A_DERIVATION}")
    event_count = database.value(f"{_SQL}.erase_from_events")
    return Forgotten(tuple(hashes), file_change_count, entity_version_count, event_count)
