"""Putting together what the notes need to know of each commit."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from attrs import evolve

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import BlobReader
from gitledger.git.text import decode_text
from gitledger.topics.files.changelog_names import is_fragment
from gitledger.topics.notes.changelogs import OwnEntry, read_entries
from gitledger.topics.notes.changes import NotedCommit
from gitledger.topics.questions import Questions
from gitledger.topics.releases.manifests import short_name

_MOST_BYTES = 1 << 17  # New entries stand near the top.
_UNSHIPPED_ROLES = {"test", "example", "doc"}


def read_commits(
    ledger: Questions, rows: Sequence[dict[str, Any]], grouping: Iterable[Sequence[Any]]
) -> Iterator[NotedCommit]:
    """Complete the rows of `notes.commits`. Only git knows under which heading a changelog's entry stands."""
    features = {commit: (feature, is_by_scope) for commit, feature, is_by_scope in grouping}
    with ExitStack() as stack:
        blobs = None
        if any(not is_fragment(file["path"]) for row in rows for file in row["changelogs"]):
            with suppress(NotARepositoryError):
                blobs = stack.enter_context(BlobReader(stack.enter_context(ledger.repository.sealed_briefly())))
        for row in rows:
            entries = [entry for file in row.pop("changelogs") for entry in _own_entries(file, blobs)]
            feature, is_by_scope = features.get(row["hash"], (None, False))
            yield NotedCommit(**row, feature=feature, is_grouped_by_scope=is_by_scope, own_entries=entries)


def _own_entries(file: Mapping[str, str], blobs: BlobReader | None) -> list[OwnEntry]:
    entries = read_entries(file["path"], file["added"])
    if entries and blobs and not is_fragment(file["path"]) and (whole := blobs.read(file["blob"], _MOST_BYTES)):
        return read_entries(file["path"], file["added"], decode_text(whole))
    return entries


def as_seen_from(commit: NotedCommit, names: Collection[str], roles: Collection[str] | None) -> NotedCommit:
    """Return a commit as one package sees it, given the package's names and the roles of the files that change there.

    `roles` is None if the package was somewhere else at the time.
    """
    own = set(map(short_name, names))
    entries = [each for each in commit.own_entries if not (own and each.package) or short_name(each.package) in own]
    if roles is None or any(entry.package for entry in entries):
        return evolve(commit, own_entries=entries)
    if (commit.own_entries and not entries) or (commit.touches_source and _UNSHIPPED_ROLES.issuperset(roles)):
        return evolve(commit, own_entries=[], is_breaking=False, touches_source="source" in roles, is_about_others=True)
    return evolve(commit, own_entries=entries)
