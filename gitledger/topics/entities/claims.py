"""Where a message names what may be an entity's id, and which of those places claim that the commit works on it."""

import re
from functools import lru_cache
from typing import NamedTuple

from gitledger.topics.messages.ids import ID_RANGE, ids_in_range, is_distinctive_id, plain_id
from gitledger.topics.messages.issues import Mention, MentionFinder, once_each
from gitledger.topics.messages.message import Message
from gitledger.topics.patterns import LETTER, LETTER_OR_DIGIT, Pattern, lower

_LONGEST_SHORTHAND_RANGE = 30

# "work-445/446/462", "work-185, 186", "work-195-199" or "work-195 to 199".
_SHORTHAND = Pattern(r"[a-z]+-\d{1,9}(?:(?:(?:/|, ?(?:and )?| [+&] )\d{1,9}\b)+|(?:-| to )\d{1,9}(?:[^\w-]|$))")
_SHORTHAND_RANGE = Pattern(r"\d(-| to )\d")
_NUMBER = re.compile("[0-9]+")
_NUMBERED_ID = r"\w+-\d+(?:\.\d+)*\b"
_OPENING_ID = Pattern(f"^{_NUMBERED_ID}")
_ID_FINDERS = (
    MentionFinder(rf"{LETTER_OR_DIGIT}+(?:[-_.]{LETTER_OR_DIGIT}+)+|{LETTER}+\d+\b"),  # "work-12-login" or "t12"
    MentionFinder(rf"\b{LETTER}+ \d+(?:\.\d+)*{LETTER}?\b|{ID_RANGE}"),  # "pep 572", "story 1.2" or a range
    MentionFinder(_SHORTHAND.source),
)
_NUMBERED_IDS = MentionFinder(rf"\b{_NUMBERED_ID}")

# One or more numbered ids in a row, as in "t-1 (login) and t-2".
_RUN = (
    r"[`*\[]*[a-z]+-[a-z]*\d[\w.]*[`*\]]*"
    r"(?:(?: \([^()\d\n]*\))?(?:[-/,&+– ]|\.\.|and|through|to)+(?:[a-z]+-)?\d[\w.]*)*"
)
# A merge's target is no more its topic than a revert's quotation is.
_MERGED_OR_REVERTED = Pattern(r"^(merge .*?) into .*|^revert\b.*")
# Ids that a subject only points at, as in "unblocks T-2", "regression from T-1" or "add task T-3".
_POINTED_AT = Pattern(
    r"\b(?:see|cf\.?|e\.g\.,?|after|before|until|since|from|by|(?:un)?like|than|not|(?:un)?block(?:s|ing)?|needs"
    r"|(?:prepar\w+|prep|groundwork|needed|ready) for|related(?: to)?:?|(?:broken|introduced|found|regression) in"
    r"|add|create|file|plan|draft|propose|reopen|defer|archive|renumber)"
    rf" (?:(?:the|an?|new|follow-up|task|issue|bug|epic|spec|item)s? )*{_RUN}"
)
# A line of a body is about an entity if it opens with its id, or with a word such as "Implements".
_CLAIMING_LINE = Pattern(
    rf"(?m)^(?:[-*] +)?(?:{_RUN}(?::| [-–—] )"
    r"|(?:implement(?:s|ed)?|complete[sd]?|finishe[sd]|addresses|part of|(?:task|issue|story|ticket|bead)s?:)"
    rf":? +(?:task |issue |epic )?{_RUN})"
)


class NamedId(NamedTuple):
    """What may be an entity's id, as `plain_id` spells it, and how a message names it."""

    name: str
    closes: bool
    is_in_subject: bool
    """Whether the subject is about it, or the title or the branch of what the commit merges."""
    has_line: bool
    """Whether a line of the body is about it."""


def ids_named_by(message: Message) -> list[NamedId]:
    """Return all in a message that may be an id.

    >>> from gitledger.topics.messages.message import parse_message
    >>> [(each.name, each.is_in_subject) for each in ids_named_by(parse_message("WORK-012: log in, unblocks WORK-13"))]
    [('work-12', True), ('work-13', False)]
    """
    subject, body = lower(message.subject), lower(message.body)
    if not (mentions := ids_in(f"{subject}\n{body}")):
        return []
    in_subject = _names_in([_claiming_part(line) for line in {subject, lower(message.title)}])
    on_lines = _names_in(_CLAIMING_LINE.every(body))
    return [NamedId(name, closes, name in in_subject, name in on_lines) for name, closes in mentions]


def ids_in(text: str) -> list[Mention]:
    """Return all that may be an id in a text in lower case.

    That is a whole word, the start of one as in the branch name `work-12-login`, a type and a number, or each id of a
    range or of shorthand.
    """
    written = [mention for finder in _ID_FINDERS for mention in finder.each_in(text)]
    written += _NUMBERED_IDS.closed_together(text)
    found = (Mention(name, closes) for words, closes in written for name in _readings(words))
    return once_each(found)


@lru_cache(maxsize=1 << 14)
def _readings(words: str) -> list[str]:
    ids = [*ids_in_range(words), _OPENING_ID.first(words) or ""]
    if _SHORTHAND.is_all_of(words):
        ids += _ids_in_shorthand(words)
    return [name for name in map(plain_id, dict.fromkeys(ids)) if is_distinctive_id(name)]


def _ids_in_shorthand(words: str) -> list[str]:
    """Return the ids that shorthand stands for. Numbers that are shorter or far away count something else."""
    prefix, numbers = words.partition("-")[0], _NUMBER.findall(words)
    if _SHORTHAND_RANGE.is_in(words):
        first, last = int(numbers[0]), int(numbers[1])
        return [f"{prefix}-{n}" for n in range(first, last + 1)] if last - first < _LONGEST_SHORTHAND_RANGE else []
    fewest_digits = max(len(numbers[0]), 2 if "," in words else 1)
    return [f"{prefix}-{int(number)}" for number in numbers if len(number) >= fewest_digits]


def _claiming_part(subject: str) -> str:
    """Return a subject without the ids that it only points at."""
    own_words = _MERGED_OR_REVERTED.replace(subject, lambda whole: _MERGED_OR_REVERTED.first(whole, 1) or "")
    return _POINTED_AT.remove(own_words)


def _names_in(lines: list[str]) -> set[str]:
    return {name for name, _ in ids_in("\n".join(lines))} if lines else set()
