"""Warnings and errors about a data set that is outdated or incomplete. A partial answer must not look complete."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial

from gitledger.errors import LayerNotBuiltError, WorkspaceError
from gitledger.records import RepoState, RepoStatus
from gitledger.workspace.dataset import DataSet, RepoRecord, rename_persons
from gitledger.workspace.refresh import stale_views
from gitledger.workspace.schema import ViewSchema, stored_schema
from gitledger.workspace.survey import Member

_MAX_NAMES_IN_A_MESSAGE = 5
_log = logging.getLogger(__name__)


class Caveats:
    """Warns one reader of shallow or broken repositories and of outdated views. Each repository is named only once."""

    def __init__(self, data_set: DataSet) -> None:
        self._data_set = data_set
        self.entries: dict[str, RepoRecord] = {}
        self.reload()
        if shallow := [name for name, entry in self.entries.items() if entry.is_shallow]:
            _log.warning(
                "history is cut off in shallow clones, until `git fetch --unshallow`: %s", _first_names(shallow)
            )

    def reload(self) -> None:
        """Read the entries again, and warn of the repositories that have broken since they were last read."""
        named, self.entries = failures_among(self.entries), self._data_set.entries()
        self._renames = cache(partial(rename_persons, self.entries))
        for name, cause in failures_among(self.entries).items():
            if name not in named:
                _log.warning("%s is broken, so its rows are old or missing: %s", name, cause)

    def require_written(self, view: ViewSchema) -> None:
        """Refuse a view that has not been written for any repository, so that it does not look empty."""
        if layer := missing_layer(self.entries, view):
            hint = f"Run `gitledger index -W PATH --with {layer}`."
            raise LayerNotBuiltError(f"the layer {layer} is not built in every repository", hint)
        if self.is_unwritten(view):
            hint = "`gitledger index -W PATH` writes it, or says why it cannot."
            raise WorkspaceError(f"the view {view.name} has not been written", hint)

    def is_unwritten(self, view: ViewSchema) -> bool:
        """Tell whether no repository has a partition of a view, as when an earlier release wrote the data set."""
        return bool(self.entries) and not any(view.name in entry.written for entry in self.entries.values())

    def outdated(self, view: str) -> list[RepoRecord]:
        """Return the repositories whose partition of a view is missing or old."""
        return [
            each for name, each in self.entries.items() if not self._data_set.has(each, view, self._renames()[name])
        ]

    def warn_if_old(self, view: ViewSchema) -> None:
        """Warn of a view's outdated partitions. Raise an error for a damaged one, because its rows may be wrong.

        Broken repositories are left out of the warning, since they have had their own.
        """
        outdated = self.outdated(view.name)
        if damaged := [each.name for each in outdated if view.name in each.current_views(self._renames()[each.name])]:
            cause = f"the partition of {view.name} is damaged or gone for: {_first_names(damaged)}"
            raise WorkspaceError(cause, "`gitledger index -W PATH` writes it again.")
        if stale := [each.name for each in outdated if not each.cause]:
            _log.warning("%s is old or missing, until `gitledger index -W`, for: %s", view.name, _first_names(stale))
        if self._data_set.is_unfinished:
            _log.warning("an update of the data set has not finished, so repositories may be missing")


def warn_of_strays(data_set: DataSet, views: Iterable[str]) -> None:
    """Warn of files in the views' folders that are not partitions."""
    if strays := [str(file.relative_to(data_set.folder)) for view in views for file in data_set.stray_files(view)]:
        _log.warning(
            "left out files that other programs may read as rows of %s: %s", data_set.folder, _first_names(strays)
        )


def failures_among(entries: Mapping[str, RepoRecord]) -> dict[str, str]:
    """Return the cause of each broken repository."""
    return {name: entry.cause for name, entry in sorted(entries.items()) if entry.cause}


def missing_layer(entries: Mapping[str, RepoRecord], view: ViewSchema) -> str | None:
    """Return the deep layer that a view needs, unless every repository that is not broken has it."""
    built = [view.layer in each.layers for each in entries.values() if not each.cause or view.layer in each.layers]
    return None if built and all(built) else view.layer


def _first_names(names: Collection[str]) -> str:
    more = len(names) - _MAX_NAMES_IN_A_MESSAGE
    return ", ".join(sorted(names)[:_MAX_NAMES_IN_A_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")


def repo_statuses(data_set: DataSet, members: Sequence[Member], entries: Mapping[str, RepoRecord]) -> list[RepoStatus]:
    """Return the state of each repository that the workspace or its data set has, by name."""
    present, renames, statuses = {member.name: member for member in members}, rename_persons(entries), []
    for name in sorted({*present, *entries}):
        member, entry = present.get(name), entries.get(name, RepoRecord(name, ""))
        cause = (member and member.cause) or entry.cause
        state = "gone" if not member or member.is_gone else "broken" if cause else _state_of(member, entry)
        damaged = data_set.damaged_views(entry, own_renames := renames.get(name, {}))
        if damaged and state in ("current", "behind"):
            state, cause = "damaged", f"not as written, until `gitledger index -W`: {', '.join(damaged)}"
        view_count = len(entry.current_views(own_renames)) - len(damaged)
        ledger = str(member.ledger) if member and member.ledger else entry.ledger or None
        statuses.append(RepoStatus(name, state, state == "current", entry.commit_count, view_count, ledger, cause))
    return statuses


def is_whole(data_set: DataSet) -> bool:
    """Tell whether every built view has been written from the last update of each repository that is not broken."""
    if not (schema := stored_schema(data_set)):
        return False
    entries = data_set.entries()
    renames = rename_persons(entries)
    sound = (entry for entry in entries.values() if not entry.cause)
    is_stale = any(stale_views(data_set, entry, schema.values(), renames[entry.name]) for entry in sound)
    return bool(entries) and not is_stale and not data_set.is_unfinished


def _state_of(member: Member, entry: RepoRecord) -> RepoState:
    return "not indexed" if not entry.generation else "current" if member.is_current else "behind"
