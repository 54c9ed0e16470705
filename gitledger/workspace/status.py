"""How far a data set is behind its repositories."""

from collections.abc import Mapping, Sequence

from gitledger.records import RepoState, RepoStatus
from gitledger.workspace.dataset import DataSet, Entry, rename_persons
from gitledger.workspace.refresh import stale_views
from gitledger.workspace.schema import stored_schema
from gitledger.workspace.survey import Member


def repo_statuses(data_set: DataSet, members: Sequence[Member], entries: Mapping[str, Entry]) -> list[RepoStatus]:
    """Return the state of each repository that the workspace or its data set has, by name."""
    present, renames, statuses = {member.name: member for member in members}, rename_persons(entries), []
    for name in sorted({*present, *entries}):
        member, entry = present.get(name), entries.get(name, Entry(name, ""))
        cause = (member and member.cause) or entry.cause
        state = "gone" if not member or member.is_gone else "broken" if cause else _state_of(member, entry)
        view_count = sum(data_set.has(entry, view, renames[name]) for view in entry.written)
        ledger = str(member.ledger) if member and member.ledger else entry.ledger or None
        statuses.append(RepoStatus(name, state, state == "current", entry.commit_count, view_count, ledger, cause))
    return statuses


def is_whole(data_set: DataSet) -> bool:
    """Tell whether every view that is built has been written from each sound repository's last update."""
    if not (schema := stored_schema(data_set)):
        return False
    entries = data_set.entries()
    renames = rename_persons(entries)
    sound = (entry for entry in entries.values() if not entry.cause)
    is_stale = any(stale_views(data_set, entry, schema.values(), renames[entry.name]) for entry in sound)
    return bool(entries) and not is_stale and not data_set.is_unfinished


def _state_of(member: Member, entry: Entry) -> RepoState:
    return "not indexed" if not entry.generation else "current" if member.is_current else "behind"
