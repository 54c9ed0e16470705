"""Finds the signs of a commit, which are the binary input features of the logistic regression.

`weights.py` has the weight of each sign, so fit the weights again after any change here.

A sign's name is worded to serve as the reason for a verdict.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gitledger.topics.fixes.judging import body_cues, subject_cues
from gitledger.topics.fixes.judging.evidence import Evidence, in_quotes, quote
from gitledger.topics.fixes.judging.shape import Shape
from gitledger.topics.messages.upkeep import IN_ACTIONS
from gitledger.topics.patterns import Pattern

_PLAIN_SIGNS = {
    subject_cues.FIX_WORD: "subject speaks of a fix",
    subject_cues.FAILURE_WORD: "subject names a failure",
    subject_cues.CORRECTION_WORD: "subject speaks of a correction",
    subject_cues.GRAVE_SYMPTOM: "subject names a grave symptom",
}
# Hints count only where there is no plain sign, because beside one they would count the same evidence twice.
_HINTS = {
    subject_cues.SYMPTOM: "subject names a symptom",
    subject_cues.GUARD: "subject has guard wording",
    subject_cues.CAREFUL_VERB: "subject opens with a careful verb",
    body_cues.FIXES_IT: "body says that this is the fix",
    body_cues.ERROR: "body speaks of an error",
    body_cues.SYMPTOM: "body names a symptom",
    body_cues.CONSEQUENCE: "body tells of a consequence",
}
_DETAILS = {
    subject_cues.CONDITION: "subject names a condition",
    subject_cues.EDGE_CASE: "subject names an edge case",
    subject_cues.ERROR_HANDLING: "subject speaks of errors or checks",
    body_cues.BUG: "body names a bug",
    body_cues.REPORT: "body credits a report",
}
_AGAINST = {
    subject_cues.PROSE: "subject speaks of prose or style",
    subject_cues.STYLE: "subject speaks of prose or style",
    subject_cues.TESTS: "subject speaks of tests",
    subject_cues.TIDYING: "subject speaks of tidying",
    subject_cues.WISH: "subject speaks of a wish",
    subject_cues.VAGUENESS: "subject is vague",
    subject_cues.REFACTORING: "subject announces a refactoring",
    subject_cues.IMPROVEMENT: "subject announces upkeep",
    body_cues.WISH: "body speaks of a wish",
    body_cues.ADDITION: "body announces an addition",
    body_cues.TIDYING: "body speaks of tidying",
}

# A changelog's new entry that opens with the word, or is a file with a name like 12.bugfix.rst.
_FIX_NOTE = Pattern(r"(?im)^\W*fix(?:e[sd])? [a-z`]|\.(?:bugfix|fix|fixed|security)(?:\.\w+){0,2}$")
_WORD = re.compile("[a-z]{3,}")
_LETTERS_OF_A_STEM = 5
_Found = list[tuple[Pattern, str]]
"""Each cue that matches a commit, with the text that it matches in."""


class Sign(NamedTuple):
    """A sign in the wording that speaks for a fix, with the text in which it was found, if that is worth quoting."""

    name: str
    text: str = ""
    cue: Pattern | None = None
    """The pattern that picks the words to quote from `text`. If it is None, the whole text is quoted."""

    @property
    def reason(self) -> str:
        if self.cue:
            return f"{self.name}: {quote(self.cue, self.text)}"
        return f"{self.name}: {in_quotes(self.text)}" if self.text else self.name


class Signs(NamedTuple):
    """All the inputs of the model for one commit."""

    words_for: list[Sign]
    words_against: set[str]
    circumstances: list[str]
    """Signs such as the size of the change. Their meaning varies between projects, so they are fitted separately."""
    stems: list[str]
    """The first letters of each distinct word of the subject. This unites most forms of a word without a stemmer."""


def find_signs(commit: Evidence) -> Signs:
    """Return the signs that a commit shows."""
    (words, body, issue_phrases), action = commit.own, commit.action
    found = [(cue, words) for cue in subject_cues.IN_TITLES.found_in(words)]
    found += [(cue, action) for cue in IN_ACTIONS.found_in(action)]
    found += [(cue, body) for cue in body_cues.IN_OWN_BODY.found_in(body)]
    # The crash in "add a crash reporter" is what the feature is about.
    is_only_a_feature = commit.announces_feature and not subject_cues.FIX_BESIDE_A_FEATURE.is_in(words)
    plain = [] if is_only_a_feature else _shown(_PLAIN_SIGNS, found)
    words_for = (plain or _shown(_HINTS, found) + _fix_in_body(body)) + _shown(_DETAILS, found) + _other_details(commit)
    circumstances = _circumstances(commit.shape, has_words_for=bool(words_for))
    if issue_phrases and not plain and any(each[:3].lower() == "bug" or " " not in each for each in issue_phrases):
        circumstances.append("names a ticket")
    if action.partition(" ")[0].endswith("ed"):
        circumstances.append("subject is in the past tense")
    stems = [word[:_LETTERS_OF_A_STEM] for word in set(_WORD.findall(action))]
    return Signs(words_for, _words_against(commit, found), circumstances, stems)


def _shown(names: Mapping[Pattern, str], found: _Found) -> list[Sign]:
    return [Sign(names[cue], text, cue) for cue, text in found if cue in names]


def _fix_in_body(body: str) -> list[Sign]:
    if body_cues.FIX_WORD.is_in(body) and body_cues.FIX_WORD.is_in(rest := body_cues.FALSE_FRIENDS.remove(body)):
        return [Sign("body speaks of a fix", rest, body_cues.FIX_WORD)]
    return []


def _other_details(commit: Evidence) -> list[Sign]:
    signs, shape, phrases = [], commit.shape, commit.own.issue_phrases
    if commit.action.startswith("fix"):
        signs.append(Sign('subject starts with "fix"'))
    if shape.announces_fix or (shape.notes and _FIX_NOTE.is_in(shape.notes)):
        signs.append(Sign("the changelog lists it as a fix"))
    # An issue that is closed by a feature or a new public name is as likely a feature request as a bug.
    if phrases and not (shape.adds_api or commit.announces_feature):
        if fixed := [phrase for phrase in phrases if phrase[:3].lower() == "fix"]:
            signs.append(Sign("says that it fixes an issue", fixed[0]))
        elif closed := [phrase for phrase in phrases if phrase[:5].lower() in ("close", "resol")]:
            signs.append(Sign("closes an issue", closed[0]))
    return signs


def _words_against(commit: Evidence, found: _Found) -> set[str]:
    names, words = {_AGAINST[cue] for cue, _ in found if cue in _AGAINST}, commit.own.words
    if ("fix" in words or "correct" in words) and subject_cues.FIX_OF_SURROUNDINGS.is_in(words):
        names.add("subject mends the surroundings")
    if commit.announces_feature:
        names.add("subject announces a feature")
    return names


def _circumstances(shape: Shape, *, has_words_for: bool) -> list[str]:
    """Return the signs in the shape of the change.

    A test counts only beside wording for a fix. Without that, it is as likely the test of a small feature.
    """
    lines, edited_lines = shape.code_lines or 0, shape.edited_lines or 0
    is_small = shape.code_lines is not None and lines <= 30
    is_shown = {
        "edits existing code": edited_lines > 0,
        "a change of over 100 lines": lines > 100,
        "a change of over 200 lines": lines > 200,
        "changes several files of code": shape.code_files > 2,
        "code grows by a few lines": edited_lines > 0 and 2 <= shape.code_growth <= 20,
        "adds a file of code": lines - edited_lines > 10,
        "moves or deletes a file": shape.moves_file,
        "adds a public name": shape.adds_api,
        "adds a check or a handler": shape.adds_guard,
        "changes a test": has_words_for and shape.changes_test,
        "a small change with a new test": has_words_for and shape.adds_test and is_small,
        "changes docs too": shape.changes_docs,
        "changes dependencies too": shape.changes_dependency,
        "changes settings too": shape.main_kind == "code" and shape.changes_settings,
        "changes no source file": shape.main_kind == "settings",
    }
    return [name for name, shown in is_shown.items() if shown]
