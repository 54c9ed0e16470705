"""What an edit writes that could do the work of the code which it removes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from attrs import frozen

from gitledger.topics.review.check_edits import CheckEdit, compare_checks
from gitledger.topics.review.checks import CodeCheck, Tokens, is_name, tokens_of, word_set, words_of
from gitledger.topics.review.loosening import subject_of
from gitledger.topics.review.patches import Edit, names_in
from gitledger.topics.review.statements import split_statements

_CALL = re.compile(rb"(?<!def )(?<!fn )(?<!func )(?<!function )\b(\w++)!?\(")
_ONLY_REPORTS = word_set(b"log logger logging warn warning warnings print println eprintln console debug info trace")
_NAMES_THAT_OPEN_A_CALL = 3
_MOST_OF_ONE_KIND = 8
_IN_ANY_CODE = word_set(
    b"if elif elsif else end unless while until and or not is in return raise throw new self this let const var mut "
    b"_ f pass None null nil NULL undefined true false True False len length"
)


def telling_names(tokens: Iterable[bytes]) -> set[bytes]:
    """Return the names among some tokens that say what the code is about."""
    return set(filter(is_name, tokens)) - _IN_ANY_CODE


@frozen(eq=False)
class Replacement:
    """An edit's new checks, calls and names. Writing to a log replaces nothing."""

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
        """The comparisons and limits of its new statements, by what they are about."""
        by_subject = defaultdict[Tokens, list[CodeCheck]](list)
        for check in {each.check for each in self.checks.written} - {each.check for each in self.checks.kept}:
            if subject := subject_of(check):
                by_subject[subject].append(check)
        return {subject: sorted(own)[:_MOST_OF_ONE_KIND] for subject, own in by_subject.items()}

    @cached_property
    def statement_of(self) -> dict[CodeCheck, Tokens]:
        """For each check of its new statements, that statement."""
        return {each.check: tokens_of(self.edit.path, each.statement) for each in self.checks.written}

    @cached_property
    def new_calls(self) -> dict[bytes, set[bytes]]:
        """The functions that only its new side calls, by each name that stands in the same statement."""
        old_calls, found = set(_calls(self._old)), defaultdict[bytes, set[bytes]](set)
        for statement in self._working:
            if calls := [each for each in _CALL.findall(statement) if each not in old_calls]:
                for name in names_in(statement):
                    found[name].update(calls[:_MOST_OF_ONE_KIND])
        return dict(found)

    @cached_property
    def checked_names(self) -> set[bytes]:
        """The names in its new checks."""
        return telling_names(token for check in self.new_checks for token in check.tokens)

    @cached_property
    def replaces_each_check(self) -> bool:
        """Whether it gains as many checks as it loses. Leaving quietly is no match for an error."""
        loses_an_error = any(each.check.kind == "error" for each in self.checks.lost)
        gained = [each for each in self.checks.gained if not (loses_an_error and each.check.kind == "early exit")]
        return len(gained) >= len(self.checks.lost)

    @cached_property
    def has_new_names(self) -> bool:
        new = telling_names(token for each in self._working for token in tokens_of(self.edit.path, each))
        return not new <= self.edit.removed_names

    @cached_property
    def has_more_calls(self) -> bool:
        """Whether it has a new call, and more calls than the statements without a check that it removes."""
        with_checks = {each.statement for each in self.checks.lost}
        others = [each for each in self._old if each not in with_checks]
        return bool(self.new_calls) and len(_calls(self._working)) > len(_calls(others))

    @cached_property
    def _old(self) -> list[bytes]:
        return [each.text for each in split_statements(self.edit.removed)]

    @cached_property
    def _working(self) -> list[bytes]:
        return [each.text for each in split_statements(self.edit.added) if not _only_reports(each.text)]


def _calls(statements: list[bytes]) -> list[bytes]:
    return _CALL.findall(b"\n".join(statements))


def _only_reports(statement: bytes) -> bool:
    opening = names_in(statement.partition(b"(")[0])[:_NAMES_THAT_OPEN_A_CALL]
    return any(words_of(name) & _ONLY_REPORTS for name in opening)
