"""The question `review`."""

from typing import TYPE_CHECKING

from gitledger.topics.questions import Questions
from gitledger.topics.source import question

if TYPE_CHECKING:
    from gitledger.topics.review.records import Review


class ReviewQuestions(Questions):
    """The question `review`."""

    @question
    def review(self, target: str | None = None, *, staged: bool = False) -> "Review":
        """Review a change against history: the range `A..B`, or the work since a base, by default the nearest one."""
        from gitledger.topics.review.reviewing import review  # Slow to import.

        return review(self, target, is_staged=staged)
