"""What a change's line says, and under which heading."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain

from gitledger.topics.releases.changes import Change, NotedCommit, main_commit
from gitledger.topics.releases.records import NoteEntry, NoteSection

_SECTIONS: tuple[NoteSection, ...] = ("breaking", "feature", "fix", "change", "upkeep")

_DECLARED: dict[str | None, NoteSection] = {
    **dict.fromkeys(("feat", "feature"), "feature"),
    # A commit that declares a fix and is none, as when it only updates a dependency, is still news.
    **dict.fromkeys(("perf", "revert", "fix", "bugfix", "hotfix"), "change"),
}
_CHANGES_BEHAVIOUR = ("feature", "fix", "other", "revert")
_INTERNAL = ("ci", "docs", "format", "test")
_DECORATION = re.compile(r"^(?:\[Merged by Bors\] - |:\w+: *|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+ *)+")
_OPENING_KEY = re.compile(r"\[?([\w-]+\d)\]?[:,]? +(?:- )?")
_PREFIX = re.compile(r"^([\w./+-]+(?:, ?[\w./+-]+)*)(?: ?\([^)]*\))?!?: +")
_ENDS_SUPPORT = re.compile(
    r"""(?ix) (?:drop|remove)\w*\ (?:
        support\ for | .{1,40}\ support(?:$|\ (?:for|from|in)\ )
        | (?:previously\ )?deprecated | python\ \d | node\S*\ \d
    )"""
)
_ADDS = re.compile(
    r"(?i)(?:\[[^]]*\] +)?(?:add(?:s|ed)?|allow|enable|expose|implement|introduce|provide|support)\b(?! missing)"
)
_KEEPS_UP = re.compile(
    r"""(?ix) bump\ .*\b(?:from\ \S+\ to\ |group\b|versions?\b|dependenc) | (?:version\ )?v?\d+\.\d\S*(?:\ released?)?$
    | (?:prepare|release|start)(?:\ \S+){0,2}\ v?\d+\.\d
    | (?:address|appease|fix|run|silence|update)\w*\ (?:\w+\ ){0,2}
      (?:clippy|lint|linter|mypy|pyright|pre-commit|dev\ dependencies)
      (?:\ type)?(?:\ (?:error|finding|issue|warning)s?|$)"""
)


def entry_for(change: Change, shipped_earlier: Mapping[str, str]) -> NoteEntry:
    """Describe a change. `shipped_earlier` has, by hash, the earlier release that had a copy of a commit."""
    commits, titled = [change.titled, *change.commits], change.titled
    feature = titled.feature or main_commit([each for each in commits if each.feature] or commits).feature
    issues = [each for each in _distinct(commit.issues for commit in commits) if each != change.pull_request]
    tasks = _distinct([task["id"] for task in commit.tasks] for commit in commits)
    title = _bare_title(titled, feature, {*issues, *tasks})
    with_code = [commit for commit in change.commits if commit.code_lines] or change.commits
    releases = [shipped_earlier.get(commit.hash) for commit in with_code]
    fixes = [commit for commit in change.commits if commit.category == "fix"]
    return NoteEntry(
        section=_section(change, title),
        feature=feature,
        title=title[:1].upper() + title[1:] if title.partition(" ")[0].isalpha() and title[1:2].islower() else title,
        pull_request=change.pull_request,
        hashes=[commit.hash for commit in change.commits],
        issues=issues,
        tasks=tasks,
        authors=_distinct(commit.authors for commit in change.commits),
        shipped_in=releases[-1] if all(releases) else None,
        fixes=[commit.hash for commit in fixes],
        confidence=max((commit.confidence for commit in fixes), default=None),
    )


def place_of(entry: NoteEntry) -> tuple[str, int, str]:
    """Return what entries are sorted by."""
    return entry.shipped_in or "", _SECTIONS.index(entry.section), entry.feature or ""


def _section(change: Change, title: str) -> NoteSection:
    """Choose the heading. The verdicts alone say what is a fix, and else the author, the title and the commits do."""
    titled = change.titled
    if any(commit.is_breaking for commit in (titled, *change.commits)) or _ENDS_SUPPORT.match(title):
        return "breaking"
    telling = [commit for commit in change.commits if commit.category in _CHANGES_BEHAVIOUR]
    if telling and all(commit.category == "fix" for commit in telling):
        return "fix"
    declared = _DECLARED.get(titled.type)
    # A pull request that mixes kinds goes by its largest commit, unless its title announces a feature.
    if telling and main_commit(telling).category == "fix" and declared != "feature" and not _ADDS.match(title):
        return "fix"
    if titled.type:
        is_internal = all(commit.category in _INTERNAL for commit in change.commits)
        return "upkeep" if is_internal else declared or "upkeep"
    if not any(commit.code_lines for commit in telling) or _KEEPS_UP.match(title):
        return "upkeep"
    return "feature" if _ADDS.match(title) or main_commit(telling).category == "feature" else "change"


def _bare_title(commit: NotedCommit, feature: str | None, linked: set[str]) -> str:
    """Take off an emoji, a key that becomes a link, and a prefix that says no more than the headings do."""
    title = _DECORATION.sub("", commit.title)
    if (key := _OPENING_KEY.match(title)) and key[1] in linked:
        title = title[key.end() :]
    prefix = _PREFIX.match(title)
    if prefix and (prefix[1].lower() in (commit.type, feature)) and commit.type != "revert":
        title = title[prefix.end() :]
    return re.sub(r"(?<!\.)\.$", "", title.strip()) or "(no title)"


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))
