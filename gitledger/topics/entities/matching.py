"""Matching the parts that went with those that came, one to one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from gitledger.topics.entities.versions import Label

Likeness = Callable[[Label], Hashable]
_BY_ID: list[Likeness] = [
    lambda label: (label.id.lower(), label.path),
    lambda label: (label.id.lower(), label.title, *label.path.split("/")[-3:]),
    lambda label: (label.id.lower(), label.title, *label.path.split("/")[-2:]),
    lambda label: (label.id.lower(), label.title, label.file_name),
    lambda label: (label.id.lower(), label.file_name),
    lambda label: (label.id.lower(), label.title),
    lambda label: label.id.lower(),
]
_BY_TITLE: list[Likeness] = [
    lambda label: (label.title, label.id.rpartition("/")[2]),
    lambda label: (label.title, label.path),
    lambda label: (label.title, bool(label.place)) if len((label.title or "").split()) > 2 else label,
]


def match_labels(
    gone: Iterable[Label], come: Iterable[Label], likenesses: Iterable[Likeness] = _BY_ID
) -> dict[Label, Label]:
    """Map each part that came to the part that went and that it continues.

    Each likeness in turn pairs off the parts that it finds equal, and the given order breaks ties. By default two parts
    need the same id, and among several the closest path and the same title win.
    """
    matches: dict[Label, Label] = {}
    gone, come = list(gone), list(come)
    for likeness in likenesses:
        taken = set(matches.values())
        waiting = defaultdict(list)
        for label in reversed(gone):
            if label not in taken:
                waiting[likeness(label)].append(label)
        for label in come:
            if label not in matches and (alike := waiting[likeness(label)]):
                matches[label] = alike.pop()
    return matches


def match_moves(gone: list[Label], come: list[Label], renames: Mapping[Label, Label]) -> dict[Label, Label]:
    """Map the parts that one commit adds to those that it removes.

    Git's `renames` go by similar text. Git is fooled by files made from one template, and misses a file that is
    rewritten as it moves. So where git pairs two files and an id pairs others, git wins only if its two share a title.
    """
    matches: dict[Label, Label] = {}

    def unmatched() -> tuple[list[Label], list[Label]]:
        taken = set(matches.values())
        return [old for old in gone if old not in taken], [new for new in come if new not in matches]

    def believe_git(is_plausible: Callable[[Label, Label], bool]) -> None:
        free_old, free_new = map(set, unmatched())
        for new, old in renames.items():
            if new in free_new and old in free_old and is_plausible(new, old):
                matches[new] = old
                free_old.remove(old)

    believe_git(lambda new, old: (new.id, new.title) == (old.id, old.title))
    matches.update(match_labels(*unmatched(), [lambda label: (label.id.lower(), label.title)]))
    believe_git(lambda new, old: new.title is not None and new.title == old.title)
    matches.update(match_labels(*_unnamed(*unmatched()), _BY_TITLE))
    matches.update(_renumbered(*unmatched()))
    matches.update(match_labels(*unmatched()))
    believe_git(lambda new, old: not _are_strangers(new, old))
    return matches


def _unnamed(gone: list[Label], come: list[Label]) -> tuple[list[Label], list[Label]]:
    """Keep the parts whose id comes from where they are, and so changes when they move. Their titles go with them."""

    def is_unnamed(label: Label) -> bool:
        return label.title is not None and bool(label.place or not label.declared_id)

    return list(filter(is_unnamed, gone)), list(filter(is_unnamed, come))


def _renumbered(gone: list[Label], come: list[Label]) -> dict[Label, Label]:
    """Pair the parts that declare another id and keep a title which no other on either side has."""

    def by_title(labels: list[Label]) -> dict[str, Label]:
        counts = Counter(label.title for label in labels)
        return {each.title: each for each in labels if each.title and each.declared_id and counts[each.title] == 1}

    olds = by_title(gone)
    return {new: olds[title] for title, new in by_title(come).items() if title in olds}


def _are_strangers(new: Label, old: Label) -> bool:
    """Tell whether two files of different ids both declare theirs, and have no word of their titles in common."""
    new_words, old_words = (set(re.findall(r"\w+", (label.title or "").lower())) for label in (new, old))
    return bool(new.declared_id and old.declared_id and new_words and old_words) and new_words.isdisjoint(old_words)
