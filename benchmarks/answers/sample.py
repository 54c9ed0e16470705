"""What a law works with: an open ledger, its repository, and a fixed choice of things to ask about."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import frozen

from benchmarks.measure import git
from gitledger import Explanation, Ledger

Comparison = tuple[str, dict[str, object]]
"""What was asked, and the answers by who gave them. They must all be equal."""
Law = Callable[["Sample"], Iterator[Comparison]]
_ALL_ROWS = 10**9


@frozen
class Sample:
    """An open ledger, and how many things of each kind a law asks about."""

    ledger: Ledger
    size: int

    def rows(self, query: str, **parameters: Any) -> list[tuple[Any, ...]]:
        return list(self.ledger.database.ask(query, parameters).rows)

    def column(self, query: str, **parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, **parameters)]

    def pick(self, query: str) -> list[tuple[Any, ...]]:
        """Return the first rows of a query, and as many others from all over it. They are the same in each run."""
        rows, half = self.rows(query), (self.size + 1) // 2
        return rows[:half] + rows[half :: max(len(rows) // half, 1)][::-1][: self.size - half]

    def show(self, kind: str, name: str) -> Explanation:
        """Return what `show` says, with every row of its lists."""
        return self.ledger.show(f"{kind}:{name}", limit=_ALL_ROWS)

    def git(self, *arguments: str) -> str:
        return git(self.ledger.start, *arguments)
