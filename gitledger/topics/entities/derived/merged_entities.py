"""Finds what the merges on HEAD's first-parent line did to entities."""

from collections.abc import Iterator, Mapping

from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_with_parents
from gitledger.git.records import TreeDifference
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.entities.commit_reader import EntityReader
from gitledger.topics.entities.parsing.parse import is_record_file


def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, config: Config) -> None:
    """Store the entity changes of the merges that are new on HEAD's first-parent line.

    A merge that simply takes one parent's file has no row in `raw.entity_versions`, so git must be asked.
    """
    if not database.value("entities/derived/merged_entities.has_versions"):  # The next statement costs ten times this.
        return
    first_parents = dict[str, str](
        database.rows("entities/derived/merged_entities.merges", hashes=change and change.moved)
    )
    if not first_parents:
        return
    paths, rows = set(database.column("entities/derived/merged_entities.paths")), []
    with BlobReader(git) as blobs:
        reader = EntityReader(git, blobs, config.entities)
        for merge, entries in _compare(git, first_parents):
            for entry in (entry for entry in entries if entry.path in paths):
                digests = {"": entry.blob}
                if is_record_file(entry.path):
                    olds, news = reader.differing_parts(entry, first_parents[merge])
                    digests = dict.fromkeys(olds) | {place: part.digest for place, part in news.items()}
                rows += [(merge, entry.path, place, digest) for place, digest in digests.items()]
    database.run("entities/derived/merged_entities.forget", hashes=list(first_parents))
    database.append("derived.merged_entities", ["hash", "path", "place", "blob"], rows)


def _compare(git: SealedGit, first_parents: Mapping[str, str]) -> Iterator[tuple[str, list[TreeDifference]]]:
    """Diff each merge against its first parent in one run of git. Skip merges whose trees a partial clone lacks."""
    left = dict(first_parents)
    while left:
        try:
            for merge, entries in compare_with_parents(git, dict(left)):
                del left[merge]
                yield merge, entries
        except GitError:
            stopped_at = next(iter(left))
            if not git.find_missing([stopped_at]):
                raise
            del left[stopped_at]
