"""Classifies a commit: by the first rule that applies, or else by a logistic regression over its signs."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from gitledger.topics.fixes.judging.evidence import Evidence
from gitledger.topics.fixes.judging.rulings import Ruling, ruling_if_no_fix, ruling_on
from gitledger.topics.fixes.judging.security import is_about_a_dependency, names_a_vulnerability
from gitledger.topics.fixes.judging.shape import Shape
from gitledger.topics.fixes.judging.signs import Signs, find_signs
from gitledger.topics.fixes.judging.weights import BASE_WEIGHT, SIGN_WEIGHTS, STEM_WEIGHTS
from gitledger.topics.messages.forges import is_from_private_fork
from gitledger.topics.messages.message import Message

LEAST_CHANCE = 0.45
"""The threshold for a fix. A missed fix is as bad as a false one, and the F1 score is best a little below 0.5."""
LEAST_CHANCE_IN_A_WIDE_NET = 0.2
"""The threshold of `gitledger fixes --all`, for users who want every bug and will filter later."""
MOST_CHANCE_WITHOUT_WORDS = 0.44
"""The cap for a commit with no wording for a fix. Fewer than half of those are fixes, however much they look it."""


class Verdict(NamedTuple):
    """The classification of a commit, before the corrections in the settings."""

    category: str
    confidence: float
    reason: str
    is_about_security: bool
    """If it is a fix, it is a security fix."""
    advisories: list[str]


def judge(message: Message, shape: Shape, habits: Collection[str] = (), keywords: Sequence[str] = ()) -> Verdict:
    """Classify a commit. `habits` come from `find_habits`, and `keywords` from the setting fixes.keywords.

    >>> from gitledger.topics.messages.message import parse_message
    >>> judge(parse_message("Plug a leak when idle"), Shape())[:3]
    ('fix', 0.68, 'subject names a grave symptom: "leak"')
    """
    commit = Evidence(message, shape, habits, keywords)
    named = commit.advisories
    advisories = sorted({*named.in_subject, *named.in_body, *named.in_notes}) if named else []
    return Verdict(*_decide(commit), bool(advisories) or _is_about_security(commit), advisories)


def chance_of_a_fix(signs: Signs) -> float:
    """Return how likely a commit is to be a fix. The weights of its signs add up to the log odds."""
    names = [*(sign.name for sign in signs.words_for), *signs.words_against, *signs.circumstances]
    weights = [SIGN_WEIGHTS.get(name, 0) for name in names] + [STEM_WEIGHTS.get(stem, 0) for stem in signs.stems]
    return round(1 / (1 + math.exp(-BASE_WEIGHT - math.fsum(weights))), 2)


def most_chance(ruling: Ruling | None, signs: Signs) -> float:
    """Return the upper limit on the chance of a fix that the model may give to a commit."""
    return 1 if ruling or signs.words_for else MOST_CHANCE_WITHOUT_WORDS


def _decide(commit: Evidence) -> tuple[str, float, str]:
    ruling = ruling_on(commit)
    if ruling and ruling.confidence is not None:
        return ruling.category, ruling.confidence, ruling.reason
    signs = find_signs(commit)
    chance = min(chance_of_a_fix(signs), most_chance(ruling, signs))
    ruling = ruling or (_by_strongest_sign(signs) if chance >= LEAST_CHANCE else ruling_if_no_fix(commit))
    return ruling.category, chance if ruling.category == "fix" else round(1 - chance, 2), ruling.reason


def _is_about_security(commit: Evidence) -> bool:
    if is_from_private_fork(commit.message.subject) or commit.admits_a_vulnerability:
        return True
    return names_a_vulnerability(commit.subject, commit.shape) and not is_about_a_dependency(
        commit.subject, commit.shape
    )


def _by_strongest_sign(signs: Signs) -> Ruling:
    return Ruling(
        "fix", None, max(signs.words_for, key=lambda sign: (SIGN_WEIGHTS.get(sign.name, 0), sign.name)).reason
    )
