"""Chooses and tidies the title of a contribution."""

import re

from gitledger.topics.messages.advisories import ADVISORY_ID
from gitledger.topics.messages.subjects import FEATURE_TYPES, FIX_TYPES, split_prefix
from gitledger.topics.notes.contributions import Contribution, NotedCommit, main_commit
from gitledger.topics.notes.records import NoteSection

# Titles that a tool generated, or that say nothing about the change, such as "Update README.md" or "wip".
_GENERIC_TITLE = re.compile(
    r"""(?ix) merged?\ (?:branch|commit\ from\ fork|pull\ request|remote|in\ |\#) | squashed\ commit | apply\ suggestion
    | (?:update|create|edit)\ (?:\S+\.\w+|(?:the\ )?(?:changelog|release\ notes))$
    | (?:wip|fix(?:es|up)?|updates?|changes|misc|clean\ ?up|patch|tweaks?)?\W*$"""
)
_SQUASHED_COMMIT = re.compile(r"(?m)^\* +(.+)")
_NO_PROSE = re.compile(r"[\w-]+-by: |\(cherry picked |-{3,}|# |https?://|\w+:? \S*#\d+\W*$")
_SIDE_WORK = re.compile(r"(?i)\b(?:tests?|docs?|changelog|suggestions?|comments?|review|lint|typos?)\b")
_DECORATION = re.compile(r"^(?:\[Merged by Bors\] - |:\w+: *|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+ *)+")
_BRANCH_LABEL = re.compile(
    r"(?i)^(?:\[(?:(?:pr \S+ )?backport|(?:(?:backport|branch|release|stable)\W)?(?:v?\d+\.[\dx.]+|(?<=-)\d+))\])+:? +"
)
_DOUBLE_BACKTICKS = re.compile(r"``([^`]+)``")
_OPENING_TAGS = re.compile(r"(?:\[[^\]]*\]:?+ *)+(?=\S)")
_TAG = re.compile(r"\[([^\]]*)\]:? *")
_SECTION_OF_TAG: dict[str, NoteSection] = {
    **dict.fromkeys(FIX_TYPES, "fix"),
    **dict.fromkeys(FEATURE_TYPES, "feature"),
    **dict.fromkeys(("major", "semver-major", "breaking", "breaking change"), "breaking"),
    "security": "security",
}
_TRAILING_KEY = re.compile(r" [(\[]([\w-]+\d)[)\]]\.?\Z")
_OPENING_KEY = re.compile(r"\[?([\w-]+\d)\]?[:,]? +(?:- )?")
# The types that a commit's `type` misses: informal ones, and those that open a changeset.
_OTHER_TYPES = ("ref", "refac", "refact", "impr", "bug", "breaking", "chore", "feat", "fix", "perf")


def title_of(contribution: Contribution) -> str:
    """Return a contribution's title. If that is generic, look for a better one in its message and its main commit."""
    titled = contribution.titled
    if not _GENERIC_TITLE.match(titled.title):
        return titled.title
    others = (*_lines_of(titled.body), main_commit(contribution.commits).title)
    return next((line for line in others if not _GENERIC_TITLE.match(line)), titled.title)


def _lines_of(body: str) -> list[str]:
    """Return what might serve as a title: the subjects of a squash, the likeliest first, or else the first sentence."""
    if body.startswith("* "):
        return sorted(map(str.strip, _SQUASHED_COMMIT.findall(body)), key=lambda line: bool(_SIDE_WORK.search(line)))
    paragraphs = (" ".join(text.split()) for text in re.split(r"\n\s*\n", body))
    prose = (text for text in paragraphs if text and not _NO_PROSE.match(text) and not ADVISORY_ID.is_all_of(text))
    return [re.split(r"(?<=\.) (?=[A-Z])", text)[0] for text in prose][:1]


def bare_title(title: str, commit: NotedCommit, feature: str | None, linked: set[str]) -> tuple[str | None, str]:
    """Return the label and the title for a line of the notes.

    The title loses a backport tag, emoji, an issue key at either end that will be linked, and a prefix such as `fix:`
    that the section or the label already conveys.
    """
    title = _DOUBLE_BACKTICKS.sub(r"`\1`", _DECORATION.sub("", _BRANCH_LABEL.sub("", title)))
    if (key := _OPENING_KEY.match(title)) and key[1] in linked:
        title = title[key.end() :]
    if (key := _TRAILING_KEY.search(title)) and key[1] in linked:
        title = title[: key.start()]
    remark = ""
    if (prefix := split_prefix(title)) and prefix.rest and commit.type != "revert":
        word, rest = prefix.word.lower(), prefix.rest
        if word in (commit.type, *_OTHER_TYPES):
            feature, title = None if feature == word else feature, rest
        elif prefix.scope and not commit.type:  # As in "runtime(unstable): ", where the area comes first.
            feature, title, remark = word, rest, f" ({prefix.scope})"
        elif word == feature or (commit.is_grouped_by_scope and "," not in word):
            title = rest
        elif not commit.type:  # The author's own label comes before a feature that was guessed.
            feature, title = prefix.word, rest
    return feature, _capitalised(re.sub(r"(?<!\.)\.$", "", title.strip()) or "(no title)") + remark


def without_tag_of(section: NoteSection, title: str) -> str:
    """Remove from a title the opening tags that only repeat a section's heading.

    >>> without_tag_of("fix", "[fix] round down"), without_tag_of("fix", "[fix][lexer] read tabs")
    ('Round down', '[lexer] read tabs')
    >>> without_tag_of("change", "[fix] round down")
    '[fix] round down'
    """
    if not (tags := _OPENING_TAGS.match(title)):
        return title
    kept = "".join(tag[0] for tag in _TAG.finditer(tags[0]) if _SECTION_OF_TAG.get(tag[1].lower()) != section)
    return _capitalised(kept + title[tags.end() :])


def has_tag_of(section: NoteSection, title: str) -> bool:
    """Tell whether a title opens with a tag for a section, such as `[feature]`."""
    return without_tag_of(section, title) != title


def _capitalised(title: str) -> str:
    opening = title.partition(" ")[0].replace("'", "")
    # A name keeps its case, as in "resetQueries is faster" or "docker - wait for it".
    is_a_word = opening.isalpha() and opening.islower() and not title.startswith(f"{opening} - ")
    return title[:1].upper() + title[1:] if is_a_word else title
