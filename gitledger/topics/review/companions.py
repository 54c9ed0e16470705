"""Finds the files that usually change together with a change's files: any that it forgot, and its tests."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import find_blobs
from gitledger.git.sealed import SealedGit
from gitledger.git.text import decode_text
from gitledger.store.database import Database, KeptRows
from gitledger.topics.review.history import BaseHistory
from gitledger.topics.review.patches import ParsedPatch
from gitledger.topics.review.records import Companion, TestToRun, Undone

WEIGHTS = {
    "always": -4.59,
    "strength": 1.73,
    "joint strength": 5.78,
    "strength of the others": -1.1,
    "has a leftover": 1.5,
    "is a test": 0.63,
    "is a test, and the change has one": -1.26,
    "is a test or doc, and the code grows": 0.17,
    "only one file changes": 0.19,
}
"""The weights of a logistic regression for whether a file was forgotten.

`python -m benchmarks.companions` fits them.
"""
_LEAST_CHANCE = 0.2
_LEAST_TIMES_TOGETHER = 3
_NEARLY_ALWAYS = 0.8
_MOST_COMPANIONS = 5
_MOST_TESTS = 5
_MOST_BYTES_SEARCHED = 1 << 20
# A version such as `1.2.3`, or a compound identifier such as `max_size` or `maxSize`. Neither may start inside a run of
# its characters. Otherwise each character of a long constant in hex would start a new search.
_NAME_OR_VERSION = re.compile(rb"(?<!\d)\d++(?:\.\w+){2,}|\b(?=\w{6})\w+?(?:_|[a-z][A-Z])\w+")
_LEAST_SHARED_LINE_BYTES = 20
_LONGEST_LEFTOVER_SHOWN = 80


class CompanionCandidate(NamedTuple):
    """A file that the change does not touch, and how often it has changed together with those that it does."""

    path: str
    role: str
    partner: str
    """The file of the change with which it has changed most."""
    together_count: int
    last_count: int
    """How many recent commits to the partner were looked at. `together_count` of them changed this file too."""
    strength: float
    """The share of the partner's commits that changed this file too, with recent commits weighing more."""
    joint_strength: float
    """The same share for the commits to all files of the change."""
    change_has_a_test: bool
    rival_strength: float = 0
    """The sum of the other candidates' `joint_strength`.

    If many files often change along, no single one is required.
    """
    leftover: str | None = None
    """A name, version or line that the change removes, and that this file still has."""


def find_candidates(
    database: Database,
    history: BaseHistory,
    pairs: KeptRows,
    git: SealedGit,
    base: str,
    patches: Mapping[str, ParsedPatch],
) -> list[CompanionCandidate]:
    """Return the files of the base that have most often changed together with the files of the change."""
    rows = database.rows("review/companions.candidates", pairs=pairs, touched=history.touched)
    found = [CompanionCandidate(*row) for row in rows]
    blobs, (words, lines) = find_blobs(git, base, [each.path for each in found]), _dropped(patches)
    with BlobReader(git) as reader:
        texts = {path: reader.read(blob, _MOST_BYTES_SEARCHED) for path, blob in blobs.items() if words or lines}
    present = [each for each in found if each.path in blobs]
    total = sum(each.joint_strength for each in present)
    return [
        each._replace(
            rival_strength=total - each.joint_strength, leftover=_leftover(texts.get(each.path) or b"", words, lines)
        )
        for each in present
    ]


def regression_inputs(candidate: CompanionCandidate, patches: Mapping[str, ParsedPatch]) -> dict[str, float]:
    """Return a candidate's inputs to the regression, under the names that `WEIGHTS` uses."""
    edits = patches[candidate.partner].edits_beyond_layout if candidate.partner in patches else []
    growth = sum(edit.added_tokens.total() - edit.removed_tokens.total() for edit in edits)
    is_test, is_doc = candidate.role == "test", candidate.role == "doc"
    return {
        "always": 1,
        "strength": candidate.strength,
        "joint strength": candidate.joint_strength,
        "strength of the others": candidate.rival_strength,
        "has a leftover": bool(candidate.leftover) and not is_doc,
        "is a test": is_test,
        "is a test, and the change has one": is_test and candidate.change_has_a_test,
        "is a test or doc, and the code grows": (is_test or is_doc) * math.log1p(max(growth, 0)),
        "only one file changes": len(patches) == 1,
    }


