"""Finding the lines of code that a commit rewords: each added line that resembles one which the commit removes.

Lines resemble each other by the tokens that they have in the same order. `if (conn->bits.proxy)` and
`if (!data->bits.proxy)` have 9 and 10 tokens, and share 8. So 16 of their 19 tokens match, which is 0.84.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle, pairwise
from string import punctuation

from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from gitledger.topics.files.code_lines import is_statement
from gitledger.topics.files.languages import is_code
from gitledger.topics.lines.sides import Side

# A line in the same place may have changed a lot. One from elsewhere must be too much alike for chance.
_LEAST_LIKENESS_IN_PLACE = 0.5
_LEAST_LIKENESS_ELSEWHERE = 0.75
_LEAST_INK_ELSEWHERE = 12
# These keep the work linear in large commits and in long lines.
_REMOVED_LINES_ON_EACH_SIDE = 200
_MOST_BYTES_OF_A_LINE = 400

_MARKS = [(bytes([mark]), b" %c " % mark) for mark in punctuation.replace("_", "").encode()]
_END_OF_LINE = b"\0"


def find_rewordings(old: Side, new: Side, same: Collection[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield each added line with the removed one that it resembles most. `same` has the pairs that are known."""
    removed, removed_starts = _statements(old, {source for _, source in same})
    if not removed:
        return
    added, added_starts = _statements(new, {at for at, _ in same})
    spelled = _spell([*(old.texts[at] for at in removed), *(new.texts[at] for at in added)])
    before, after = spelled[: len(removed)], spelled[len(removed) :]
    for (first, end), (first_added, end_added) in zip(pairwise(removed_starts), pairwise(added_starts), strict=True):
        for place in range(first_added, end_added):
            middle = min(first + place - first_added, end)
            near = range(max(middle - _REMOVED_LINES_ON_EACH_SIDE, 0), middle + _REMOVED_LINES_ON_EACH_SIDE)
            in_place = range(max(first, near.start), min(end, near.stop))
            source, likeness = _most_alike(after[place], before, in_place, _LEAST_LIKENESS_IN_PLACE)
            is_distinctive = len(new.inks[added[place]]) >= _LEAST_INK_ELSEWHERE
            if likeness < _LEAST_LIKENESS_ELSEWHERE and is_distinctive and len(in_place) < len(before):
                source, likeness = max(
                    (source, likeness),
                    _most_alike(after[place], before, near, _LEAST_LIKENESS_ELSEWHERE),
                    key=lambda match: match[1],
                )
            if likeness:
                yield added[place], removed[source]


def _statements(side: Side, taken: Collection[int]) -> tuple[list[int], list[int]]:
    """Return the statements of a side that are not taken, and where among these each hunk starts."""
    lines, starts = list[int](), [0]
    for place, (first, end) in zip(side.places, pairwise(side.starts), strict=True):
        if first < end and is_code(place.file.path):
            lines += [at for at in range(first, end) if at not in taken and is_statement(side.texts[at])]
        starts.append(len(lines))
    return lines, starts


def _spell(lines: Sequence[bytes]) -> list[str]:
    """Write each line with one letter for each of its tokens, because texts are what can be compared quickly."""
    letters = defaultdict[bytes, str](map(chr, cycle(range(1, sys.maxunicode))).__next__, {_END_OF_LINE: "\0"})
    text = b"\n".join([line[:_MOST_BYTES_OF_A_LINE] for line in lines])
    text = text.replace(_END_OF_LINE, b" ").replace(b"\n", b" %b " % _END_OF_LINE)
    # Setting the marks apart and splitting is three times as fast as a pattern for the tokens.
    for mark, spaced in _MARKS:
        text = text.replace(mark, spaced)
    return "".join(map(letters.__getitem__, text.split())).split("\0")


def _most_alike(line: str, others: Sequence[str], among: range, least: float) -> tuple[int, float]:
    """Return the place of the best match with its likeness, which is 0 if there is none."""
    choices = others[among.start : among.stop]
    found = choices and extractOne(line, choices, scorer=Indel.normalized_similarity, score_cutoff=least)
    return (among.start + found[2], found[1]) if found else (0, 0)
