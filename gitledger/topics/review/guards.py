"""Looks at a check within its file: which statements belong to it, and whether the code that it guards survives."""

from itertools import pairwise
from typing import NamedTuple, Self

from gitledger.topics.review.base_files import BaseFile
from gitledger.topics.review.checks import (
    ASSERTING_KEYWORDS,
    COMPARISONS,
    NEGATIONS,
    CodeCheck,
    Tokens,
    exit_in,
    has_condition,
    stands_alone,
    tokens_of,
    word_set,
)
from gitledger.topics.review.patches import Edit, identifiers_in
from gitledger.topics.review.replacements import Replacement

_FAILURES = word_set(b"- 0 false False FALSE None nil null NULL undefined err error")
_MOST_STATEMENTS_OF_A_GUARD = 8
_MOST_STATEMENTS_OF_A_CORRECTION = 2


class Guard(NamedTuple):
    """A check's statement with everything that is indented under it.

    For an error or an early exit, the guard starts at the enclosing condition: `if n > MAX:` and `raise Full` are one.
    """

    check: CodeCheck
    file: BaseFile
    indexes: range
    """The indexes of its statements in the file's outline."""
    opening: Tokens
    """The tokens of its first statement."""
    tokens: Tokens
    """The tokens of its first statement and, if it ends in an exit, of its body too."""
    exit: CodeCheck | None

    @classmethod
    def around(cls, check: CodeCheck, file: BaseFile, at: int) -> Self:
        """Return the guard around a check, which is in the statement at index `at` of the file's outline."""
        outline = file.outline

        def tokens_at(index: int) -> Tokens:
            return tokens_of(file.patch.path, outline.statements[index].text)

        parent = outline.parent(at)
        if (
            check.is_exit
            and not has_condition(tokens_at(at))
            and parent is not None
            and has_condition(tokens_at(parent))
        ):
            at = parent if len(outline.block(parent)) <= _MOST_STATEMENTS_OF_A_GUARD else at
        indexes = outline.block(at)
        final_exit = exit_in(tokens_at(at)) or exit_in(tokens_at(indexes[-1]))
        own = indexes[:_MOST_STATEMENTS_OF_A_GUARD] if final_exit else indexes[:1]
        return cls(check, file, indexes, tokens_at(at), sum(map(tokens_at, own), ()), final_exit)

    @property
    def refuses(self) -> bool | None:
        """Whether input is rejected when the check is true.

        This is True for `if n > MAX: raise`, False for `assert n <= MAX`, and None if the code does not show which.
        """
        if (is_refusal := self._is_a_refusal()) is None:
            return None
        return is_refusal != _is_negated(self.check, self.opening)

    def refuses_less_after(self, replacement: Replacement) -> bool:
        """Tell whether an edit that keeps the check weakens its statement, as in `if strict and size > MAX`."""
        statement, edit = replacement.statement_of.get(self.check, self.opening), replacement.edit
        more = {join: statement.count(join) - self.opening.count(join) for join in (b"and", b"or")}
        if (is_refusal := self._is_a_refusal()) is None:
            return more[b"or"] > 0 > more[b"and"]
        if len({each.statement for each in replacement.checks.kept if each.check.kind == "condition"}) > 1:
            return False  # Several conditions are being regrouped, so counting `and` and `or` says nothing.
        if _only_negations_differ(self.opening, statement):  # If more changes, the branches may have been swapped.
            return len(self.file.edits_around(edit)) == len(edit.removed) == len(edit.added) == 1
        return more[b"and" if is_refusal != _negates_a_group(self.opening) else b"or"] > 0

    def _is_a_refusal(self) -> bool | None:
        """Answer as `refuses` does, but for the statement's whole condition rather than the one check."""
        is_demanded = not ASSERTING_KEYWORDS.isdisjoint(self.opening)
        if not self.exit:
            return False if is_demanded else True if self._corrects() else None
        result = self.exit.tokens[1:2]
        if self.exit.kind == "error" or not result or result[0] in _FAILURES or self.exit.tokens[0] == b"goto":
            return not is_demanded
        return is_demanded if result[0].lower() == b"true" else None

    def _corrects(self) -> bool:
        """Tell whether the guard assigns to the variable that it tests, as `if n > MAX: n = MAX` does."""
        last = tokens_of(self.file.patch.path, self.file.outline.statements[self.indexes[-1]].text)
        return (self.check.tokens[0], b"=") in pairwise(last)

    def is_needed_after(self, edit: Edit) -> bool:
        """Tell whether the code that it guards is there after the change.

        A check in an expression guards the rest of that statement, and a lock or a condition guards its body. An exit,
        or a short correction such as `if n > MAX: n = MAX`, guards the block that it stands in.
        """
        body, is_conditional = self.indexes[1:], has_condition(self.opening)
        if self.check.kind == "early exit" and not is_conditional and len(self.check.tokens) > 1:
            return False  # It only hands back a result.
        if self.opening[0] in (b"case", b"when") and not (self.exit and self.exit.kind == "error"):
            return False  # It only chooses what to do.
        if self.exit and (self.check.is_exit or is_conditional) and len(self.indexes) <= _MOST_STATEMENTS_OF_A_GUARD:
            return self._enclosing_code_survives()
        if body and self._mostly_survives(body):
            return True
        if body:
            is_bound = self._corrects() or not COMPARISONS.isdisjoint(self.check.tokens)
            is_correction = is_bound and len(body) <= _MOST_STATEMENTS_OF_A_CORRECTION
            return bool(is_correction or self.exit) and self._enclosing_code_survives()
        is_correction = is_conditional and (self._corrects() or self.opening[0] in ASSERTING_KEYWORDS)
        if is_correction or stands_alone(self.check, self.opening):
            return self._enclosing_code_survives()
        return self._rest_survives(edit)

    def _rest_survives(self, edit: Edit) -> bool:
        """Tell whether an edit keeps most of the check's statement, as `size = n` does of `size = min(n, MAX)`."""
        own = set(identifiers_in(b" ".join(self.check.tokens)))
        statement = self.file.outline.statements[self.indexes.start]
        rest = set(identifiers_in(statement.text)) - own
        goes_beyond_the_edit = statement.start < edit.line - 1 or statement.end >= edit.end
        kept = edit.added_names | set(identifiers_in(b" ".join(edit.above + edit.below)) * goes_beyond_the_edit)
        keeps_its_subject = self.check.kind == "condition" or not own.isdisjoint(edit.added_names)
        return bool(kept) and keeps_its_subject and 2 * len(rest & kept) >= len(rest)

    def _mostly_survives(self, indexes: range) -> bool:
        alive, count = self.file.count_survivors(indexes)
        return 2 * alive >= max(count, 1)

    def _enclosing_code_survives(self) -> bool:
        """Tell whether the code around the guard survives the change.

        The opening statement of every enclosing block must survive. So must some other statement, in the innermost
        block that has any.
        """
        outline, own = self.file.outline, self.indexes
        heads = list(outline.ancestors(own.start))
        if any(self.file.count_survivors(range(head, head + 1)) == (0, 1) for head in heads):
            return False
        for depth, block in enumerate(map(outline.block, [*heads, None]), 1):
            alive, count = self.file.count_survivors(range(block.start, own.start), range(own.stop, block.stop))
            heads_within = min(depth, len(heads))
            if count > heads_within:
                return alive > heads_within
        return bool(heads)


def _is_negated(check: CodeCheck, statement: Tokens) -> bool:
    bare = (token for token in statement if token != b"(")
    return any(one in NEGATIONS and other == check.tokens[0] for one, other in pairwise(bare))


def _negates_a_group(statement: Tokens) -> bool:
    """Tell whether a condition starts as `if not (a and b)` does."""
    return any(one in NEGATIONS and other == b"(" for one, other in pairwise(statement[:4]))


def _only_negations_differ(old: Tokens, new: Tokens) -> bool:
    before, after = ([token for token in side if token not in NEGATIONS] for side in (old, new))
    return old != new and before == after
