"""Finds the sections and checkboxes of a Markdown text, as a renderer would show them.

This is a scanner of our own, because a full parser takes several times as long and every version of every plan is read.
A property test compares its checkboxes with those of markdown-it-py.
"""

import re

from gitledger.topics.entities.model import Criterion
from gitledger.topics.entities.parsing.outline import Section

# `[1]` is a footnote, and a capital other than X is a label, as in spec-kit's "[P] tasks run in parallel".
_BOX = re.compile(r"\[([^\dA-WYZ\]])\]\*?[ \t\xa0]++(?:#\d+[ \t]++)?(\S.*)")
_TICKS = "xX✓✔☑✅"

_QUOTE = re.compile(r"(?: *> ?)+")
_BULLET = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?! )| |$)")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+")
_HEADING = re.compile(r"(#{1,6})[ \xa0]+(.*)")
_RULE = re.compile(r"(?:-[ ]*+){3,}+|(?:\*[ ]*+){3,}+|(?:_[ ]*+){3,}+|={3,}+")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")
_TAG_LINE = re.compile(r"\{%.*%\}")
_WRAPPER = re.compile(r"\{%\s*/[\w-]+\s*%\}|<!--.*-->|-{3,}")
_CODE_INDENT = 4
_DEEPEST_LIST = 50
_MAY_OPEN_A_BLOCK = frozenset("-*+0123456789`~#<{=_|")


def read_markdown(text: str) -> list[Section]:
    """Return the sections of a text whose lines end in a plain newline."""
    scanner = _Scanner()
    for line in text.split("\n"):
        scanner.feed(line.rstrip())
    return scanner.finish()


def without_comments(line: str) -> str:
    """Return a line less the comments that begin and end on it."""
    return _COMMENT.sub("", line).strip() if "<!--" in line else line


class _Scanner:
    """Follows lists, quotes, fences and comments from line to line."""

    def __init__(self) -> None:
        self._sections = [Section()]
        self._lines: list[str] = []
        self._prose: list[str] = []
        # The column at which the content of each open list item starts.
        self._item_indents = [0]
        self._closer = ""
        """The text that will close the open code fence or comment. Empty if none is open."""
        self._is_quoted = False
        self._paragraph: list[str] = []

    def feed(self, written: str) -> None:
        line = written.expandtabs(_CODE_INDENT) if "\t" in written else written
        quote = _QUOTE.match(line) if ">" in line and (self._is_quoted or not self._closer) else None
        line = line[quote.end() :] if quote else line
        content = line.lstrip(" ")
        indent = len(line) - len(content)
        self._lines.append(written)
        if self._closer and self._is_hidden(content, indent, bool(quote)):
            return
        self._is_quoted = bool(quote)
        if not content:
            self._end_paragraph()
            self._prose.append("")
        elif self._paragraph and content[0] not in _MAY_OPEN_A_BLOCK:
            self._paragraph.append(content)
            self._prose.append(line)
        else:
            self._feed_block(line, content, indent)

    def finish(self) -> list[Section]:
        self._end_paragraph()
        self._sections[-1].text, self._sections[-1].prose = "\n".join(self._lines), "\n".join(self._prose)
        return self._sections

    def _is_hidden(self, content: str, indent: int, is_quoted: bool) -> bool:
        """Tell whether a line belongs to the open fence or comment, which ends with its list item or quote."""
        if (content and indent < self._item_indents[-1]) or is_quoted != self._is_quoted:
            self._closer = ""
            return False
        if self._closer == "-->":
            is_last = self._closer in content
        else:
            is_shallow = indent < self._item_indents[-1] + _CODE_INDENT
            is_last = is_shallow and content.startswith(self._closer) and not content.strip(self._closer[0])
        self._closer = "" if is_last else self._closer
        return True

    def _feed_block(self, line: str, content: str, indent: int) -> None:
        indents = self._item_indents
        depth = len(indents)
        while indents[depth - 1] > indent:
            depth -= 1
        is_code = indent - indents[depth - 1] >= _CODE_INDENT
        if self._paragraph and (is_code or not _interrupts(content)):
            self._paragraph.append(content)
            self._prose.append(line)
            return
        if self._is_underline(content):
            self._lines.pop()
            self._prose.pop()
            self._open_section(1 if content[0] == "=" else 2, self._paragraph.pop())
            return
        self._end_paragraph()
        del indents[depth:]
        if not is_code:
            while len(indents) < _DEEPEST_LIST and (bullet := _BULLET.match(content)) and not _RULE.fullmatch(content):
                indent += max(bullet.end(), len(bullet[0].rstrip()) + 1)
                indents.append(indent)
                content = content[bullet.end() :]
            self._feed_leaf(line, content, is_item=len(indents) > depth)

    def _feed_leaf(self, line: str, content: str, is_item: bool) -> None:
        if fence := _FENCE.match(content):
            self._closer = fence[0]
        elif heading := _HEADING.match(content):
            self._open_section(len(heading[1]), heading[2].rstrip("# ") if heading[2].endswith(" #") else heading[2])
        elif _WRAPPER.fullmatch(content):  # The file's closing tag, a rule, or a tool's mark around its section.
            self._lines.pop()
        elif content.startswith("<!--"):
            self._closer = "" if "-->" in content else "-->"
        elif (content and not (_RULE.fullmatch(content) or _TAG_LINE.fullmatch(content))) or is_item:
            # Only a box at the start of a list item is a criterion. A leading space keeps any other from matching.
            self._paragraph = [content if is_item or content[0] != "[" else f" {content}"] if content else []
            self._prose.append(line)

    def _is_underline(self, content: str) -> bool:
        is_one_line = len(self._paragraph) == 1 and len(self._item_indents) == 1 and self._paragraph[0][0].isalpha()
        return is_one_line and content[:3] in ("===", "---") and not content.strip(content[0])

    def _end_paragraph(self) -> None:
        may_be_box = self._paragraph and self._paragraph[0][0] == "["
        if may_be_box and (box := _BOX.match(without_comments(" ".join(self._paragraph)))):
            self._sections[-1].criteria.append(Criterion(box[2], box[1] in _TICKS))
        self._paragraph = []

    def _open_section(self, level: int, heading: str) -> None:
        written = self._lines.pop()
        self.finish().append(Section(level, heading))
        self._lines, self._prose = [written], []


def _interrupts(content: str) -> bool:
    """Tell whether a line starts a new block, and so ends the paragraph above it."""
    patterns = _BULLET.match, _FENCE.match, _HEADING.match, _RULE.fullmatch
    return content.startswith(("<!--", "</", "|", "{% /", "{%/")) or any(matches(content) for matches in patterns)
