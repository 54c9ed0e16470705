"""One search for a text, top to bottom."""

from collections.abc import Mapping
from typing import Any

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import read_blobs
from gitledger.git.text import decode_text
from gitledger.render.values import counted
from gitledger.store.database import Database
from gitledger.topics.questions import Questions
from gitledger.topics.search.files import Candidate, History, Match, best_files, best_tests
from gitledger.topics.search.records import FoundCommit, FoundEntity, Search

_SIMILAR_COMMITS = 60
_MOST_BYTES_OF_A_FILE = 1 << 19
_MOST_BYTES_READ = 1 << 25


def rank(ledger: Questions, text: str, filters: Mapping[str, Any], limit: int) -> Search:
    """Search an open ledger, and the files of its HEAD."""
    database, is_filtered = ledger.database, any(value is not None for value in filters.values() if value is not False)
    matches, candidates, remarks = find_candidates(ledger, text, filters, limit)
    scores = {each["hash"]: each["score"] for each in matches}
    rows = {row["hash"]: row for row in database.records("search.commits", hashes=list(scores))}
    entities = []
    if database.value("entities.exist"):
        entities = database.records("search.entities", text=text, is_filtered=is_filtered, limit=limit, **filters)
    return Search(
        commits=[FoundCommit(**rows[commit], score=score) for commit, score in scores.items()],
        files=best_files(candidates, text)[:limit],
        tests=best_tests(candidates)[:limit],
        entities=[FoundEntity(**row) for row in entities],
        remarks=remarks,
    )


def find_candidates(
    ledger: Questions, text: str, filters: Mapping[str, Any], commit_count: int
) -> tuple[list[dict[str, Any]], list[Candidate], list[str]]:
    """Return the best commits, the files at HEAD with all that is known of them, and remarks on what is not."""
    database = ledger.database
    with database.alongside(
        "search.history", text=text, count=commit_count, similar_count=_SIMILAR_COMMITS, **filters
    ) as from_history:
        files = database.rows("search.files", path=filters["path"], is_glob=filters["is_glob"])
        contents, remarks = _read_contents(ledger, {path: blob for path, _, blob in files if blob})
        by_content = _match(database, text, contents)
        by_path = _match(database, text, {path: path for path, _, _ in files})
    [(matches, evidence)] = from_history.result()
    histories = {each.pop("path"): History(**each) for each in evidence or ()}
    has_window = any(filters[name] is not None for name in ("since", "until", "hashes", "author"))
    candidates = [
        Candidate(
            path,
            role,
            contents.get(path, ""),
            histories.get(path, History()),
            *(found.get(path, Match()) for found in (by_content, by_path)),
        )
        for path, role, _ in files
        if path in histories or not has_window
    ]
    return matches or [], candidates, remarks


def _match(database: Database, text: str, documents: Mapping[str, str]) -> dict[str, Match]:
    rows = database.rows("search.matching_documents", text=text, keys=[*documents], texts=[*documents.values()])
    return {key: Match(*rest) for key, *rest in rows}


def _read_contents(ledger: Questions, blobs: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Read the start of each file, as far as the budget goes."""
    try:
        with ledger.sealed_git() as git:
            read = read_blobs(git, list(blobs.values()), _MOST_BYTES_OF_A_FILE, _MOST_BYTES_READ)
    except NotARepositoryError:
        return {}, ["There is no repository here, so files are ranked by their history and paths alone."]
    contents = {path: decode_text(read[blob]) for path, blob in blobs.items() if blob in read}
    if unread := len(blobs) - len(contents):
        why = f"git lacks them, or they are beyond the {_MOST_BYTES_READ >> 20} MiB that changed last"
        return contents, [f"The words of {counted(unread, 'file')} were not read: {why}. A path narrows the search."]
    return contents, []
