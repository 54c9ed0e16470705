"""Finds the tasks that a change works on, and the recorded decisions behind the code that it touches."""

from collections.abc import Iterator

from gitledger.config import EntitiesConfig
from gitledger.git.blobs import BlobReader
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.entities.claims import ids_in, ids_named_by
from gitledger.topics.entities.commit_reader import EntityReader
from gitledger.topics.entities.versions import PartChange
from gitledger.topics.messages.ids import plain_id
from gitledger.topics.messages.message import parse_message
from gitledger.topics.patterns import lower
from gitledger.topics.review.change import ProposedChange
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.records import TiedEntity


def find_entities(
    database: Database, history: BaseHistory, git: SealedGit, change: ProposedChange, config: EntitiesConfig
) -> list[TiedEntity]:
    """Return the entities that are tied to a change, with the status and criteria that they have after it."""
    with BlobReader(git) as blobs:
        edited = EntityReader(git, blobs, config).compare(change.entries, change.base)
    claims = [{"name": name, "reason": reason} for name, reason in _claims(change)]
    parts = database.keep("review/plans.parts", edited=list(map(_as_row, edited)), ancestors=history.ancestors)
    rows = database.records("review/plans.tied", parts=parts, claims=claims, **history._asdict())
    return [TiedEntity(**row) for row in rows]


def _claims(change: ProposedChange) -> Iterator[tuple[str, str]]:
    """Yield each id that the change's messages or its branch claim to work on, with the reason."""
    for commit in change.commits:
        for named in ids_named_by(parse_message(commit.subject, commit.body)):
            if named.is_in_subject:
                yield named.name, "a subject names it"
            if named.has_line:
                yield named.name, "a line of a message is about it"
            if named.closes:
                yield named.name, "a message closes it"
    yield from ((name, "the branch is named for it") for name, _ in ids_in(lower(change.branch)))


def _as_row(change: PartChange) -> dict[str, object]:
    snapshot, old = change.part.snapshot, change.old
    ticked = {box.text for box in old.snapshot.criteria if box.is_checked} if old else set()
    return {
        "path": change.part.path,
        "old_path": (old or change.part).path,
        "old_place": (old or change.part).place,
        "id": change.part.label.id,
        "edited_plain_id": plain_id(change.part.label.id),
        "type": snapshot.type,
        "title": snapshot.title,
        "status": snapshot.attributes.get("status") or None,
        "old_status": old and old.snapshot.attributes.get("status"),
        "open_criteria": [box.text for box in snapshot.criteria if not box.is_checked],
        "ticks": any(box.is_checked and box.text not in ticked for box in snapshot.criteria),
        "is_deleted": change.is_deleted,
    }
