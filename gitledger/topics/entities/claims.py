"""Finds the entity ids in a commit message, and tells those that the commit works on from those it only mentions."""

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
_ID_LIST = (
    r"[`*\[]*[a-z]+-[a-z]*\d[\w.]*[`*\]]*"
    r"(?:(?: \([^()\d\n]*\))?(?:[-/,&+– ]|\.\.|and|through|to)+(?:[a-z]+-)?\d[\w.]*)*"
)
# Neither the target branch of a merge nor the subject that a revert quotes says what the commit works on.
_MERGED_OR_REVERTED = Pattern(r"^(merge .*?) into .*|^revert\b.*")
# Ids that a subject only points at, as in "unblocks T-2", "regression from T-1" or "add task T-3".
_POINTED_AT = Pattern(
    r"\b(?:see|cf\.?|e\.g\.,?|after|before|until|since|from|by|(?:un)?like|than|not|(?:un)?block(?:s|ing)?|needs"
    r"|(?:prepar\w+|prep|groundwork|needed|ready) for|related(?: to)?:?|(?:broken|introduced|found|regression) in"
    r"|add|create|file|plan|draft|propose|reopen|defer|archive|renumber)"
    rf" (?:(?:the|an?|new|follow-up|task|issue|bug|epic|spec|item)s? )*{_ID_LIST}"
)
# A line of a body is about an entity if it opens with its id, or with a word such as "Implements".
_CLAIMING_LINE = Pattern(
    rf"(?m)^(?:[-*] +)?(?:{_ID_LIST}(?::| [-–—] )"
    r"|(?:implement(?:s|ed)?|complete[sd]?|finishe[sd]|addresses|part of|(?:task|issue|story|ticket|bead)s?:)"
    rf":? +(?:task |issue |epic )?{_ID_LIST})"
)


class NamedId(NamedTuple):
    """A possible entity id in a message, normalised by `plain_id`, and how the message uses it."""

    name: str
    closes: bool
    is_in_subject: bool
    """Whether the commit works on it according to its subject, or to the title or branch name of what it merges."""
    has_line: bool
    """Whether a line of the body opens with it, as in "T-1: log in" or "Implements T-1"."""


def ids_named_by(message: Message) -> list[NamedId]:
    """Return everything in a message that may be an entity's id.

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
    """Return everything that may be an id in a lower-case text.

    That can be a whole word (`t12`), the start of a word (`work-12` in the branch name `work-12-login`), a type and a
    number (`pep 572`), or each id of a range or of shorthand (`work-445/446`).
    """
    written = [mention for finder in _ID_FINDERS for mention in finder.each_in(text)]
    written += _NUMBERED_IDS.closed_together(text)
    found = (Mention(name, closes) for words, closes in written for name in _possible_ids(words))
    return once_each(found)


@lru_cache(maxsize=1 << 14)
def _possible_ids(words: str) -> list[str]:
    ids = [*ids_in_range(words), _OPENING_ID.first(words) or ""]
    if _SHORTHAND.is_all_of(words):
        ids += _ids_in_shorthand(words)
    return [name for name in map(plain_id, dict.fromkeys(ids)) if is_distinctive_id(name)]


def _ids_in_shorthand(words: str) -> list[str]:
    """Expand shorthand: `work-445/446` gives `work-445` and `work-446`.

    A number with fewer digits than the first, as in "work-445, 3 tests", is not an id. Nor is a very wide range.
    """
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
