"""The parts of a Markdown body that matter to an entity. Nothing inside a code fence counts."""

import re
from collections.abc import Collection, Iterator

from gitledger.entities.model import Criterion

_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+(?!.*`)|~{3,}+)(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_CHECKBOX = re.compile(r"[ \t>]*+(?:[-*+]|\d+[.)])[ \t]++\[([ xX])\][ \t]++(?:#\d+[ \t]++)?(\S.*)")
_STATUS_LINE = re.compile(r"[-*+_# \t]*+status[*_ \t]*+:[*_ \t]*+(.+)", re.IGNORECASE)
_WRAPPER = re.compile(r"\s*(?:\{%\s*/[\w-]+\s*%\}|<!--.*-->|-{3,})")


class Body:
    """A Markdown text whose lines end in a plain newline."""

    def __init__(self, text: str) -> None:
        self._lines = [line.rstrip() for line in text.split("\n")]
        self._prose = dict(_outside_fences(self._lines))
        self._headings = [
            (number, *heading)
            for number, line in self._prose.items()
            if ("#" in line[:4] or self._prose.get(number + 1, " ")[0] in "=-")
            and (heading := self._heading(number, line))
        ]

    def title(self) -> str | None:
        """Return the first top-level heading."""
        return next((text for _, level, text in self._headings if level == 1), None)

    def criteria(self) -> tuple[Criterion, ...]:
        """Return the checkbox lines, without a leading `#1`, which tools renumber."""
        boxes = filter(None, map(_CHECKBOX.match, self._prose.values()))
        return tuple(Criterion(box[2], box[1] != " ") for box in boxes)

    def section(self, names: Collection[str]) -> str | None:
        """Return the text under the second-level headings with one of these lower-case names."""
        bounds = [heading for heading in self._headings if heading[1] <= 2]
        ends = [number for number, _, _ in bounds[1:]] + [len(self._lines)]
        sections = [
            self._text(start + 1, end)
            for (start, level, name), end in zip(bounds, ends, strict=False)
            if level == 2 and name.lower().rstrip(":") in names
        ]
        return "\n\n".join(sections).strip() if sections else None

    def stated_status(self) -> str | None:
        """Return the status of a decision record, from a `Status:` line or a `## Status` section."""
        stated = filter(None, map(_STATUS_LINE.match, self._prose.values()))
        status = self.section({"status"}) or next((line[1] for line in stated), "")
        return status.partition("\n")[0].partition("<!--")[0].strip("-*_` \t") or None

    def _heading(self, number: int, line: str) -> tuple[int, str] | None:
        if hashed := _HEADING.match(line):
            return len(hashed[1]), hashed[2].rstrip("# \t") if hashed[2].endswith(" #") else hashed[2]
        underline = self._prose.get(number + 1, "")
        if (
            underline[:3] in ("===", "---")
            and len(set(underline)) == 1
            and line[0].isalpha()
            and number - 1 not in self._prose
        ):
            return 1 if underline[0] == "=" else 2, line
        return None

    def _text(self, start: int, end: int) -> str:
        """Leave out the file's closing tag, rules, and the comments with which tools mark their sections."""
        kept = (n for n in range(start, end) if not _WRAPPER.fullmatch(self._prose.get(n, "")))
        return "\n".join(self._lines[number] for number in kept).strip()


def _outside_fences(lines: list[str]) -> Iterator[tuple[int, str]]:
    open_fence = ""
    for number, line in enumerate(lines):
        fence = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if open_fence:
            if fence and fence[1].startswith(open_fence) and not fence[2]:
                open_fence = ""
        elif fence:
            open_fence = fence[1]
        elif line:
            yield number, line
