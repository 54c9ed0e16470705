"""Decides which contribution each entry that the project wrote is about.

An entry is normally about the contribution that wrote it. But a release, or a commit such as "Update the changelog",
describes other contributions. Its entry is about those that it names, or else about the one with a similar title.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import define

from gitledger.topics.notes.contribution_finder import ContributionFinder, likeness, stems_of
from gitledger.topics.notes.contributions import Contribution
from gitledger.topics.notes.formats.common import WrittenEntry, entry_of, section_under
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
class WrittenLine:
    """An entry, the commit that first wrote it, and the contributions that it is about."""

    entry: WrittenEntry
    written_by: str
    contributions: list[Contribution]
    item: ChangelogItem | None = None
    """The latest wording of the changelog item that it comes from. None for a fragment."""


def lines_of_fragments(
    finder: ContributionFinder, fragments: Iterable[Fragment], is_wanted: Callable[[WrittenEntry], bool]
) -> Iterator[WrittenLine]:
    """Yield a line for each wanted entry."""
    for entries, added_by, _ in fragments:
        if writer := finder.by_commit.get(added_by):
            for entry in filter(is_wanted, entries):
                others = [] if writer.has_code else [each for each in finder.named_by(entry) if each is not writer]
                yield WrittenLine(entry, added_by, others or [writer])


class ChangelogLines:
    """Turns the items that commits write in changelogs into lines of the notes.

    `is_present` tells whether an item is still there at the end of the range, or gives None if that is unknown.
    `is_old` tells whether an item is under the heading of an earlier release.
    """

    def __init__(
        self,
        finder: ContributionFinder,
        is_present: Callable[[ChangelogItem], bool | None],
        is_old: Callable[[ChangelogItem], bool],
    ) -> None:
        self._finder, self._is_present, self._is_old = finder, is_present, is_old
        self._lines: list[WrittenLine] = []
        self._by_key = defaultdict[object, list[WrittenLine]](list)

    def of(self, items: Sequence[ChangelogItem], shipped_earlier: Container[str]) -> list[WrittenLine]:
        """Return the lines for some items, which come oldest first.

        Rewording an item does not change what it is about.
        """
        new_counts = Counter(item.hash for item in items if item.is_new)
        for item in items:
            entry = entry_of(item.text, section_under(item.heading), item.path)
            if _PLACEHOLDER.fullmatch(entry.title):
                continue
            named, writer = self._finder.named_by(entry), self._finder.by_commit.get(item.hash)
            keys = [*_first_and_last_words(entry), *entry.targets, *named]
            if line := self._written_again(entry, item, named, [*keys, writer]):
                line.entry, line.item = entry._replace(section=entry.section or line.entry.section), item
            elif writer and self._is_about_its_writer(item, writer, named, new_counts[item.hash]):
                self._lines.append(line := WrittenLine(entry, item.hash, [writer], item))
            elif about := self._meant_by(entry, item, named, shipped_earlier):
                self._lines.append(line := WrittenLine(entry, item.hash, about, item))
            else:
                continue
            for key in {*_first_and_last_words(entry), *entry.targets, *line.contributions}:
                self._by_key[key].append(line)
        return _best_of([line for line in self._lines if line.item and self._is_present(line.item) is not False])

    def _is_about_its_writer(
        self, item: ChangelogItem, writer: Contribution, named: Sequence[Contribution], new_count: int
    ) -> bool:
        """Tell whether an item is about the contribution that wrote it. `new_count` counts its commit's new items."""
        if not item.is_new or writer.describes_others:
            return False
        return new_count == 1 or writer in named or not (named or self._is_old(item))

    def _meant_by(
        self, entry: WrittenEntry, item: ChangelogItem, named: list[Contribution], shipped_earlier: Container[str]
    ) -> list[Contribution]:
        """Return the contributions that an item is about, when it is not clearly about its writer."""
        if self._is_old(item):
            return [
                contribution
                for contribution in named
                if any(commit.hash in shipped_earlier for commit in contribution.commits)
            ]
        if found := named or self._finder.titled_like(entry):
            return found
        # An item that matches nothing is still listed, under its writer. But if a release commit wrote it and it names
        # no number, it only summarises contributions that have their own lines.
        writer = self._finder.by_commit.get(item.hash)
        if writer and ((entry.targets and (item.version or item.is_new)) or (item.is_new and not writer.is_a_release)):
            return [writer]
        return []

    def _written_again(
        self, entry: WrittenEntry, item: ChangelogItem, named: Sequence[Contribution], keys: Iterable[object]
    ) -> WrittenLine | None:
        """Return the earlier line that an item moves or rewords, if any.

        A moved line has the same words. A reworded line has similar words, and its old wording may be gone.
        """
        stems, alike = stems_of(entry.title), dict[WrittenLine, float]()
        for line in (each for key in keys for each in self._by_key.get(key, [])[-_MOST_LINES_COMPARED:]):
            if line.item and line.item.hash != item.hash:
                share = likeness(stems, stems_of(line.entry.title))
                names_the_same = {*entry.targets, *named} & {*line.entry.targets, *line.contributions}
                names_another = not names_the_same and (named or (entry.targets and line.entry.targets))
                is_present = self._is_present(line.item)
                is_gone = is_present is False or (
                    is_present is None and not (item.is_new and line.item.path == item.path)
                )
                is_moved = share == 1 and not item.is_new and line.item.path == item.path
                if is_moved or (share and not names_another and is_gone):
                    alike[line] = share
        return max(alike, key=alike.__getitem__, default=None)


def _first_and_last_words(entry: WrittenEntry) -> list[tuple[str, ...]]:
    """Return a title's first words and its last ones. A rewording seldom changes both."""
    words = entry.title.lower().replace("`", "").split()
    return [tuple(words[:_WORDS_COMPARED_FIRST]), tuple(words[-_WORDS_COMPARED_FIRST:])]


def _best_of(lines: Sequence[WrittenLine]) -> list[WrittenLine]:
    by_contribution = defaultdict[Contribution, list[WrittenLine]](list)
    for line in lines:
        for contribution in line.contributions:
            by_contribution[contribution].append(line)
    best = {line for contribution, own in by_contribution.items() for line in _best(contribution, own)}
    return [line for line in lines if line in best]


def _best(contribution: Contribution, lines: list[WrittenLine]) -> list[WrittenLine]:
    """Choose among a contribution's lines: those that it wrote, or else the latest, from the top-most changelog."""
    commits = {commit.hash for commit in contribution.commits}
    own = [line for line in lines if line.written_by in commits]
    lines = own or [line for line in lines if line.written_by == lines[-1].written_by]
    outermost = min((line.entry.path for line in lines), key=lambda path: (path.count("/"), path))
    return [line for line in lines if line.entry.path == outermost]
