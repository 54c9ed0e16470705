"""What a change's line says, and under which heading."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import get_args

from attrs import evolve

from gitledger.topics.messages.entry_names import calls_itself_a_fix
from gitledger.topics.messages.upkeep import says_only_upkeep
from gitledger.topics.notes.changes import Contribution, main_commit
from gitledger.topics.notes.formats.common import OwnEntry
from gitledger.topics.notes.own_lines import OwnLine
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


def write_entries(
    changes: Sequence[Contribution], own_lines: Sequence[OwnLine], shipped_earlier: Mapping[str, str]
) -> list[NoteEntry]:
    """Give each change its own lines, or else one. `shipped_earlier` has, by hash, the earlier release with a copy."""
    by_change = defaultdict[Contribution, list[OwnLine]](list)
    for line in _without_twins(own_lines):
        for change in line.changes:
            by_change[change].append(line)
    described: list[tuple[Contribution, OwnEntry | None]] = []
    for change in changes:
        own = _printed_lines(change, by_change[change])
        if not own:
            described.append((change, None))
        described += [(_joined(line.changes), line.entry) for line in own if line.changes[0] is change]
    entries = [_entry_for(change, entry, shipped_earlier) for change, entry in described]
    if all(entry.section == "upkeep" for entry in entries):  # Notes never say "nothing" if the source has changed.
        entries = [
            evolve(entry, section="change") if any(commit.touches_source for commit in change.commits) else entry
            for entry, (change, _) in zip(entries, described, strict=True)
        ]
    return sorted(entries, key=lambda entry: (_gravity(entry.section), entry.feature or ""))


def _without_twins(lines: Sequence[OwnLine]) -> list[OwnLine]:
    """Make one line of a change's that have the same words, under the gravest of their headings."""
    kept: dict[object, OwnLine] = {}
    for line in sorted(lines, key=lambda line: _gravity(line.entry.section or "change")):
        if (twin := kept.setdefault((line.entry.title, *line.changes), line)) is not line:
            twin.entry = twin.entry._replace(targets=twin.entry.targets + line.entry.targets)
    return list(kept.values())


def _printed_lines(change: Contribution, lines: Sequence[OwnLine]) -> list[OwnLine]:
    """Return those of a change's lines that have news, or else its first. The gravest gets what its commits declare."""
    own = [line for line in lines if line.entry.title and line.entry.section != "upkeep"] or list(lines[:1])
    declared = _declared_section(change)
    if declared and own and _gravity(declared) < _gravity(own[0].entry.section or "change"):
        own[0].entry = own[0].entry._replace(section=declared)
    return own


def _joined(changes: Sequence[Contribution]) -> Contribution:
    """Return one change for all that an entry names. The others' pull requests become its issues."""
    first, *others = changes
    commits = [evolve(each, issues=[*each.pull_requests, *each.issues]) for other in others for each in other.commits]
    return evolve(first, commits=first.commits + commits) if others else first


def _entry_for(change: Contribution, own: OwnEntry | None, shipped_earlier: Mapping[str, str]) -> NoteEntry:
    commits, titled = [change.titled, *change.commits], change.titled
    feature = titled.feature or main_commit([each for each in commits if each.feature] or commits).feature
    numbers = [target for target in own.targets if target.startswith("#")] if own else []
    issues = _without_repeats(_distinct([*(commit.issues for commit in commits), numbers]), change.pull_request)
    tasks = _distinct([task["id"] for task in commit.tasks] for commit in commits)
    if own and own.title:  # The commit's type says nothing of how these words begin.
        feature, title = bare_title(own.title, evolve(titled, type=None), feature, {*issues, *tasks})
    else:
        feature, title = bare_title(title_of(change), titled, feature, {*issues, *tasks})
    with_code = [commit for commit in change.commits if commit.code_lines] or change.commits
    releases = [shipped_earlier.get(commit.hash) for commit in with_code]
    fixes = [commit for commit in change.commits if commit.category == "fix"]
    return NoteEntry(
        section=_own_section(change, own, title) if own else _declared_section(change) or _section(change, title),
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
        written_in=own and own.path,
        raised_minimum=next(filter(None, (commit.raised_minimum for commit in change.commits)), None),
    )


def _gravity(section: NoteSection) -> int:
    return get_args(NoteSection).index(section)


def _declared_section(change: Contribution) -> NoteSection | None:
    """Return the heading that no entry may soften: that of a security fix, or of what is declared to be breaking."""
    if _is_about_others(change):
        return None
    if change.is_security:
        return "security"
    commits = (change.titled, *change.commits)
    return "breaking" if any(commit.is_breaking or commit.raised_minimum for commit in commits) else None


def _is_about_others(change: Contribution) -> bool:
    return all(commit.is_about_others and commit.category != "fix" for commit in change.commits)


def _own_section(change: Contribution, own: OwnEntry, title: str) -> NoteSection:
    """Choose the heading of an entry. Its words and its commits say what it leaves open, and a fix is no upkeep."""
    if own.section not in (None, "upkeep"):
        return own.section
    if not own.section and calls_itself_a_fix(own.title):
        return "fix"
    guessed = _section(change, title)
    if guessed == "fix":
        return "feature" if not own.section and not own.package and _ADDS.match(title) else guessed
    return own.section or ("change" if own.package or guessed == "upkeep" else guessed)


def _section(change: Contribution, title: str) -> NoteSection:
    """Choose a heading by the commits. The verdicts alone say what is a fix."""
    if _is_about_others(change):
        return "change" if any(commit.touches_source and commit.edits_code for commit in change.commits) else "upkeep"
    if _ENDS_SUPPORT.match(title) and any(commit.category not in _INTERNAL for commit in change.commits):
        return "breaking"
    telling = [commit for commit in change.commits if commit.category in _CHANGES_BEHAVIOUR]
    if telling and all(commit.category == "fix" for commit in telling):
        return "fix"
    announces_feature = _DECLARED.get(change.titled.type) == "feature" or _ADDS.match(title)
    # A pull request that mixes kinds goes by its largest commit, unless it announces a feature.
    if telling and main_commit(telling).category == "fix" and not announces_feature:
        return "fix"
    if _is_upkeep(change, title):
        return "upkeep"
    return "feature" if _is_feature(change, title) else "change"


def _is_upkeep(change: Contribution, title: str) -> bool:
    """Tell whether users need not hear of a change. One word in its subject never hides a change to code."""
    if not (editing := [commit for commit in change.commits if commit.edits_code]):
        return change.titled.type not in _DECLARED or all(commit.category in _INTERNAL for commit in change.commits)
    return says_only_upkeep(title) or all(
        (commit.category == "release" and commit.code_lines <= _MOST_LINES_OF_A_VERSION_BUMP)
        or (commit.category in ("dependencies", "format", "release") and commit.is_routine)
        for commit in editing
    )


def _is_feature(change: Contribution, title: str) -> bool:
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
