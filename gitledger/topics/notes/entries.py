"""What a change's line says, and under which heading."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import get_args

from attrs import evolve

from gitledger.topics.messages.upkeep import says_only_upkeep
from gitledger.topics.notes.changes import Change, main_commit
from gitledger.topics.notes.records import NoteEntry, NoteSection
from gitledger.topics.notes.titles import bare_title, title_of

_DECLARED: dict[str | None, NoteSection] = {
    **dict.fromkeys(("feat", "feature"), "feature"),
    # A commit that declares a fix and is none, as when it only updates a dependency, is still news.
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


def write_entries(changes: Sequence[Change], shipped_earlier: Mapping[str, str]) -> list[NoteEntry]:
    """Describe and sort changes. `shipped_earlier` has, by hash, the earlier release that had a commit or a copy."""
    entries = [_entry_for(change, shipped_earlier) for change in changes]
    if all(entry.section == "upkeep" for entry in entries):  # Notes never say "nothing" if the source has changed.
        entries = [
            evolve(entry, section="change") if any(commit.touches_source for commit in change.commits) else entry
            for entry, change in zip(entries, changes, strict=True)
        ]
    return sorted(entries, key=lambda entry: (get_args(NoteSection).index(entry.section), entry.feature or ""))


def _entry_for(change: Change, shipped_earlier: Mapping[str, str]) -> NoteEntry:
    commits, titled = [change.titled, *change.commits], change.titled
    feature = titled.feature or main_commit([each for each in commits if each.feature] or commits).feature
    issues = _without_repeats(_distinct(commit.issues for commit in commits), change.pull_request)
    tasks = _distinct([task["id"] for task in commit.tasks] for commit in commits)
    feature, title = bare_title(title_of(change), titled, feature, {*issues, *tasks})
    with_code = [commit for commit in change.commits if commit.code_lines] or change.commits
    releases = [shipped_earlier.get(commit.hash) for commit in with_code]
    fixes = [commit for commit in change.commits if commit.category == "fix"]
    return NoteEntry(
        section=_section(change, title),
        feature=feature,
        title=title,
        pull_request=change.pull_request,
        hashes=[commit.hash for commit in change.commits],
        issues=issues,
        tasks=tasks,
        authors=_distinct(commit.authors for commit in change.commits),
        shipped_in=releases[-1] if all(releases) else None,
        fixes=[commit.hash for commit in fixes],
        confidence=max((commit.confidence for commit in fixes), default=None),
        advisories=_distinct(commit.advisories for commit in commits if commit.is_security),
    )


def _section(change: Change, title: str) -> NoteSection:
    """Choose the heading. The verdicts alone say what is a fix, and else the author, the title and the commits do."""
    commits = (change.titled, *change.commits)
    if all(commit.is_about_others and commit.category != "fix" for commit in change.commits):
        return "change" if any(commit.touches_source and commit.edits_code for commit in change.commits) else "upkeep"
    written = change.own_entry and change.own_entry.section
    if written == "security" or change.is_security:
        return "security"
    if written == "breaking" or any(commit.is_breaking for commit in commits):
        return "breaking"
    if _ENDS_SUPPORT.match(title) and any(commit.category not in _INTERNAL for commit in change.commits):
        return "breaking"
    telling = [commit for commit in change.commits if commit.category in _CHANGES_BEHAVIOUR]
    if telling and all(commit.category == "fix" for commit in telling):
        return "fix"
    announces_feature = written == "feature" or _DECLARED.get(change.titled.type) == "feature" or _ADDS.match(title)
    # A pull request that mixes kinds goes by its largest commit, unless it announces a feature.
    if any(commit.category == "fix" for commit in telling) and (
        written == "fix" or (main_commit(telling).category == "fix" and not announces_feature)
    ):
        return "fix"
    if written in ("feature", "change"):
        return "feature" if written == "feature" else "change"
    if _is_upkeep(change, title):
        return "upkeep"
    return "feature" if written != "fix" and _is_feature(change, title) else "change"


def _is_upkeep(change: Change, title: str) -> bool:
    """Tell whether users need not hear of a change. One word in its subject never hides a change to code."""
    if change.own_entry:
        return change.own_entry.section == "upkeep" and not any(commit.edits_code for commit in change.commits)
    if not (editing := [commit for commit in change.commits if commit.edits_code]):
        return change.titled.type not in _DECLARED or all(commit.category in _INTERNAL for commit in change.commits)
    return says_only_upkeep(title) or all(
        (commit.category == "release" and commit.code_lines <= _MOST_LINES_OF_A_VERSION_BUMP)
        or (commit.category in ("dependencies", "format", "release") and commit.is_routine)
        for commit in editing
    )


def _is_feature(change: Change, title: str) -> bool:
    if change.titled.type:
        return _DECLARED.get(change.titled.type) == "feature"
    adds = bool(_ADDS.match(title)) or main_commit(change.commits).category == "feature"
    # Checks, helpers and flags are added too.
    return adds and (bool(_FOR_USERS.search(title)) or any(commit.may_show_to_users for commit in change.commits))


def _without_repeats(issues: list[str], pull_request: str | None) -> list[str]:
    """Leave out the pull request, and an issue that is named both by its number and by its address."""
    numbers = {pull_request, *issues}
    return [each for each in issues if each != pull_request and not ("/" in each and each[each.find("#") :] in numbers)]


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))
