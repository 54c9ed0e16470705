"""Finding the change that an entry of a changelog means: by a number, by a hash, or by its words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from gitledger.topics.notes.changes import Contribution
from gitledger.topics.notes.formats.common import OwnEntry

_SHORTEST_HASH = 7
_LETTERS_OF_A_STEM = 5
_LEAST_LIKENESS = 0.6
_RAREST_WORDS_TRIED = 3
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=1 << 14)
def stems_of(title: str) -> frozenset[str]:
    """Return the beginnings of a title's words, so that "handles" is "handle"."""
    return frozenset(word[:_LETTERS_OF_A_STEM] for word in _WORD.findall(title.lower()))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """Return the share of their words that two titles have in common, or 0 if they are about different things."""
    share = 2 * len(one & other) / (len(one) + len(other) or 1)
    return share if share >= _LEAST_LIKENESS else 0


class ContributionFinder:
    """The changes of one set of notes."""

    def __init__(self, changes: Sequence[Contribution]) -> None:
        self._changes = changes
        self.by_commit = {commit.hash: change for change in changes for commit in change.commits}

    def named_by(self, entry: OwnEntry) -> list[Contribution]:
        """Return the changes whose pull requests, hashes or issues an entry names."""
        names = (each if each[0] in "#!" else each[:_SHORTEST_HASH] for each in entry.targets)
        return list(dict.fromkeys(filter(None, map(self._by_name.get, names))))

    def titled_like(self, entry: OwnEntry) -> list[Contribution]:
        """Return the change whose title is most like an entry's, if any is like it."""
        stems = stems_of(entry.title)
        rarest = sorted((len(self._by_stem[each]), each) for each in stems if each in self._by_stem)
        candidates = (pair for _, stem in rarest[:_RAREST_WORDS_TRIED] for pair in self._by_stem[stem])
        best = max(candidates, key=lambda pair: likeness(stems, pair[0]), default=None)
        return [best[1]] if best and likeness(stems, best[0]) else []

    @cached_property
    def _by_name(self) -> dict[str, Contribution]:
        by_issue, by_own_name = defaultdict[str, set[Contribution]](set), dict[str, Contribution]()
        for change in self._changes:
            for commit in (change.titled, *change.commits):
                by_own_name |= dict.fromkeys([commit.hash[:_SHORTEST_HASH], *commit.pull_requests], change)
                # The update of a dependency quotes that project's numbers.
                for issue in commit.issues if change.has_code and commit.category != "dependencies" else ():
                    by_issue[issue].add(change)
        return {issue: own.pop() for issue, own in by_issue.items() if len(own) == 1} | by_own_name

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[frozenset[str], Contribution]]]:
        found = defaultdict[str, list[tuple[frozenset[str], Contribution]]](list)
        for change in self._changes:
            for stem in (stems := stems_of(change.titled.title)):
                found[stem].append((stems, change))
        return dict(found)
