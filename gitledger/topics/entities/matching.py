"""Pairs the parts that a commit removes with the parts that it adds, to find moves and renumberings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from gitledger.topics.entities.versions import Label

MatchKey = Callable[[Label], Hashable]
"""A key function. Two labels match under it if their keys are equal."""
# Each list runs from the strictest key to the loosest.
_BY_ID: list[MatchKey] = [
    lambda label: (label.id.lower(), label.path),
    lambda label: (label.id.lower(), label.title, *label.path.split("/")[-3:]),
    lambda label: (label.id.lower(), label.title, *label.path.split("/")[-2:]),
    lambda label: (label.id.lower(), label.title, label.file_name),
    lambda label: (label.id.lower(), label.file_name),
    lambda label: (label.id.lower(), label.title),
    lambda label: label.id.lower(),
]
_BY_TITLE: list[MatchKey] = [
    lambda label: (label.title, label.id.rpartition("/")[2]),
    lambda label: (label.title, label.path),
    # A title alone counts only from three words on. Otherwise the key is the label itself, which no other equals.
    lambda label: (label.title, bool(label.place)) if len((label.title or "").split()) > 2 else label,
]


def match_labels(
    removed: Iterable[Label], added: Iterable[Label], match_keys: Iterable[MatchKey] = _BY_ID
) -> dict[Label, Label]:
    """Map each added part to the removed part that it continues, one to one.

    The key functions are tried in order, and each pairs the remaining parts whose keys are equal. Ties go to the part
    that is listed first. By default two parts need the same id, and the closest path and the same title are preferred.
    """
    matches: dict[Label, Label] = {}
    removed, added = list(removed), list(added)
    for match_key in match_keys:
        taken = set(matches.values())
        waiting = defaultdict(list)
        for label in reversed(removed):
            if label not in taken:
                waiting[match_key(label)].append(label)
        for label in added:
            if label not in matches and (alike := waiting[match_key(label)]):
                matches[label] = alike.pop()
    return matches


def match_moves(removed: list[Label], added: list[Label], renames: Mapping[Label, Label]) -> dict[Label, Label]:
    """Map the parts that one commit adds to the parts that it removes.

    `renames` has git's guesses, which go by similar text. Git is fooled by files made from one template, and misses a
    file that is rewritten as it moves. So where git and the ids disagree, git wins only if the two files that it pairs
    have the same title.

    >>> old = Label("1.md", "T-1", "Log in")
    >>> same_id = Label("new/1.md", "T-1", "Sign on")
    >>> for title in ("Log in", "Log out"):
    ...     guess = Label("new/2.md", "T-2", title)
    ...     [continuation] = match_moves([old], [same_id, guess], renames={guess: old})
    ...     print(continuation.id, continuation.title)
    T-2 Log in
    T-1 Sign on
    """
    matches: dict[Label, Label] = {}

    def unmatched() -> tuple[list[Label], list[Label]]:
        taken = set(matches.values())
        return [old for old in removed if old not in taken], [new for new in added if new not in matches]

    def accept_renames(is_plausible: Callable[[Label, Label], bool]) -> None:
        free_old, free_new = map(set, unmatched())
        for new, old in renames.items():
            if new in free_new and old in free_old and is_plausible(new, old):
                matches[new] = old
                free_old.remove(old)

    accept_renames(lambda new, old: (new.id, new.title) == (old.id, old.title))
    matches.update(match_labels(*unmatched(), [lambda label: (label.id.lower(), label.title)]))
    accept_renames(lambda new, old: new.title is not None and new.title == old.title)
    matches.update(match_labels(*_with_positional_ids(*unmatched()), _BY_TITLE))
    matches.update(_renumbered(*unmatched()))
    matches.update(match_labels(*unmatched()))
    accept_renames(lambda new, old: not _are_unrelated(new, old))
    return matches


def _with_positional_ids(removed: list[Label], added: list[Label]) -> tuple[list[Label], list[Label]]:
    """Keep the titled parts whose id depends on where they are. A move changes such an id, but not the title."""

    def has_positional_id(label: Label) -> bool:
        return label.title is not None and bool(label.place or not label.declared_id)

    return list(filter(has_positional_id, removed)), list(filter(has_positional_id, added))


def _renumbered(removed: list[Label], added: list[Label]) -> dict[Label, Label]:
    """Pair the parts whose declared id changed, by a title that only one removed and one added part have."""

    def by_title(labels: list[Label]) -> dict[str, Label]:
        counts = Counter(label.title for label in labels)
        return {each.title: each for each in labels if each.title and each.declared_id and counts[each.title] == 1}

    olds = by_title(removed)
    return {new: olds[title] for title, new in by_title(added).items() if title in olds}


def _are_unrelated(new: Label, old: Label) -> bool:
    """Tell whether two files are clearly different entities: both declare an id, and their titles share no word."""
    new_words, old_words = (set(re.findall(r"\w+", (label.title or "").lower())) for label in (new, old))
    return bool(new.declared_id and old.declared_id and new_words and old_words) and new_words.isdisjoint(old_words)
