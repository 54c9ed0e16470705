"""Deciding which change each of a project's own entries is about.

An entry is about the change that wrote it. But a release, or a commit such as "Update the changelog", writes about
other changes: then the entry is about those that it names, or else the one that is titled like it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import define

from gitledger.topics.notes.change_finder import ChangeFinder, likeness, stems_of
from gitledger.topics.notes.changes import Change
from gitledger.topics.notes.formats.common import OwnEntry, entry_of, section_under
from gitledger.topics.notes.fragments import Fragment

_MOST_OWN_LINES = 3
"""A commit that adds more to a changelog is writing the notes of a release, and not its own."""
_WORDS_OF_AN_OPENING = 3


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
    changes: list[Change]


def lines_of_fragments(
    finder: ChangeFinder, fragments: Iterable[Fragment], is_wanted: Callable[[OwnEntry], bool]
) -> Iterator[OwnLine]:
    """Yield a line for each wanted entry, but for those that their own pull request took back."""
    for entries, added_by, deleted_by in fragments:
        writer = finder.by_commit.get(added_by)
        if writer and finder.by_commit.get(deleted_by or "") is not writer:
            for entry in filter(is_wanted, entries):
                others = [] if writer.has_code else [each for each in finder.named_by(entry) if each is not writer]
                yield OwnLine(entry, added_by, others or [writer])


def lines_of_changelogs(finder: ChangeFinder, items: Sequence[ChangelogItem], version: str | None) -> list[OwnLine]:
    """Return the lines that some items make, which come oldest first. `version` is that of the release in hand.

    An item that is written again stays with its change, and gets the new words and heading.
    """
    new_counts = Counter(item.hash for item in items if item.is_new)
    lines: dict[OwnLine, None] = {}
    by_trait = defaultdict[object, list[OwnLine]](list)
    for item in items:
        entry, writer = entry_of(item.text, section_under(item.heading), item.path), finder.by_commit.get(item.hash)
        is_own = writer and not writer.writes_for_others and new_counts[item.hash] <= _MOST_OWN_LINES
        about = [writer] if writer and is_own and item.is_new else finder.named_by(entry)
        traits = [_opening(entry), *entry.targets, *about, *([writer] if is_own else [])]
        earlier = (line for trait in traits for line in by_trait[trait] if line.written_by != item.hash)
        if line := None if item.is_new else _reworded_by(entry, about, earlier):
            line.entry = entry._replace(section=entry.section or line.entry.section)
        elif entry.title and (about := about or _unnamed_changes(finder, entry, item, version)):
            lines[line := OwnLine(entry, item.hash, about)] = None
        else:
            continue
        for trait in (traits[0], *entry.targets, *line.changes):
            by_trait[trait].append(line)
    best = {
        line for change in {each for line in lines for each in line.changes} for line in _best(change, by_trait[change])
    }
    return [line for line in lines if line in best]


def _unnamed_changes(finder: ChangeFinder, entry: OwnEntry, item: ChangelogItem, version: str | None) -> list[Change]:
    """Return what an entry is about that names no change of these notes."""
    if item.version not in (None, version):
        return []
    if alike := finder.titled_like(entry):
        return alike
    # A pull request that was rebased has left no number in history. Its line is news all the same.
    writer = finder.by_commit.get(item.hash)
    return [writer] if writer and entry.targets and (item.version or item.is_new) else []


def _opening(entry: OwnEntry) -> tuple[str, ...]:
    return tuple(entry.title.lower().replace("`", "").split()[:_WORDS_OF_AN_OPENING])


def _reworded_by(entry: OwnEntry, named: Sequence[Change], lines: Iterable[OwnLine]) -> OwnLine | None:
    """Return the line that is most like an entry. If the two name different changes, they must have the same words."""
    stems, alike = stems_of(entry.title), dict[OwnLine, float]()
    for line in (each for each in lines if each.entry.path == entry.path):
        share = likeness(stems, stems_of(line.entry.title))
        is_the_same = {*entry.targets, *named} & {*line.entry.targets, *line.changes}
        may_be_the_same = not named and not (entry.targets and line.entry.targets)
        alike[line] = share if is_the_same or may_be_the_same or share == 1 else 0
    return max(filter(alike.get, alike), key=alike.__getitem__, default=None)


def _best(change: Change, lines: list[OwnLine]) -> list[OwnLine]:
    """Keep the lines that a change wrote itself, or else those written last, in the outermost changelog."""
    commits = {commit.hash for commit in change.commits}
    own = [line for line in lines if line.written_by in commits]
    lines = own or [line for line in lines if line.written_by == lines[-1].written_by]
    outermost = min((line.entry.path for line in lines), key=lambda path: (path.count("/"), path))
    return [line for line in lines if line.entry.path == outermost]
