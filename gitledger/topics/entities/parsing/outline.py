"""A document's sections, whatever markup it is written in."""

import re
from functools import lru_cache

from attrs import Factory, define, field

from gitledger.topics.entities.model import Criterion

RESOLUTION_HEADINGS = ("resolution", "final summary")

_DECORATION = re.compile(r"^[\W\d_]+|[\W_]+$")


@define
class Section:
    """A heading and its text, up to the next heading of any level. The text before the first heading has level 0."""

    level: int = 0
    heading: str = ""
    text: str = ""
    """The whole section as written, including the heading's own lines."""
    prose: str = ""
    """The running text alone, without the heading, code blocks and comments."""
    criteria: list[Criterion] = Factory(list)
    name: str = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.name = plain_name(self.heading)


def title_of(sections: list[Section]) -> str | None:
    """Return the first top-level heading."""
    return next((section.heading for section in sections if section.level == 1), None)


def with_subsections(sections: list[Section], index: int) -> list[Section]:
    """Return a section and those below it."""
    end = index + 1
    while end < len(sections) and sections[end].level > sections[index].level:
        end += 1
    return sections[index:end]


def resolution_of(sections: list[Section]) -> str | None:
    """Return the text under the second-level headings that tell how the work ended."""
    texts = [
        "\n".join(each.text for each in with_subsections(sections, index)).partition("\n")[2].strip()
        for index, section in enumerate(sections)
        if section.level == 2 and section.name in RESOLUTION_HEADINGS
    ]
    return "\n\n".join(texts).strip() if texts else None


@lru_cache(maxsize=4096)
def plain_name(heading: str) -> str:
    """Return a heading in lower case, without its number, markup or emoji."""
    return _DECORATION.sub("", heading[:100]).lower()
