"""Finds the contribution that a changelog entry refers to: by a number, by a hash, or by a similar title."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from gitledger.topics.notes.contributions import Contribution
from gitledger.topics.notes.formats.common import WrittenEntry

_SHORTEST_HASH = 7
_LETTERS_OF_A_STEM = 5
_LEAST_LIKENESS = 0.6
_RAREST_WORDS_TRIED = 3
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=1 << 14)
def stems_of(title: str) -> frozenset[str]:
    """Return the first few letters of each word of a title, so that "handles" matches "handle"."""
    return frozenset(word[:_LETTERS_OF_A_STEM] for word in _WORD.findall(title.lower()))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """Return the share of their words that two titles have in common, or 0 if they are about different things."""
    share = 2 * len(one & other) / (len(one) + len(other) or 1)
    return share if share >= _LEAST_LIKENESS else 0


class ContributionFinder:
    """Looks up the contributions of one release or range."""

    def __init__(self, contributions: Sequence[Contribution]) -> None:
        self._contributions = contributions
        self.by_commit = {
            commit.hash: contribution for contribution in contributions for commit in contribution.commits
        }

    def named_by(self, entry: WrittenEntry) -> list[Contribution]:
        """Return the contributions whose pull requests, hashes or issues an entry names."""
        names = (each if each[0] in "#!" else each[:_SHORTEST_HASH] for each in entry.targets)
        return list(dict.fromkeys(filter(None, map(self._by_name.get, names))))

    def titled_like(self, entry: WrittenEntry) -> list[Contribution]:
        """Return a list of the one contribution whose title is most like the entry's, or an empty list."""
        stems = stems_of(entry.title)
        rarest = sorted((len(self._by_stem[each]), each) for each in stems if each in self._by_stem)
        candidates = (pair for _, stem in rarest[:_RAREST_WORDS_TRIED] for pair in self._by_stem[stem])
        best = max(candidates, key=lambda pair: likeness(stems, pair[0]), default=None)
        return [best[1]] if best and likeness(stems, best[0]) else []

    @cached_property
    def _by_name(self) -> dict[str, Contribution]:
        by_issue, by_own_name = defaultdict[str, set[Contribution]](set), dict[str, Contribution]()
        for contribution in self._contributions:
            for commit in (contribution.titled, *contribution.commits):
                by_own_name |= dict.fromkeys([commit.hash[:_SHORTEST_HASH], *commit.pull_requests], contribution)
                # A dependency update quotes the issue numbers of that other project.
                for issue in commit.issues if contribution.has_code and commit.category != "dependencies" else ():
                    by_issue[issue].add(contribution)
        return {issue: own.pop() for issue, own in by_issue.items() if len(own) == 1} | by_own_name

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[frozenset[str], Contribution]]]:
        found = defaultdict[str, list[tuple[frozenset[str], Contribution]]](list)
        for contribution in self._contributions:
            for stem in (stems := stems_of(contribution.titled.title)):
                found[stem].append((stems, contribution))
        return dict(found)
