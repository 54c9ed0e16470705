"""What the rules know about one commit: its message without boilerplate, and the shape of its change."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from gitledger.topics.fixes.judging import body_cues, subject_cues
from gitledger.topics.fixes.judging.habits import habitual_phrases, issue_phrases
from gitledger.topics.fixes.judging.security import admits_a_vulnerability, find_advisories, is_about_a_dependency
from gitledger.topics.fixes.judging.shape import Shape
from gitledger.topics.messages.message import Message
from gitledger.topics.messages.subjects import FEATURE_TYPES
from gitledger.topics.messages.upkeep import RELEASE
from gitledger.topics.patterns import Pattern, lower, spaced

_UNSPACED_SCRIPT = Pattern(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")
_LONGEST_QUOTE = 60


class MessageWithoutHabits(NamedTuple):
    """A message without the project's habits."""

    words: str
    """The title in lower case, with names from code and phrases that only look like cues replaced by `_`."""
    body: str
    """The body, without the unticked boxes of a template."""
    issue_phrases: list[str]


class Evidence:
    """One commit, prepared for the rules. The message is analysed lazily, because the shape alone often decides."""

    def __init__(
        self, message: Message, shape: Shape, habits: Collection[str] = (), keywords: Sequence[str] = ()
    ) -> None:
        self.message = message
        self.shape = shape
        self.subject = message.subject if shape.is_merge else message.title
        """The title. For a merge it is the subject, because a merge's title describes the commits that it brings in."""
        self.advisories = find_advisories(self.subject, message.body, shape)
        self._habits = habits
        self._keywords = keywords

    @cached_property
    def action(self) -> str:
        """The title after prefixes such as `fix(cart):`, in lower case and with names from code replaced by `_`."""
        return subject_cues.NAME_IN_CODE.replace(self.message.action, "_")

    @cached_property
    def own(self) -> MessageWithoutHabits:
        """What the author wrote for this commit in particular, without the project's habits."""
        message = self.message
        title, body, issues = message.title, message.body, issue_phrases(message.subject, message.body)
        for phrase in habitual_phrases(body, issues, self._habits) if self._habits else ():
            title, body = title.replace(phrase, ""), body.replace(phrase, "")
            issues = [each for each in issues if each != phrase]
        words = subject_cues.NON_CUES.replace(lower(title), "_")
        return MessageWithoutHabits(words, body_cues.UNTICKED_LINE.remove(body) if "[ ]" in body else body, issues)

    @property
    def keyword(self) -> str | None:
        """A keyword from the setting fixes.keywords that occurs in the subject, if any does."""
        return _keyword_in(self.message.subject, self._keywords) if self._keywords else None

    @cached_property
    def announces_feature(self) -> bool:
        if self.message.type in FEATURE_TYPES:
            return True
        return subject_cues.FEATURE.is_in(self.action) and not subject_cues.FALSE_FEATURE.is_in(self.action)

    @property
    def announces_release(self) -> bool:
        return "release" in (self.message.type, self.message.scope) or RELEASE.is_in(self.message.action)

    @property
    def admits_a_vulnerability(self) -> bool:
        is_admitted = admits_a_vulnerability(self.message.body) and admits_a_vulnerability(self.own.body)
        return is_admitted and not is_about_a_dependency(self.subject, self.shape)

    @property
    def claims_a_fix(self) -> bool:
        return subject_cues.CLAIM.is_in(self.own.words)


def quote(cue: Pattern, text: str) -> str:
    """Return the part of a text that matches a cue, in quotation marks."""
    return in_quotes((cue.first(text) or "").strip(" ,;:&+.("))


def in_quotes(words: str) -> str:
    """Return some words in quotation marks, cut to a length that suits a verdict's reason."""
    return f'"{words[:_LONGEST_QUOTE]}"'


def _keyword_in(subject: str, keywords: Sequence[str]) -> str | None:
    """A keyword must be a whole word, except in scripts that put no spaces between words."""
    present = (keyword for keyword in keywords if lower(keyword) in lower(subject))
    return min(
        (each for each in present if spaced(each) in spaced(subject) or _UNSPACED_SCRIPT.is_in(each)), default=None
    )
