"""A check in its file: the statements that belong to it, and whether the code that it guards outlives a change."""

from itertools import pairwise
from typing import NamedTuple, Self

from gitledger.topics.review.base_files import BaseFile
from gitledger.topics.review.checks import (
    COMPARISONS,
    DEMANDS,
    NEGATIONS,
    CodeCheck,
    Tokens,
    asks,
    exit_in,
    stands_alone,
    tokens_of,
    word_set,
)
from gitledger.topics.review.patches import Edit, names_in
from gitledger.topics.review.replacements import Replacement

_FAILURES = word_set(b"- 0 false False FALSE None nil null NULL undefined err error")
_MOST_STATEMENTS_OF_A_GUARD = 8
_MOST_STATEMENTS_OF_A_CORRECTION = 2


class Guard(NamedTuple):
    """A check's statement with all that is indented under it. An exit also has the condition that leads to it."""

    check: CodeCheck
    file: BaseFile
    places: range
    """Those of its statements, in the file's outline."""
    opening: Tokens
    """The tokens of its first statement."""
    tokens: Tokens
    """Those too of what it does on the way to its exit."""
    exit: CodeCheck | None

    @classmethod
    def around(cls, check: CodeCheck, file: BaseFile, at: int) -> Self:
        """Return the guard of a check in a file's statement."""
        outline = file.outline

        def tokens_at(place: int) -> Tokens:
            return tokens_of(file.patch.path, outline.statements[place].text)

        parent = outline.parent(at)
        if check.is_exit and not asks(tokens_at(at)) and parent is not None and asks(tokens_at(parent)):
            at = parent if len(outline.block(parent)) <= _MOST_STATEMENTS_OF_A_GUARD else at
        places = outline.block(at)
        way_out = exit_in(tokens_at(at)) or exit_in(tokens_at(places[-1]))
        own = places[:_MOST_STATEMENTS_OF_A_GUARD] if way_out else places[:1]
        return cls(check, file, places, tokens_at(at), sum(map(tokens_at, own), ()), way_out)

    @property
    def refuses(self) -> bool | None:
        """Whether the code gives up when the check holds, or else when it does not. None if that is not clear."""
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
            return False  # Several conditions are put together anew.
        if _only_negations_differ(self.opening, statement):  # If more changes, the branches may have been swapped.
            return len(self.file.edits_around(edit)) == len(edit.removed) == len(edit.added) == 1
        return more[b"and" if is_refusal != _negates_a_group(self.opening) else b"or"] > 0

    def _is_a_refusal(self) -> bool | None:
        """Tell whether its condition as a whole leads to giving up, or else to going on."""
        is_demanded = not DEMANDS.isdisjoint(self.opening)
        if not self.exit:
            return False if is_demanded else True if self._corrects() else None
        result = self.exit.tokens[1:2]
        if self.exit.kind == "error" or not result or result[0] in _FAILURES or self.exit.tokens[0] == b"goto":
            return not is_demanded
        return is_demanded if result[0].lower() == b"true" else None

    def _corrects(self) -> bool:
        """Tell whether it gives the value that it asks about a new one, as `if n > MAX: n = MAX` does."""
        last = tokens_of(self.file.patch.path, self.file.outline.statements[self.places[-1]].text)
        return (self.check.tokens[0], b"=") in pairwise(last)

    def is_needed_after(self, edit: Edit) -> bool:
        """Tell whether the code that it guards is there after the change.

        A check in an expression guards the rest of that statement, and a lock or a condition guards its body. An exit,
        or a short correction such as `if n > MAX: n = MAX`, guards the block that it stands in.
        """
        body, is_asked = self.places[1:], asks(self.opening)
        if self.check.kind == "early exit" and not is_asked and len(self.check.tokens) > 1:
            return False  # It only hands back a result.
        if self.opening[0] in (b"case", b"when") and not (self.exit and self.exit.kind == "error"):
            return False  # It only chooses what to do.
        if self.exit and (self.check.is_exit or is_asked) and len(self.places) <= _MOST_STATEMENTS_OF_A_GUARD:
            return self._stands_in_what_survives()
        if body and self._mostly_survives(body):
            return True
        if body:
            is_bound = self._corrects() or not COMPARISONS.isdisjoint(self.check.tokens)
            is_correction = is_bound and len(body) <= _MOST_STATEMENTS_OF_A_CORRECTION
            return bool(is_correction or self.exit) and self._stands_in_what_survives()
        is_correction = is_asked and (self._corrects() or self.opening[0] in DEMANDS)
        if is_correction or stands_alone(self.check, self.opening):
            return self._stands_in_what_survives()
        return self._rest_survives(edit)

    def _rest_survives(self, edit: Edit) -> bool:
        """Tell whether an edit keeps most of the check's statement, as `size = n` does of `size = min(n, MAX)`."""
        own = set(names_in(b" ".join(self.check.tokens)))
        statement = self.file.outline.statements[self.places.start]
        rest = set(names_in(statement.text)) - own
        goes_beyond_the_edit = statement.start < edit.line - 1 or statement.end >= edit.end
        kept = edit.added_names | set(names_in(b" ".join(edit.above + edit.below)) * goes_beyond_the_edit)
        keeps_its_subject = self.check.kind == "condition" or not own.isdisjoint(edit.added_names)
        return bool(kept) and keeps_its_subject and 2 * len(rest & kept) >= len(rest)

    def _mostly_survives(self, places: range) -> bool:
        alive, count = self.file.survivors(places)
        return 2 * alive >= max(count, 1)

    def _stands_in_what_survives(self) -> bool:
        """Tell whether the heads of all blocks around it stay, and some code of the nearest that has any other."""
        outline, own = self.file.outline, self.places
        heads = list(outline.ancestors(own.start))
        if any(self.file.survivors(range(head, head + 1)) == (0, 1) for head in heads):
            return False
        for depth, block in enumerate(map(outline.block, [*heads, None]), 1):
            alive, count = self.file.survivors(range(block.start, own.start), range(own.stop, block.stop))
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
