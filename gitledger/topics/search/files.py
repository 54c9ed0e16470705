"""Ranks the files at HEAD by how likely each is to be the one that a search text is about.

A file's score is a weighted sum of signals, each between 0 and 1, such as how well its words match the text.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gitledger.render.values import counted
from gitledger.topics.search.frames import named_files
from gitledger.topics.search.records import FoundFile

WEIGHTS = {
    "its words": 2.6,
    "similar commits": 2.9,
    "its path": 1.2,
    "activity": 0.3,
    "defines": 2.2,
    "is named": 3.0,
    "is no source": -1.8,
}
"""The weight of each signal in a file's score. `python -m benchmarks.searching` fits them."""

_STOP_WORDS = {"and", "for", "that", "the", "this", "which", "with"}
# Only this many of the best files are scanned for definitions.
_MOST_FILES_SCANNED = 60
_WORD = re.compile(r"\w{3,}")
# Matches a definition and captures its name: a keyword such as `def` followed by the name, a function signature as in C
# or Java, or `const name = (`.
_DEFINITION = re.compile(
    r"""^[ \t]*+(?: (?:[\w()]++[ ])*? (?:def|class|fn|func|function|struct|enum|trait|interface|type|module|\#define)
        [ ](?:\([^)\n]*+\)[ ])? (\w++) (?!\.|[ ](?!extends|implements|struct|interface)[a-z]{2})  # Not prose.
    | (?!return|new|else|throw|await|yield|raise|assert|if|while|and|or|not)
        (?:[\w<>\[\]:*]++[ ]++\**+)++ (\w++)\([^;\n]*+$
    | (?:export[ ])?const[ ](\w++)[ ]=[ ](?:async[ ])?\( )""",
    re.VERBOSE | re.MULTILINE,
)


class Match(NamedTuple):
    """How a file's content or path matches the text."""

    relevance: float = 0
    """From 0 to 1, relative to the best file."""
    phrase: str | None = None
    """An id or a quoted phrase from the text that the file contains word for word."""
    terms: Sequence[str] = ()


class FileActivity(NamedTuple):
    """How often a file has changed recently, and how often the commits that match the text changed it."""

    activity: float = 0
    similarity: float | None = None
    similar_count: int | None = None
    similar_fix_count: int | None = None
    example: str | None = None


class FileAtHead(NamedTuple):
    """A file at HEAD, with the evidence from its history, its content and its path."""

    path: str
    role: str
    content: str
    history: FileActivity
    by_content: Match
    by_path: Match


class Weighed(NamedTuple):
    """A candidate file with the value of each signal in `WEIGHTS`."""

    candidate: FileAtHead
    signals: dict[str, float]
    defined: list[str]
    """The identifiers from the text that the file defines, the most significant first."""

    def score(self, weights: Mapping[str, float] = WEIGHTS) -> float:
        return sum(weights[name] * value for name, value in self.signals.items())


def best_files(files: Sequence[Weighed], text: str) -> list[FoundFile]:
    """Return the files, best first, each with the reasons for it.

    A file whose path is the whole text comes first. If the text is a single line, the files that contain an exact
    phrase of it come next. Otherwise the score decides, except that tests follow all other files.
    """
    is_short = "\n" not in text.strip()
    ranked = sorted(
        files,
        key=lambda each: (
            each.candidate.path != text.strip(),
            not (is_short and each.candidate.by_content.phrase),
            each.candidate.role == "test",
            -each.score(),
            each.candidate.path,
        ),
    )
    return [FoundFile(each.candidate.path, "; ".join([*_reasons(each, text)][:2])) for each in ranked]


def best_tests(candidates: Sequence[FileAtHead]) -> list[FoundFile]:
    """Return the tests that similar commits changed."""
    tests = [each for each in candidates if each.role == "test" and each.history.similarity]
    tests.sort(key=lambda each: (-(each.history.similarity or 0) * (1 + each.by_path.relevance), each.path))
    return [FoundFile(each.path, _changed_by(each.history)) for each in tests]


def weigh(candidates: Sequence[FileAtHead], text: str, project: Sequence[str] = ()) -> list[Weighed]:
    """Compute the signals of each file that matches the text by its content, its path or its commits.

    `project` has the package names that the project may be installed under.
    """
    matching = [
        each for each in candidates if each.by_content.relevance or each.by_path.relevance or each.history.example
    ]
    named = named_files(text, [each.path for each in matching], project)
    most_similar = max((each.history.similarity or 0 for each in matching), default=0) or 1
    most_active = max((each.history.activity for each in matching), default=0) or 1
    weighed = [
        Weighed(
            each,
            {
                "its words": each.by_content.relevance,
                "similar commits": math.sqrt((each.history.similarity or 0) / most_similar),
                "its path": each.by_path.relevance,
                "activity": math.log1p(each.history.activity) / math.log1p(most_active),
                "defines": 0,
                "is named": named.get(each.path, 0),
                "is no source": each.role != "source",
            },
            [],
        )
        for each in matching
    ]
    _add_definitions(sorted(weighed, key=Weighed.score, reverse=True)[:_MOST_FILES_SCANNED], text)
    return weighed


def _add_definitions(files: Sequence[Weighed], text: str) -> None:
    """Fill in the signal "defines" and the list `defined` of each file.

    An identifier counts three times if it is in the text's first line, and for less the more files define it.
    """
    words, title = set(_WORD.findall(text)) - _STOP_WORDS, set(_WORD.findall(text.strip().partition("\n")[0]))
    defined = [words.intersection(map("".join, _DEFINITION.findall(each.candidate.content))) for each in files]
    definers = Counter(name for own in defined for name in own)
    worth = {name: (1 + 2 * (name in title)) / count for name, count in definers.items()}
    totals = [math.log1p(sum(map(worth.__getitem__, own))) for own in defined]
    for each, own, total in zip(files, defined, totals, strict=True):
        each.signals["defines"] = total and total / max(totals)
        each.defined.extend(sorted(own, key=lambda name: (-worth[name], name)))


def _reasons(file: Weighed, text: str) -> Iterator[str]:
    own = file.candidate
    if own.by_content.phrase:
        yield f'has "{own.by_content.phrase}"'
    if file.signals["is named"]:
        yield "the text names it"
    if own.history.example:
        yield _changed_by(own.history)
    if file.defined:
        yield f"defines {', '.join(file.defined[:2])}"
    if own.by_content.terms:
        yield f"has the words {_as_written(own.by_content.terms, text)}"
    elif own.by_path.relevance:
        yield f"its path has {_as_written(own.by_path.terms, text) or own.by_path.phrase}"


def _as_written(terms: Sequence[str], text: str) -> str:
    """Return the stemmed terms as the text spells them, such as "parsing" for "pars"."""
    found = ((term, re.search(f"{re.escape(term)}(?:ing|ed|es|e|s)?", text.lower())) for term in terms)
    return ", ".join(written[0] if written else term for term, written in found)


def _changed_by(history: FileActivity) -> str:
    fixes, commits = history.similar_fix_count, history.similar_count or 0
    what = counted(fixes, "similar fix", "similar fixes") if fixes else counted(commits, "similar commit")
    return f"changed by {what}, {'such as ' * ((fixes or commits) > 1)}{(history.example or '')[:7]}"
