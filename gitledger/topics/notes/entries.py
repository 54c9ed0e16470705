"""Writes the line of the notes for each contribution, and chooses its section."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import get_args

from attrs import evolve

from gitledger.topics.messages.entry_names import calls_itself_a_fix
from gitledger.topics.messages.upkeep import says_only_upkeep
from gitledger.topics.notes.contributions import Contribution, main_commit
from gitledger.topics.notes.formats.common import WrittenEntry
from gitledger.topics.notes.records import NoteEntry, NoteSection
from gitledger.topics.notes.titles import bare_title, has_tag_of, title_of, without_tag_of
from gitledger.topics.notes.written_lines import WrittenLine

_SECTION_OF_TYPE: dict[str | None, NoteSection] = {
    **dict.fromkeys(("feat", "feature"), "feature"),
    # A commit of the type `fix` that is judged not to be one, such as a dependency update, is still listed.
    **dict.fromkeys(("perf", "revert", "fix", "bugfix", "hotfix"), "change"),
}
_CHANGES_BEHAVIOUR = ("feature", "fix", "other", "revert")
_INTERNAL = ("ci", "docs", "format", "test")
_ENDS_SUPPORT = re.compile(
    r"""(?ix) (?:drop|remove)\w*\ (?:
        support\ for | .{1,40}\ support(?:$|\ (?:for|from|in)\ )
        | (?:previously\ )?deprecated | python\ \d | node\S*\ \d
    )"""
)
_ADDS = re.compile(
    r"(?i)(?:\[[^]]*\] +)?(?:add(?:s|ed)?|allow|enable|expose|implement|introduce|provide|support)\b(?! missing)"
)
_FOR_USERS = re.compile(r"(?i)\b(?:support|option|command|setting|api)s?\b|^stabili[sz]e(?!.*\btests?\b)")
_MOST_LINES_OF_A_VERSION_BUMP = 10


def write_entries(
    contributions: Sequence[Contribution], written_lines: Sequence[WrittenLine], shipped_earlier: Mapping[str, str]
) -> list[NoteEntry]:
    """Return the entries for each contribution: those that the project wrote, or else one made from its title.

    `shipped_earlier` maps a commit's hash to an earlier release that has a copy of it.
    """
    by_contribution = defaultdict[Contribution, list[WrittenLine]](list)
    for line in _without_duplicates(written_lines):
        for contribution in line.contributions:
            by_contribution[contribution].append(line)
    described: list[tuple[Contribution, WrittenEntry | None]] = []
    for contribution in contributions:
        own = _printed_lines(contribution, by_contribution[contribution])
        if not own:
            described.append((contribution, None))
        described += [
            (_joined(line.contributions), line.entry) for line in own if line.contributions[0] is contribution
        ]
    entries = [_entry_for(contribution, entry, shipped_earlier) for contribution, entry in described]
    if all(entry.section == "upkeep" for entry in entries):  # Notes never say "nothing" if the source has changed.
        entries = [
            evolve(entry, section="change") if any(commit.touches_source for commit in contribution.commits) else entry
            for entry, (contribution, _) in zip(entries, described, strict=True)
        ]
    return sorted(entries, key=lambda entry: (_section_order(entry.section), entry.feature or ""))


def _without_duplicates(lines: Sequence[WrittenLine]) -> list[WrittenLine]:
    """Merge the lines that have the same title and contributions, keeping the most important of their sections."""
    kept: dict[object, WrittenLine] = {}
    for line in sorted(lines, key=lambda line: _section_order(line.entry.section or "change")):
        if (first := kept.setdefault((line.entry.title, *line.contributions), line)) is not line:
            first.entry = first.entry._replace(targets=first.entry.targets + line.entry.targets)
    return list(kept.values())


def _printed_lines(contribution: Contribution, lines: Sequence[WrittenLine]) -> list[WrittenLine]:
    """Return a contribution's lines that are not upkeep, or else its first line.

    If its commits are security fixes or declared breaking, the most important line moves to that section.
    """
    own = [line for line in lines if line.entry.title and line.entry.section != "upkeep"] or list(lines[:1])
    declared = _declared_section(contribution)
    if declared and own and _section_order(declared) < _section_order(own[0].entry.section or "change"):
        own[0].entry = own[0].entry._replace(section=declared)
    return own


def _joined(contributions: Sequence[Contribution]) -> Contribution:
    """Merge the contributions that one entry names into the first. The others' pull requests are listed as issues."""
    first, *others = contributions
    commits = [evolve(each, issues=[*each.pull_requests, *each.issues]) for other in others for each in other.commits]
    return evolve(first, commits=first.commits + commits) if others else first


