"""Regular expressions for text that comes from a repository.

They run on RE2, where a search takes linear time whatever the text. It is the engine that DuckDB has too. In RE2,
`\\w`, `\\d` and `\\b` know only ASCII, and `$` is the very end of the text unless `(?m)` is set.

A call costs a few microseconds, so a rule that every commit passes through may use Python's `re` instead, for a pattern
that plainly cannot backtrack.
"""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property, lru_cache
from threading import Lock
from typing import Any

import re2

# Unicode's class of letters takes RE2 milliseconds to compile. So a letter is defined as anything outside these few
# blocks of punctuation and symbols.
NON_WORD_CHARACTERS = (
    r"\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xbf×÷،؛؟।॥\x{2000}-\x{2bff}\x{3000}-\x{303f}\x{fe00}-\x{fe6f}\x{ff00}-\x{ff0f}"
    r"\x{ff1a}-\x{ff20}\x{ff3b}-\x{ff40}\x{ff5b}-\x{ff65}\x{1f000}-\x{1ffff}"
)
LETTER = rf"[^\d{NON_WORD_CHARACTERS}]"
LETTER_OR_DIGIT = f"[^{NON_WORD_CHARACTERS}]"

_SPACES = " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"


class Pattern:
    """A regular expression that is compiled when it is first used. A group that takes no part in a match is empty."""

    def __init__(self, source: str, among: "PatternSet | None" = None) -> None:
        self.source = source
        self._among = among

    def __str__(self) -> str:
        """Return the source, so that an f-string can build one pattern from others."""
        return self.source

    @cached_property
    def _compiled(self) -> Any:
        return re2.compile(self.source.encode())  # On bytes, the library need not count characters for each match.

    def is_in(self, text: str) -> bool:
        """Tell whether any part of a text matches."""
        if self._among:
            return self in self._among.found_in(text)
        return self._compiled.search(text.encode()) is not None

    def is_all_of(self, text: str) -> bool:
        """Tell whether a whole text matches."""
        return self._compiled.fullmatch(text.encode()) is not None

    def first(self, text: str, group: int = 0) -> str | None:
        """Return the first match, or one of its groups."""
        if self._among and self not in self._among.found_in(text):
            return None
        found = self._compiled.search(text.encode())
        return found and (found[group] or b"").decode()

    def groups(self, text: str) -> list[str] | None:
        """Return all groups of the first match."""
        found = self._compiled.search(text.encode())
        return found and [group.decode() for group in found.groups(b"")]

    def every(self, text: str, group: int = 0) -> list[str]:
        """Return each match, or one group of each."""
        if self._among and self not in self._among.found_in(text):
            return []
        return [(found[group] or b"").decode() for found in self._compiled.finditer(text.encode())]

    def replace(self, text: str, replacement: str | Callable[[str], str], *, only_first: bool = False) -> str:
        """Return a text with each match replaced: by some plain text, or by what a function makes of the match."""
        if self._among and self not in self._among.found_in(text):
            return text
        encoded, pieces, end = text.encode(), list[str](), 0
        for found in self._compiled.finditer(encoded):
            start, next_end = found.span()
            new = replacement if isinstance(replacement, str) else replacement(encoded[start:next_end].decode())
            pieces += encoded[end:start].decode(), new
            end = next_end
            if only_first:
                break
        return "".join(pieces) + encoded[end:].decode() if pieces else text

    def remove(self, text: str) -> str:
        """Return a text without its matches."""
        return self.replace(text, "")


def can_compile(source: str) -> bool:
    """Tell whether RE2 accepts a pattern. It refuses a repetition count above 1,000, and a huge pattern."""
    options = re2.Options()
    options.log_errors = False
    try:
        re2.compile(source.encode(), options)
    except re2.error:
        return False
    return True


class PatternSet:
    """A group of patterns that are tested against the same texts, which is much faster than testing each alone.

    When any of them is tested against a text, all are tried in one pass, which takes about as long as trying one. The
    result is cached. Only a pattern that was found needs a second search, to get the text that it matches.
    """

    def __init__(self) -> None:
        self._lock = Lock()  # One thread may import more patterns while another asks.
        self._patterns: tuple[Pattern, ...] = ()
        self.found_in = _searcher(())
        """Returns those of the patterns that match any part of a text."""

    def add(self, source: str) -> Pattern:
        """Make a pattern that belongs to this set."""
        with self._lock:
            self._patterns += (pattern := Pattern(source, self),)
            self.found_in = _searcher(self._patterns)
        return pattern


def _searcher(patterns: Sequence[Pattern]) -> Callable[[str], Collection[Pattern]]:
    @cache
    def compiled() -> Any:
        together = re2.Set.SearchSet()
        for pattern in patterns:
            together.Add(pattern.source)
        together.Compile()
        return together

    @lru_cache(maxsize=4)
    def search(text: str) -> Collection[Pattern]:
        numbers = compiled().Match(text.encode())
        return set(map(patterns.__getitem__, numbers)) if numbers else ()

    return search


IN_MESSAGES = PatternSet()
"""The patterns, from all topics, that are searched for in a commit's unmodified subject and body."""


def any_of(words: str) -> str:
    r"""Turn a comma-separated list of words and phrases into a pattern. `*` is any letters; a space may be a hyphen.

    >>> any_of("leak*, data loss")
    '\\b(?:leak\\w*|data[- ]loss)\\b'
    """
    return r"\b(?:" + re.sub(r",\s+", "|", words).replace("*", r"\w*").replace(" ", "[- ]") + r")\b"


def lower(text: str) -> str:
    """Return a text in lower case, exactly as SQL's `lower` gives it, because the two are compared."""
    # Python would lower `İ` to two characters, and `Σ` to `ς` at the end of a word.
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def trim(text: str) -> str:
    """Strip spaces from both ends of a text, including Unicode's, such as the no-break space."""
    return text.strip(_SPACES)


_LETTER = Pattern(LETTER)
_BETWEEN_WORDS = Pattern(f"[{NON_WORD_CHARACTERS}]+")


def has_letter(text: str) -> bool:
    """Tell whether a text has a letter of any script."""
    return _LETTER.is_in(text)


def spaced(text: str) -> str:
    """Return a text's words in lower case, each between two spaces.

    >>> spaced("Fix: the cart's total")
    ' fix the cart s total '
    """
    return _BETWEEN_WORDS.replace(f" {lower(text)} ", " ")