def probability_forgotten(inputs: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    """Return the probability that a file with these inputs was forgotten."""
    return 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in inputs.items())))


def choose_companions(candidates: Sequence[CompanionCandidate], patches: Mapping[str, ParsedPatch]) -> list[Companion]:
    """Return the candidates that are worth a warning, the likeliest first."""
    chosen = []
    for each in (each for each in candidates if each.together_count >= _LEAST_TIMES_TOGETHER or each.leftover):
        confidence = probability_forgotten(regression_inputs(each, patches))
        # A file that nearly always changes with its partner is reported, whatever the regression says.
        nearly_always_changes = each.together_count / (each.last_count + 2) >= _NEARLY_ALWAYS
        if confidence >= _LEAST_CHANCE or nearly_always_changes:
            chosen.append(Companion(each.path, round(confidence, 2), _reason(each)))
    return sorted(chosen, key=lambda each: -each.confidence)[:_MOST_COMPANIONS]


def find_tests(
    database: Database, history: BaseHistory, pairs: KeptRows, git: SealedGit, base: str | None
) -> list[TestToRun]:
    """Return the tests that the change edits, and those that go with its files."""
    rows = database.rows("review/companions.tests", pairs=pairs, **history._asdict())
    present = find_blobs(git, base, [path for path, _, is_changed in rows if not is_changed]) if base else {}
    edited = [TestToRun(path, reason) for path, reason, is_changed in rows if is_changed]
    return edited + [TestToRun(path, reason) for path, reason, _ in rows if path in present][:_MOST_TESTS]


def with_tests_of(undone: Sequence[Undone], others: Sequence[TestToRun]) -> list[TestToRun]:
    """Return the tests that came with the undone commits, followed by the other tests."""
    reasons = dict[str, str]()
    for each in undone:
        for path in each.tests:
            reasons.setdefault(path, f"it came with {each.hash[:7]}, which this undoes")
    return [*starmap(TestToRun, reasons.items()), *(each for each in others if each.path not in reasons)]


def _reason(candidate: CompanionCandidate) -> str:
    counts = f"{candidate.together_count} of its last {candidate.last_count} changes"
    leftover = f", and still has `{candidate.leftover}`, which this removes" if candidate.leftover else ""
    return f"changed with {candidate.partner} in {counts}{leftover}"


def _dropped(patches: Mapping[str, ParsedPatch]) -> tuple[set[bytes], set[bytes]]:
    """Return the names and versions, and the lines, that the change removes and writes nowhere else."""
    edits = [edit for patch in patches.values() for edit in patch.edits_beyond_layout]
    removed = {line.strip() for edit in edits for line in edit.removed}
    kept = {line.strip() for edit in edits for line in edit.above + edit.added + edit.below}
    words = set(_words(b"\n".join(removed))).difference(_words(b"\n".join(kept)))
    return words, {line for line in removed - kept if len(line) >= _LEAST_SHARED_LINE_BYTES}


def _leftover(text: bytes, words: set[bytes], lines: set[bytes]) -> str | None:
    """Return the longest of the removed lines, or else of the removed words, that a file's text still contains."""
    found = lines.intersection(map(bytes.strip, text.split(b"\n"))) or words.intersection(_words(text) if words else ())
    return decode_text(max(sorted(found), key=len))[:_LONGEST_LEFTOVER_SHOWN] if found else None


def _words(text: bytes) -> Iterator[bytes]:
    return (found[0] for found in _NAME_OR_VERSION.finditer(text))
