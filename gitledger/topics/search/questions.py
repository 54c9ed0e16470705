"""The questions of `search`."""

import logging
from typing import TYPE_CHECKING

from gitledger.errors import QueryError
from gitledger.topics.questions import Questions, require_limit
from gitledger.topics.source import question
from gitledger.topics.window import ALL_HISTORY, Window

if TYPE_CHECKING:
    from gitledger.topics.search.records import Search

DEFAULT_LIMIT = 8
LONGEST_TEXT = 100_000
"""The longest search text, in characters. A much longer one could not be passed to git as an argument."""
_log = logging.getLogger(__name__)


class SearchQuestions(Questions):
    """The questions of `search`. In each, `path` is a file, folder or glob, and without a range they cover HEAD."""

    @question
    def search(
        self, text: str, window: Window = ALL_HISTORY, *, path: str | None = None, limit: int | None = None
    ) -> "Search":
        """Return the commits, files and entities that some words or a whole issue are about."""
        from gitledger.topics.search.ranking import rank  # Slow to import.

        text = text.encode(errors="surrogateescape").decode(errors="replace").replace("\0", " ").lstrip("\ufeff")
        _require_size(text.strip(), limit)
        return rank(self, text, self.search_filters(window, path), DEFAULT_LIMIT if limit is None else limit)

    @question
    def search_string(
        self, string: str, window: Window = ALL_HISTORY, *, path: str | None = None, limit: int | None = None
    ) -> "Search":
        """Return the commits that `git log -M -S` finds, newest first. This may build the layer `words` first."""
        from gitledger.topics.search.strings import search_string

        _require_argument_for_git(string, limit)
        return search_string(self, string.encode(errors="surrogateescape"), self.search_filters(window, path), limit)

    @question
    def search_regex(
        self, regex: str, window: Window = ALL_HISTORY, *, path: str | None = None, limit: int | None = None
    ) -> "Search":
        """Return the commits that `git log -M -G` finds, newest first. This may build the layer `diffs` first."""
        from gitledger.topics.search.regexes import search_regex

        _require_argument_for_git(regex, limit)
        return search_regex(self, regex, self.search_filters(window, path), limit)

    @question
    def count_files_without_lines(self) -> int:
        """Count the changed files whose lines `diff_lines` lacks in part or whole, as they are too large or missing."""
        return int(self.database.value("search/pickaxe.unread_file_count"))

    def search_filters(self, window: Window, path: str | None) -> dict[str, object]:
        """Return the arguments of `staging.searched_commits`."""
        if not (place := self.find_path(path) if path else None) and path:
            _log.warning("history has no path %r", path)
        found, is_glob = place or (path or None, False)
        return {**self._in_window(window), "path": found, "is_glob": is_glob}


def _require_argument_for_git(text: str, limit: int | None) -> None:
    _require_size(text, limit)
    if "\0" in text:
        raise QueryError("git cannot search for a NUL character", "Search for the text before or after it.")


def _require_size(text: str, limit: int | None) -> None:
    require_limit(limit)
    if not text:
        raise QueryError("there is nothing to search for", "Give some words, or paste an issue.")
    if len(text) > LONGEST_TEXT:
        raise QueryError(f"the text has over {LONGEST_TEXT:,} characters", "Give its title and the part that fails.")
