"""What the rules know about one commit: its own words, the cues that they show, and the shape of its change."""

from collections.abc import Collection, Sequence

from attrs import define

from gitledger.topics.fixes.judging import body_cues, subject_cues
from gitledger.topics.fixes.judging.habits import habitual_phrases, issue_phrases
from gitledger.topics.fixes.judging.security import NamedAdvisories, find_advisories
from gitledger.topics.fixes.judging.shape import Shape
from gitledger.topics.messages.message import Message
from gitledger.topics.messages.subjects import FEATURE_TYPES
from gitledger.topics.messages.upkeep import RELEASE
from gitledger.topics.patterns import Pattern, lower, spaced

_UNSPACED_SCRIPT = Pattern(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")
_LONGEST_QUOTE = 60


@define
class Evidence:
    """One commit, made ready for the rules. Most commits are settled by few of them, so the rest is not worked out."""

    message: Message
    shape: Shape
    subject: str
    """The title in lower case. For a merge it is the subject, because the title tells of the commits that it brings."""
    words: str
    """The title in lower case, without habits, names in code and phrases that only look like cues."""
    action: str
    """What follows the title's prefixes, without names in code."""
    own_body: str
    """The body without habits and empty boxes."""
    own_issue_phrases: list[str]
    in_words: set[Pattern]
    """The cues of `subject_cues` that `words` shows."""
    in_action: set[Pattern]
    advisories: NamedAdvisories
    keyword: str | None
    """A keyword of the settings that the subject has."""

    @property
    def opens_like_a_feature(self) -> bool:
        return subject_cues.FEATURE in self.in_action

    @property
    def announces_feature(self) -> bool:
        if self.message.type in FEATURE_TYPES:
            return True
        return subject_cues.FEATURE in self.in_action and subject_cues.SEEMING_FEATURE not in self.in_action

    @property
    def announces_release(self) -> bool:
        return "release" in (self.message.type, self.message.scope) or RELEASE.is_in(self.message.action)

    @property
    def claims_a_fix(self) -> bool:
        return subject_cues.CLAIM in self.in_words


def gather_evidence(
    message: Message, shape: Shape, habits: Collection[str] = (), keywords: Sequence[str] = ()
) -> Evidence:
    """Take out of a message what is not the commit's own, and find the cues in the rest."""
    issues = issue_phrases(message.subject, message.body)
    habitual = habitual_phrases(message.body, issues, habits)
    subject = lower(message.subject if shape.is_merge else message.title)
    words = subject_cues.NO_OWN_WORDS.replace(lower(_without(message.title, habitual)), "_")
    action = subject_cues.NAME_IN_CODE.replace(message.action, "_")
    own_body = _without(message.body, habitual)
    return Evidence(
        message=message,
        shape=shape,
        subject=subject,
        words=words,
        action=action,
        own_body=body_cues.UNTICKED_LINE.remove(own_body) if "[ ]" in own_body else own_body,
        own_issue_phrases=[phrase for phrase in issues if phrase not in habitual],
        in_words=subject_cues.CUES.found_in(words),
        in_action=subject_cues.CUES.found_in(action),
        advisories=find_advisories(subject, message.body, shape),
        keyword=_keyword_in(message.subject, keywords) if keywords else None,
    )


def quote(cue: Pattern, text: str) -> str:
    """Return the words of a text that show a cue, in quotation marks."""
    return in_quotes((cue.first(text) or "").strip(" ,;:&+.("))


def in_quotes(words: str) -> str:
    """Return some words of a message as a reason quotes them."""
    return f'"{words[:_LONGEST_QUOTE]}"'


def _without(text: str, phrases: Sequence[str]) -> str:
    for phrase in phrases:
        text = text.replace(phrase, "")
    return text


def _keyword_in(subject: str, keywords: Sequence[str]) -> str | None:
    """A keyword must be a whole word, except in scripts that put no spaces between words."""
    present = (keyword for keyword in keywords if lower(keyword) in lower(subject))
    return min(
        (each for each in present if spaced(each) in spaced(subject) or _UNSPACED_SCRIPT.is_in(each)), default=None
    )
