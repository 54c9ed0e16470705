"""Describes the new code of an edit, to judge whether it could replace the code that the edit removes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from attrs import frozen

from gitledger.topics.review.check_edits import CheckEdit, compare_checks
from gitledger.topics.review.checks import CodeCheck, Tokens, is_name, tokens_of, word_set, words_of
from gitledger.topics.review.loosening import subject_of
from gitledger.topics.review.patches import Edit, identifiers_in
from gitledger.topics.review.statements import split_statements

_CALL = re.compile(rb"(?<!def )(?<!fn )(?<!func )(?<!function )\b(\w++)!?\(")
_LOGGING_WORDS = word_set(b"log logger logging warn warning warnings print println eprintln console debug info trace")
_NAMES_THAT_OPEN_A_CALL = 3
_MOST_OF_ONE_KIND = 8
_COMMON_WORDS = word_set(
    b"if elif elsif else end unless while until and or not is in return raise throw new self this let const var mut "
    b"_ f pass None null nil NULL undefined true false True False len length"
)


def distinctive_names(tokens: Iterable[bytes]) -> set[bytes]:
    """Return the identifiers among some tokens, without keywords and names such as `self` that occur in any code."""
    return set(filter(is_name, tokens)) - _COMMON_WORDS


@frozen(eq=False)
class Replacement:
    """The checks, calls and names that an edit introduces. Logging statements are ignored, as they replace no check."""

    edit: Edit

    @cached_property
    def checks(self) -> CheckEdit:
        return compare_checks(self.edit)

    @cached_property
    def new_checks(self) -> set[CodeCheck]:
        return {each.check for each in self.checks.gained}

    @cached_property
    def kept(self) -> set[CodeCheck]:
        return {each.check for each in self.checks.kept}

    @cached_property
    def comparisons(self) -> dict[Tokens, list[CodeCheck]]:
        """The new comparisons and limits, by their subject (see `subject_of`)."""
        by_subject = defaultdict[Tokens, list[CodeCheck]](list)
        for check in {each.check for each in self.checks.written} - {each.check for each in self.checks.kept}:
            if subject := subject_of(check):
                by_subject[subject].append(check)
        return {subject: sorted(own)[:_MOST_OF_ONE_KIND] for subject, own in by_subject.items()}

    @cached_property
    def statement_of(self) -> dict[CodeCheck, Tokens]:
        """The tokens of the new statement that contains each check."""
        return {each.check: tokens_of(self.edit.path, each.statement) for each in self.checks.written}

    @cached_property
    def new_calls(self) -> dict[bytes, set[bytes]]:
        """For each name in the added code, the newly called functions that share a statement with it."""
        old_calls, found = set(_calls(self._removed_statements)), defaultdict[bytes, set[bytes]](set)
        for statement in self._added_statements:
            if calls := [each for each in _CALL.findall(statement) if each not in old_calls]:
                for name in identifiers_in(statement):
                    found[name].update(calls[:_MOST_OF_ONE_KIND])
        return dict(found)

    @cached_property
    def checked_names(self) -> set[bytes]:
        """The names in its new checks."""
        return distinctive_names(token for check in self.new_checks for token in check.tokens)

    @cached_property
    def replaces_each_check(self) -> bool:
        """Whether the edit gains as many checks as it loses. An early exit does not make up for an error."""
        loses_an_error = any(each.check.kind == "error" for each in self.checks.lost)
        gained = [each for each in self.checks.gained if not (loses_an_error and each.check.kind == "early exit")]
        return len(gained) >= len(self.checks.lost)

    @cached_property
    def has_new_names(self) -> bool:
        new = distinctive_names(token for each in self._added_statements for token in tokens_of(self.edit.path, each))
        return not new <= self.edit.removed_names

    @cached_property
    def has_more_calls(self) -> bool:
        """Whether the edit calls a new function, and adds more calls than it removes outside the lost checks."""
        with_checks = {each.statement for each in self.checks.lost}
        others = [each for each in self._removed_statements if each not in with_checks]
        return bool(self.new_calls) and len(_calls(self._added_statements)) > len(_calls(others))

    @cached_property
    def _removed_statements(self) -> list[bytes]:
        return [each.text for each in split_statements(self.edit.removed)]

    @cached_property
    def _added_statements(self) -> list[bytes]:
        return [each.text for each in split_statements(self.edit.added) if not _is_logging(each.text)]


def _calls(statements: list[bytes]) -> list[bytes]:
    return _CALL.findall(b"\n".join(statements))


def _is_logging(statement: bytes) -> bool:
    opening = identifiers_in(statement.partition(b"(")[0])[:_NAMES_THAT_OPEN_A_CALL]
    return any(words_of(name) & _LOGGING_WORDS for name in opening)
