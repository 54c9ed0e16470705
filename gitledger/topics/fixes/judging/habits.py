"""Finds a project's habits: phrases on nearly every commit, such as a ticket, "Closes #12" or a line of a template.

A habit says nothing about any one commit, so it is removed before the commit is judged. Habits are compared by their
form, which is the phrase in lower case with its numbers, tickets and URLs replaced by `#`.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from gitledger.topics.fixes.judging.body_cues import CLOSED_ISSUE
from gitledger.topics.messages.issues import is_standard
from gitledger.topics.patterns import IN_MESSAGES, Pattern, lower

_FEWEST_COMMITS = 12

# The "(#12)" of a pull request does not count as a ticket.
_ISSUE_IN_A_SUBJECT = IN_MESSAGES.add(rf"{CLOSED_ISSUE}|(?-i:\b[A-Z][A-Z0-9_]+-\d+\b)|(?i:\bbug #?\d{{3,}})")
_WHAT_VARIES = Pattern(r"https?://\S+|\b[a-z][a-z0-9_]+-\d+|#?\d+")
# A line needs two words to be a habit. Removing a shorter one would also cut it out of other lines.
_WORDS = Pattern(r"\w\w\W+\w")


def issue_phrases(subject: str, body: str) -> list[str]:
    """Return how a message refers to issues, word for word.

    >>> issue_phrases("SHOP-7: round down", "It is neater. Closes #12")
    ['SHOP-7', 'Closes #12']
    """
    phrases = _ISSUE_IN_A_SUBJECT.every(subject) + CLOSED_ISSUE.every(body)
    return [phrase for phrase in phrases if not is_standard(phrase.rpartition(" ")[2])]


def find_habits(messages: Sequence[tuple[str, str]]) -> set[str]:
    """Return the forms that at least two thirds of some (subject, body) pairs have. Too few messages give none.

    >>> find_habits([("Round down", f"Closes #{number}") for number in range(12)])
    {'closes #'}
    """
    if len(messages) < _FEWEST_COMMITS:
        return set()
    counts = Counter[str]()
    for subject, body in messages:
        counts.update({*map(_form_of_line, body.split("\n")), *map(_form, issue_phrases(subject, body))} - {""})
    return {form for form, count in counts.items() if 3 * count >= 2 * len(messages)}


def habitual_phrases(body: str, issues: Sequence[str], habits: Collection[str]) -> list[str]:
    """Return those lines of a body and those phrases about issues that are habits, the longest first."""
    found, lowered = {phrase for phrase in issues if _form(phrase) in habits}, lower(body)
    for habit in habits:
        # For speed, a line's form is computed only if the line contains the habit's longest fixed text.
        if (words := max(habit.split("#"), key=len)) in lowered:
            lines = zip(body.split("\n"), lowered.split("\n"), strict=True)
            found.update(
                [line for line, in_lower_case in lines if words in in_lower_case and _form_of_line(line) == habit]
            )
    return sorted(found, key=lambda phrase: (-len(phrase), phrase))


@lru_cache(maxsize=4096)
def _form_of_line(line: str) -> str:
    return _form(line) if _WORDS.is_in(line) else ""


def _form(phrase: str) -> str:
    """Return a phrase in lower case, with its numbers, tickets and URLs replaced by `#`."""
    return _WHAT_VARIES.replace(lower(phrase.strip(" \t\r")), "#")