def _entry_for(contribution: Contribution, own: WrittenEntry | None, shipped_earlier: Mapping[str, str]) -> NoteEntry:
    commits, titled = [contribution.titled, *contribution.commits], contribution.titled
    feature = titled.feature or main_commit([each for each in commits if each.feature] or commits).feature
    numbers = [target for target in own.targets if target.startswith("#")] if own else []
    issues = _without_repeats(_distinct([*(commit.issues for commit in commits), numbers]), contribution.pull_request)
    tasks = _distinct([task["id"] for task in commit.tasks] for commit in commits)
    if own and own.title:  # The project wrote this title, so the commit's type is not a prefix to strip from it.
        feature, title = bare_title(own.title, evolve(titled, type=None), feature, {*issues, *tasks})
    else:
        feature, title = bare_title(title_of(contribution), titled, feature, {*issues, *tasks})
    with_code = [commit for commit in contribution.commits if commit.code_lines] or contribution.commits
    releases = [shipped_earlier.get(commit.hash) for commit in with_code]
    fixes = [commit for commit in contribution.commits if commit.category == "fix"]
    if own:
        section = _section_of_written_entry(contribution, own, title)
    else:
        section = _declared_section(contribution) or _section(contribution, title)
    return NoteEntry(
        section=section,
        feature=feature,
        title=without_tag_of(section, title),
        pull_request=contribution.pull_request,
        hashes=[commit.hash for commit in contribution.commits],
        issues=issues,
        tasks=tasks,
        authors=_distinct(commit.authors for commit in contribution.commits),
        shipped_in=releases[-1] if all(releases) else None,
        fixes=[commit.hash for commit in fixes],
        confidence=max((commit.confidence for commit in fixes), default=None),
        advisories=_distinct(commit.advisories for commit in commits if commit.is_security),
        written_in=own and own.path,
        raised_minimum=next(filter(None, (commit.raised_minimum for commit in contribution.commits)), None),
    )


def _section_order(section: NoteSection) -> int:
    """Return a section's position in the notes. The most important section has the lowest number."""
    return get_args(NoteSection).index(section)


def _declared_section(contribution: Contribution) -> NoteSection | None:
    """Return `security` or `breaking` if the commits require that section, whatever a written entry says."""
    if _is_about_others(contribution):
        return None
    if contribution.is_security:
        return "security"
    commits = (contribution.titled, *contribution.commits)
    return "breaking" if any(commit.is_breaking or commit.raised_minimum for commit in commits) else None


def _is_about_others(contribution: Contribution) -> bool:
    return all(commit.is_about_others and commit.category != "fix" for commit in contribution.commits)


def _section_of_written_entry(contribution: Contribution, own: WrittenEntry, title: str) -> NoteSection:
    """Choose the section of an entry that the project wrote.

    If the entry names none, its words and its commits decide. A fix is never listed as upkeep.
    """
    if own.section not in (None, "upkeep"):
        return own.section
    if not own.section and calls_itself_a_fix(own.title):
        return "fix"
    guessed = _section(contribution, title)
    if guessed == "fix":
        return "feature" if not own.section and not own.package and _ADDS.match(title) else guessed
    return own.section or ("change" if own.package or guessed == "upkeep" else guessed)


def _section(contribution: Contribution, title: str) -> NoteSection:
    """Choose a section from the commits. Only their verdicts decide whether it is a fix."""
    if _is_about_others(contribution):
        return (
            "change"
            if any(commit.touches_source and commit.edits_code for commit in contribution.commits)
            else "upkeep"
        )
    if _ENDS_SUPPORT.match(title) and any(commit.category not in _INTERNAL for commit in contribution.commits):
        return "breaking"
    behavioural = [commit for commit in contribution.commits if commit.category in _CHANGES_BEHAVIOUR]
    if behavioural and all(commit.category == "fix" for commit in behavioural):
        return "fix"
    announces_feature = _SECTION_OF_TYPE.get(contribution.titled.type) == "feature" or _ADDS.match(title)
    # A pull request with commits of several categories follows the largest, unless it announces a feature.
    if behavioural and main_commit(behavioural).category == "fix" and not announces_feature:
        return "fix"
    if _is_upkeep(contribution, title):
        return "upkeep"
    return "feature" if _is_feature(contribution, title) else "change"


def _is_upkeep(contribution: Contribution, title: str) -> bool:
    """Tell whether users need not hear of a contribution. A single word in a subject never hides a change to code."""
    if not (editing := [commit for commit in contribution.commits if commit.edits_code]):
        return contribution.titled.type not in _SECTION_OF_TYPE or all(
            commit.category in _INTERNAL for commit in contribution.commits
        )
    return says_only_upkeep(title) or all(
        (commit.category == "release" and commit.code_lines <= _MOST_LINES_OF_A_VERSION_BUMP)
        or (commit.category in ("dependencies", "format", "release") and commit.is_routine)
        for commit in editing
    )


def _is_feature(contribution: Contribution, title: str) -> bool:
    if contribution.titled.type:
        return _SECTION_OF_TYPE.get(contribution.titled.type) == "feature"
    if has_tag_of("feature", title):
        return True
    adds = bool(_ADDS.match(title)) or main_commit(contribution.commits).category == "feature"
    # "Add" alone does not make a feature, since internal checks, helpers and flags are added too.
    return adds and (bool(_FOR_USERS.search(title)) or any(commit.may_show_to_users for commit in contribution.commits))


def _without_repeats(issues: list[str], pull_request: str | None) -> list[str]:
    """Drop the pull request from the issues, and the long form of an issue that is also named by its bare number."""
    numbers = {pull_request, *issues}
    return [each for each in issues if each != pull_request and not ("/" in each and each[each.find("#") :] in numbers)]


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))
