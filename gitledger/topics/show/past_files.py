"""Explains `REV:PATH`: a file as it was in a release or a commit."""

import sys

from gitledger.errors import GitError, QueryError, suggest
from gitledger.git.blobs import BlobReader, count_lines, is_binary
from gitledger.git.lookups import compare_trees
from gitledger.git.text import decode_text
from gitledger.topics.questions import Questions
from gitledger.topics.search.frames import named_files
from gitledger.topics.show.parts import Facts, Parts, ask_about_past_file
from gitledger.topics.show.things import Past

_LONGEST_TEXT = 4000
_FILES_TO_CHOOSE_FROM = 5


def find_past_file(ledger: Questions, commit: str, revision: str, written: str) -> tuple[str, Past]:
    """Find a file in a commit, and return its path and blob.

    `written` is the path that the user gave. It may be that of an installed copy, as in a traceback.
    """
    with ledger.sealed_git() as git:
        try:
            entries = compare_trees(git, None, commit)
        except GitError as error:
            if git.find_missing([commit]):
                cause = f"the repository lacks the files of {revision}, as a partial clone does"
                raise QueryError(cause, "Fetch them first.") from error
            raise
    blobs = {entry.path: entry.blob for entry in entries if entry.blob and not entry.is_submodule}
    exact = [path for path in ledger.paths_for(written) if path in blobs]
    matches = named_files(written, list(blobs), ledger.database.column("search.project_names")) if not exact else ()
    paths = exact[:1] or sorted(path for path in matches if written.endswith(path.rpartition("/")[2]))
    if len(paths) > 1:
        some = ", ".join(paths[:_FILES_TO_CHOOSE_FROM]) + ", …" * (len(paths) > _FILES_TO_CHOOSE_FROM)
        raise QueryError(f"{written!r} may be several files of {revision}: {some}", "Give more of its path.")
    if not paths:
        hint = suggest(written, list(blobs)) or "Name a file that it has, with or without :LINE."
        raise QueryError(f"{revision} has no file {written!r}", hint)
    return paths[0], Past(commit, blobs[paths[0]], is_inferred=not exact)


def explain_past_file(ledger: Questions, path: str, then: Past) -> tuple[Facts, Parts, list[str]]:
    """Return a file's text and its history up to a commit, and the fixes that HEAD has had to it since."""
    facts, parts = ask_about_past_file(ledger.database, path, then.commit)
    with ledger.sealed_git() as git, BlobReader(git) as blobs:
        content = blobs.read(then.blob, sys.maxsize)
        is_text = content is not None and not is_binary(content)
        line_count = count_lines(git, [then.blob])[then.blob] if is_text else None
    text = as_excerpt(content.removesuffix(b"\n")) if content and is_text else None
    remarks = ["The repository lacks its content."] * (content is None)
    if text and len(text) > _LONGEST_TEXT:
        remarks.append(f"This is only the start of its text. Add :LINE, or see all with `git show {then.blob[:12]}`.")
    successors = ledger.database.column("show/past_file.at_head", key=path, commit=then.commit)
    own = {"as_of": then.commit, "blob": then.blob, "line_count": line_count, "text": text}
    return facts | own | {"is_absent_from_head": not successors, "paths_at_head": successors}, parts, remarks


def as_excerpt(content: bytes) -> str:
    """Return some text of a file, with an ellipsis in place of what is too long to show."""
    text = decode_text(content)
    return text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)
