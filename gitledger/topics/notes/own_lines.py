"""Deciding which change each of a project's own entries is about.

An entry is about the change that wrote it. But a release, or a commit such as "Update the changelog", writes about
other changes: then the entry is about those that it names, or else the one that is titled like it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import define

from gitledger.topics.notes.change_finder import ContributionFinder, likeness, stems_of
from gitledger.topics.notes.changes import Contribution
from gitledger.topics.notes.formats.common import OwnEntry, entry_of, section_under
from gitledger.topics.notes.fragments import Fragment

_PLACEHOLDER = re.compile(r"(?i)(?:none|nothing|n/a|tbd|no changes)?\W*")
_WORDS_COMPARED_FIRST = 3
_MOST_LINES_COMPARED = 50


class ChangelogItem(NamedTuple):
    """An item that a commit writes in a changelog."""

    hash: str
    path: str
    text: str
    heading: str
    version: str | None
    is_new: bool


@define(eq=False)
class OwnLine:
    """An entry, the commit that first wrote it, and the changes that it is about."""

    entry: OwnEntry
    written_by: str
    changes: list[Contribution]
    item: ChangelogItem | None = None
    """The item of a changelog as it was last written."""


def lines_of_fragments(
    finder: ContributionFinder, fragments: Iterable[Fragment], is_wanted: Callable[[OwnEntry], bool]
) -> Iterator[OwnLine]:
    """Yield a line for each wanted entry."""
    for entries, added_by, _ in fragments:
        if writer := finder.by_commit.get(added_by):
            for entry in filter(is_wanted, entries):
                others = [] if writer.has_code else [each for each in finder.named_by(entry) if each is not writer]
                yield OwnLine(entry, added_by, others or [writer])


class ChangelogLines:
    """The lines that the items of changelogs make.

    `stands` tells whether an item is still there at the end of the range, if that is known, and `is_old` whether it is
    under the heading of an earlier release.
    """

    def __init__(
        self,
        finder: ContributionFinder,
        stands: Callable[[ChangelogItem], bool | None],
        is_old: Callable[[ChangelogItem], bool],
    ) -> None:
        self._finder, self._stands, self._is_old = finder, stands, is_old
        self._lines: list[OwnLine] = []
        self._by_trait = defaultdict[object, list[OwnLine]](list)

    def of(self, items: Sequence[ChangelogItem], shipped_earlier: Container[str]) -> list[OwnLine]:
        """Go through the items, oldest first. One that is written again keeps its change, and gets the new words."""
        new_counts = Counter(item.hash for item in items if item.is_new)
        for item in items:
            entry = entry_of(item.text, section_under(item.heading), item.path)
            if _PLACEHOLDER.fullmatch(entry.title):
                continue
            named, writer = self._finder.named_by(entry), self._finder.by_commit.get(item.hash)
            traits = [*_ends(entry), *entry.targets, *named]
            if line := self._written_again(entry, item, named, [*traits, writer]):
                line.entry, line.item = entry._replace(section=entry.section or line.entry.section), item
            elif writer and self._is_own(item, writer, named, new_counts[item.hash]):
                self._lines.append(line := OwnLine(entry, item.hash, [writer], item))
            elif about := self._meant_by(entry, item, named, shipped_earlier):
                self._lines.append(line := OwnLine(entry, item.hash, about, item))
            else:
                continue
            for trait in {*_ends(entry), *entry.targets, *line.changes}:
                self._by_trait[trait].append(line)
        return _best_of([line for line in self._lines if line.item and self._stands(line.item) is not False])

    def _is_own(self, item: ChangelogItem, writer: Contribution, named: Sequence[Contribution], new_count: int) -> bool:
        """Tell whether an item is about the change that wrote it, which wrote so many new ones in all."""
        if not item.is_new or writer.writes_for_others:
            return False
        return new_count == 1 or writer in named or not (named or self._is_old(item))

    def _meant_by(
        self, entry: OwnEntry, item: ChangelogItem, named: list[Contribution], shipped_earlier: Container[str]
    ) -> list[Contribution]:
        """Return the changes that an item is about, if that need not be the one that wrote it."""
        if self._is_old(item):
            return [change for change in named if any(commit.hash in shipped_earlier for commit in change.commits)]
        if found := named or self._finder.titled_like(entry):
            return found
        # It is news all the same. But a release's items with no number only sum up changes that have lines already.
        writer = self._finder.by_commit.get(item.hash)
        if writer and ((entry.targets and (item.version or item.is_new)) or (item.is_new and not writer.is_a_release)):
            return [writer]
        return []

    def _written_again(
        self, entry: OwnEntry, item: ChangelogItem, named: Sequence[Contribution], traits: Iterable[object]
    ) -> OwnLine | None:
        """Return the line that an item moves or rewords. That has the same words, or is alike and may be gone."""
        stems, alike = stems_of(entry.title), dict[OwnLine, float]()
        for line in (each for trait in traits for each in self._by_trait.get(trait, [])[-_MOST_LINES_COMPARED:]):
            if line.item and line.item.hash != item.hash:
                share = likeness(stems, stems_of(line.entry.title))
                names_the_same = {*entry.targets, *named} & {*line.entry.targets, *line.changes}
                names_another = not names_the_same and (named or (entry.targets and line.entry.targets))
                stands = self._stands(line.item)
                is_gone = stands is False or (stands is None and not (item.is_new and line.item.path == item.path))
                is_moved = share == 1 and not item.is_new and line.item.path == item.path
                if is_moved or (share and not names_another and is_gone):
                    alike[line] = share
        return max(alike, key=alike.__getitem__, default=None)


def _ends(entry: OwnEntry) -> list[tuple[str, ...]]:
    """Return a title's first words and its last ones. A rewording seldom changes both."""
    words = entry.title.lower().replace("`", "").split()
    return [tuple(words[:_WORDS_COMPARED_FIRST]), tuple(words[-_WORDS_COMPARED_FIRST:])]


def _best_of(lines: Sequence[OwnLine]) -> list[OwnLine]:
    by_change = defaultdict[Contribution, list[OwnLine]](list)
    for line in lines:
        for change in line.changes:
            by_change[change].append(line)
    best = {line for change, own in by_change.items() for line in _best(change, own)}
    return [line for line in lines if line in best]


def _best(change: Contribution, lines: list[OwnLine]) -> list[OwnLine]:
    """Keep the lines that a change wrote itself, or else those written last, in the outermost changelog."""
    commits = {commit.hash for commit in change.commits}
    own = [line for line in lines if line.written_by in commits]
    lines = own or [line for line in lines if line.written_by == lines[-1].written_by]
    outermost = min((line.entry.path for line in lines), key=lambda path: (path.count("/"), path))
    return [line for line in lines if line.entry.path == outermost]
