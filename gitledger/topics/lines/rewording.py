"""Finding the lines of code that a commit rewords: added lines that are similar to a line which it removes.

Similarity is the share of tokens that two lines have in common, in the same order. `if (conn->bits.proxy)` and `if
(!data->bits.proxy)` have 9 and 10 tokens, and share 8. So 16 of their 19 tokens match, which is 0.84.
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

# A line that stays in its hunk may have changed a lot. A line from another hunk or file must be so similar, and so long
# without its layout, that a chance match is unlikely.
_MIN_SIMILARITY_IN_HUNK = 0.5
_MIN_SIMILARITY_ELSEWHERE = 0.75
_MIN_BYTES_ELSEWHERE = 12
# These keep the work linear in large commits and in long lines.
_REMOVED_LINES_ON_EACH_SIDE = 200
_MAX_BYTES_OF_A_LINE = 400

_PUNCTUATION = [(bytes([mark]), b" %c " % mark) for mark in punctuation.replace("_", "").encode()]
_END_OF_LINE = b"\0"


def find_rewordings(old: Side, new: Side, carried: Collection[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    r"""Yield the index of each reworded added line, with that of the most similar removed line.

    `carried` has the pairs that are already matched as moved or reformatted. Their lines are left out.

    Here the second added line shares 8 tokens with the removed line, and the first shares only the brackets:

    >>> from gitledger.topics.lines.sides import FileDiff, sides_of
    >>> text = b"\n-if (conn->bits.proxy)\n+lock(data);\n+if (!data->bits.proxy)"
    >>> old, new = sides_of([FileDiff("url.c", "url.c", [(80, 1, 2)], text)])
    >>> list(find_rewordings(old, new, carried=[]))
    [(1, 0)]
    """
    removed, removed_starts = _statements(old, {source for _, source in carried})
    if not removed:
        return
    added, added_starts = _statements(new, {at for at, _ in carried})
    encoded = _encode_tokens([*(old.texts[at] for at in removed), *(new.texts[at] for at in added)])
    before, after = encoded[: len(removed)], encoded[len(removed) :]
    for (first, end), (first_added, end_added) in zip(pairwise(removed_starts), pairwise(added_starts), strict=True):
        for place in range(first_added, end_added):
            middle = min(first + place - first_added, end)
            near = range(max(middle - _REMOVED_LINES_ON_EACH_SIDE, 0), middle + _REMOVED_LINES_ON_EACH_SIDE)
            in_hunk = range(max(first, near.start), min(end, near.stop))
            source, similarity = _most_similar(after[place], before, in_hunk, _MIN_SIMILARITY_IN_HUNK)
            is_distinctive = len(new.stripped[added[place]]) >= _MIN_BYTES_ELSEWHERE
            if similarity < _MIN_SIMILARITY_ELSEWHERE and is_distinctive and len(in_hunk) < len(before):
                source, similarity = max(
                    (source, similarity),
                    _most_similar(after[place], before, near, _MIN_SIMILARITY_ELSEWHERE),
                    key=lambda match: match[1],
                )
            if similarity:
                yield added[place], removed[source]


def _statements(side: Side, excluded: Collection[int]) -> tuple[list[int], list[int]]:
    """Return the indexes of a side's statements, without the excluded ones, and where in that list each hunk starts."""
    lines, starts = list[int](), [0]
    for place, (first, end) in zip(side.file_hunks, pairwise(side.starts), strict=True):
        if first < end and is_code(place.file.path):
            lines += [at for at in range(first, end) if at not in excluded and is_statement(side.texts[at])]
        starts.append(len(lines))
    return lines, starts


def _encode_tokens(lines: Sequence[bytes]) -> list[str]:
    """Encode each line as a string with one character for each token, because RapidFuzz compares strings quickly."""
    letters = defaultdict[bytes, str](map(chr, cycle(range(1, sys.maxunicode))).__next__, {_END_OF_LINE: "\0"})
    text = b"\n".join([line[:_MAX_BYTES_OF_A_LINE] for line in lines])
    text = text.replace(_END_OF_LINE, b" ").replace(b"\n", b" %b " % _END_OF_LINE)
    # Putting spaces around punctuation and splitting is three times as fast as a regular expression for tokens.
    for mark, spaced in _PUNCTUATION:
        text = text.replace(mark, spaced)
    return "".join(map(letters.__getitem__, text.split())).split("\0")


def _most_similar(line: str, others: Sequence[str], among: range, cutoff: float) -> tuple[int, float]:
    """Return the index in `others` of the best match and its similarity, or (0, 0) if none reaches the cutoff."""
    choices = others[among.start : among.stop]
    found = choices and extractOne(line, choices, scorer=Indel.normalized_similarity, score_cutoff=cutoff)
    return (among.start + found[2], found[1]) if found else (0, 0)
