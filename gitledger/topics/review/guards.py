"""A check in its file: the statements that belong to it, and whether the code that it guards outlives a change."""

from itertools import pairwise
from typing import NamedTuple, Self

from gitledger.topics.review.base_files import BaseFile
from gitledger.topics.review.checks import DEMANDS, NEGATIONS, Check, Tokens, asks, exit_in, stands_alone, tokens_of

_MOST_STATEMENTS_OF_A_GUARD = 8
_MOST_STATEMENTS_OF_A_CORRECTION = 2


class Guard(NamedTuple):
    """A check's statement with all that is indented under it. An exit also has the condition that leads to it."""

    check: Check
    file: BaseFile
    places: range
    """Those of its statements, in the file's outline."""
    opening: Tokens
    """The tokens of its first statement."""
    tokens: Tokens
    """Those too of what it does on the way to its exit."""
    exit: Check | None

    @classmethod
    def around(cls, check: Check, file: BaseFile, at: int) -> Self:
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
        """Whether the code gives up when the check holds, or else when it does not. None if it never gives up."""
        is_demanded = not DEMANDS.isdisjoint(self.opening)
        if not self.exit and not is_demanded:
            return None
        bare = (token for token in self.opening if token != b"(")
        is_negated = any(one in NEGATIONS and other == self.check.tokens[0] for one, other in pairwise(bare))
        return is_demanded == is_negated

    @property
    def is_still_needed(self) -> bool:
        """Whether the code that it guards is there after the change.

        A check in an expression guards the rest of that statement, and a lock or a condition guards its body. An exit,
        or a short correction such as `if n > MAX: n = MAX`, guards the block that it stands in.
        """
        if self.check.kind == "early exit" and not asks(self.opening) and len(self.check.tokens) > 1:
            return False  # It only hands back a result.
        statement, body = self.places[:1], self.places[1:]
        if not (self.check.is_exit or asks(self.opening) or stands_alone(self.check, self.opening) or body):
            return self._mostly_survives(statement)
        if body and not (self.exit and len(self.places) <= _MOST_STATEMENTS_OF_A_GUARD):
            is_correction = self.check.kind == "condition" and len(body) <= _MOST_STATEMENTS_OF_A_CORRECTION
            if self._mostly_survives(body) or not (is_correction or self.exit):
                return self._mostly_survives(body)
        return self._stands_in_what_survives()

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
