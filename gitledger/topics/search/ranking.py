"""The search for free text, which ranks commits, files, tests and entities. `rank` is the entry point."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gitledger.errors import NotARepositoryError
from gitledger.git.blobs import read_blobs
from gitledger.git.text import decode_text
from gitledger.render.values import counted
from gitledger.store.database import Database
from gitledger.topics.questions import Questions
from gitledger.topics.search.files import FileActivity, FileAtHead, Match, Weighed, best_files, best_tests, weigh
from gitledger.topics.search.frames import words_of_names
from gitledger.topics.search.records import FoundCommit, FoundEntity, Search
from gitledger.topics.search.regressions import NamedRelease, Regression, find_regression
from gitledger.topics.search.versions import claims_in

# A file scores higher if it was changed by one of this many commits whose messages match the text best.
_SIMILAR_COMMITS = 60
_MOST_BYTES_OF_A_FILE = 1 << 19
_MOST_BYTES_READ = 1 << 25


class FromHistory(NamedTuple):
    """The commits that a search has found, each with its `hash` and `score`."""

    matches: list[dict[str, Any]]
    suspects: list[dict[str, Any]]
    """All commits between a release that works and one that fails, if the text names such. Each also has `paths`."""


def rank(ledger: Questions, text: str, filters: Mapping[str, Any], limit: int) -> Search:
    """Search an open ledger, and the files of its HEAD."""
    database, is_filtered = ledger.database, any(value is not None for value in filters.values() if value is not False)
    project = database.column("search.project_names")
    regression = _regression_in(database, text, project)
    between = _commits_between(ledger, regression, filters["hashes"]) if regression else []
    history, candidates, remarks = find_candidates(ledger, text, filters, limit, between)
    files, scores = weigh(candidates, text, project), {each["hash"]: each["score"] for each in history.matches}
    span = None
    if regression and history.suspects:
        scores = dict(list(_suspects_first(history, files).items())[:limit])
        good, bad = regression.good.name, regression.bad.name
        span, count = f"{good}..{bad}", counted(len(history.suspects), "commit")
        remarks.insert(
            0, f"By the text, the fault came between {good} and {bad}. That range has {count}, listed first."
        )
    rows = {row["hash"]: row for row in database.records("search.commits", hashes=list(scores))}
    entities = []
    if database.value("entities.exist"):
        entities = database.records("search.entities", text=text, is_filtered=is_filtered, limit=limit, **filters)
    return Search(
        commits=[FoundCommit(**rows[commit], score=score) for commit, score in scores.items()],
        files=best_files(files, text)[:limit],
        tests=best_tests(candidates)[:limit],
        entities=[FoundEntity(**row) for row in entities],
        remarks=remarks,
        range=span,
    )


def _regression_in(database: Database, text: str, project: Sequence[str]) -> Regression | None:
    if not (claims := claims_in(text)):
        return None
    if any(each.package for each in claims):  # Drop the versions of other packages, which are dependencies.
        ours = words_of_names([*project, *database.column("search.paths")])
        claims = [each for each in claims if not each.package or words_of_names([each.package]) <= ours]
    return find_regression(claims, [NamedRelease(*row) for row in database.rows("search.all_releases")], text)


def _commits_between(ledger: Questions, regression: Regression, within: list[str] | None) -> list[str]:
    hashes = ledger.commits_between(regression.good.hash, regression.bad.hash)
    return hashes if within is None else sorted(set(hashes).intersection(within))


def _suspects_first(history: FromHistory, files: Sequence[Weighed]) -> dict[str, float]:
    """Return the score of each commit, best first, with the suspects above the commits that merely match the text.

    Only a commit whose hash is in the text ranks above a suspect. A commit's message seldom mentions the bug that it
    introduces, so the score of a suspect's best file counts as much as that of its message.
    """
    file_scores = {each.candidate.path: max(each.score(), 0) for each in files}
    best_file = max(file_scores.values(), default=0) or 1
    best_message = max(each["score"] for each in history.suspects) or 1
    floor = max((each["score"] for each in history.matches), default=0)
    scores = {each["hash"]: each["score"] for each in history.matches}
    # A suspect gets between 1 and 3 more than the best match, so a commit that the text names needs 3 more.
    for each in history.suspects:
        own_file = max((file_scores.get(path, 0) for path in each["paths"]), default=0)
        scores[each["hash"]] = round(floor + 1 + each["score"] / best_message + own_file / best_file, 6)
    scores |= {each["hash"]: each["score"] + floor + 3 for each in history.matches if each["is_named"]}
    return dict(sorted(scores.items(), key=lambda each: -each[1]))


def find_candidates(
    ledger: Questions, text: str, filters: Mapping[str, Any], commit_count: int, between: Sequence[str] = ()
) -> tuple[FromHistory, list[FileAtHead], list[str]]:
    """Return the best commits, the files at HEAD with their evidence, and remarks about files that were not read."""
    database = ledger.database
    with database.rows_in_parallel(
        "search.history",
        text=text,
        count=commit_count,
        similar_count=_SIMILAR_COMMITS,
        between=list(between),
        **filters,
    ) as from_history:
        files = database.rows("search.files", path=filters["path"], is_glob=filters["is_glob"])
        contents, remarks = _read_contents(ledger, {path: blob for path, _, blob in files if blob})
        by_content = _match(database, text, contents)
        by_path = _match(database, text, {path: path for path, _, _ in files})
    [(matches, evidence, suspects)] = from_history.result()
    histories = {each.pop("path"): FileActivity(**each) for each in evidence or ()}
    has_window = any(filters[name] is not None for name in ("since", "until", "hashes", "author"))
    candidates = [
        FileAtHead(
            path,
            role,
            contents.get(path, ""),
            histories.get(path, FileActivity()),
            *(found.get(path, Match()) for found in (by_content, by_path)),
        )
        for path, role, _ in files
        if path in histories or not has_window
    ]
    return FromHistory(matches or [], suspects or []), candidates, remarks


def _match(database: Database, text: str, documents: Mapping[str, str]) -> dict[str, Match]:
    rows = database.rows("search.matching_documents", text=text, keys=[*documents], texts=[*documents.values()])
    return {key: Match(*rest) for key, *rest in rows}


def _read_contents(ledger: Questions, blobs: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Read the start of each file until the total size limit is reached. Return the contents and any remarks."""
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
