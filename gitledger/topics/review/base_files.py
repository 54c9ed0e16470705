"""The whole text of a change's files in the base, for questions that a patch's few lines of context cannot answer."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import accumulate

from attrs import frozen

from gitledger.topics.files.code_lines import is_statement
from gitledger.topics.files.comments import without_comments
from gitledger.topics.files.languages import language_of
from gitledger.topics.files.layout import strip_layout
from gitledger.topics.review.patches import Edit, ParsedPatch, identifiers_in
from gitledger.topics.review.statements import Outline, split_statements

_LINES_NEARBY = 40


@frozen(eq=False)
class BaseFile:
    """One file before the change."""

    patch: ParsedPatch
    text: bytes
    change: "BaseFiles"

    @cached_property
    def line_counts(self) -> Counter[bytes]:
        """How often each line occurs in the file, white space aside."""
        return Counter(strip_layout(self.text).split(b"\n"))

    @cached_property
    def outline(self) -> Outline:
        code = without_comments(language_of(self.patch.path), self.text)
        return Outline(split_statements(code.split(b"\n")))

    def edits_around(self, edit: Edit) -> list[Edit]:
        """Return the edits that are near the given edit and in the same function, including that edit."""
        lines, edits = self.outline.function_at(edit.line), self.patch.edits
        first, last = max(edit.line - _LINES_NEARBY, lines.start), min(edit.end + _LINES_NEARBY, lines.stop)
        start = bisect_right(edits, min(first, edit.end - 1), key=lambda each: each.end)
        return edits[start : bisect_left(edits, max(last, edit.line + 1), key=lambda each: each.line)]

    def count_survivors(self, *places: range) -> tuple[int, int]:
        """Count the statements in some ranges of the outline: those that survive the change, and all of them.

        A statement survives if it stays, moves, or is edited and keeps most of its names. A lone `}` is not counted.
        """
        alive, counted = self._running_counts
        return (
            sum(alive[each.stop] - alive[each.start] for each in places),
            sum(counted[each.stop] - counted[each.start] for each in places),
        )

    @cached_property
    def _running_counts(self) -> tuple[Sequence[int], Sequence[int]]:
        """Prefix sums of the surviving statements and of all statements, so that a range is counted by subtraction."""
        statements, gone = self.outline.statements, self._deleted_lines()
        counts = [bool(is_statement(each.text)) for each in statements]
        survives = [count and each.start not in gone for count, each in zip(counts, statements, strict=True)]
        return list(accumulate(survives, initial=0)), list(accumulate(counts, initial=0))

    def _deleted_lines(self) -> set[int]:
        """Return the indexes of the removed lines that are neither written elsewhere nor only lightly edited."""
        gone, written = set[int](), self.change.written_lines
        for edit in self.patch.edits:
            kept_names = set(identifiers_in(b"\n".join(edit.added)))
            for at, line in enumerate(edit.removed, edit.line - 1):
                names = identifiers_in(line)
                if strip_layout(line) not in written and 2 * sum(name in kept_names for name in names) <= len(names):
                    gone.add(at)
        return gone


class BaseFiles:
    """The patches of a change, with the base's version of each file.

    `of(patch)` reads a file when it is first needed, which is seldom. `read` returns a path's content in the base.
    """

    def __init__(self, patches: Sequence[ParsedPatch], read: Callable[[str], bytes]) -> None:
        self.patches = patches
        self.of = cache(lambda patch: BaseFile(patch, read(patch.path), self))

    @cached_property
    def written_lines(self) -> set[bytes]:
        """All lines that the change adds to any file, with white space stripped."""
        return {strip_layout(line) for patch in self.patches for edit in patch.edits for line in edit.added}
