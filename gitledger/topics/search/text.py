"""What `search` says, for people and as JSON."""

from collections.abc import Iterator

from attrs import asdict

from gitledger.render.output import Output
from gitledger.render.values import to_json
from gitledger.topics.search.records import (
    FoundCommit,
    MatchingCommit,
    MatchingFile,
    Search,
    StringChange,
    StringCommit,
)

_TESTS_SHOWN = 3
_LONGEST_LINE = 160


def write_search(output: Output, found: Search) -> None:
    """Write a few lines for each list, or one JSON object."""
    if not output.is_for_people:
        print(to_json(asdict(found)), file=output.stream)
        return
    sections = {
        "Files": [f"{each.path}: {each.reason}" for each in found.files],
        "Commits": [line for each in found.commits for line in _commit_lines(each)],
        "Tests": [f"{each.path}: {each.reason}" for each in found.tests[:_TESTS_SHOWN]],
        "Entities": [
            f"{each.entity_id} ({each.status or each.entity_type}) {each.title or ''}" for each in found.entities
        ],
    }
    for heading, lines in sections.items():
        output.lines([heading, *(f"  {line}" for line in lines)] if lines else [])
    output.lines(["Nothing was found."] * (not any(sections.values())) + found.remarks)


def _commit_lines(commit: FoundCommit | StringCommit | MatchingCommit) -> Iterator[str]:
    opening = f"{commit.hash[:7]} {commit.date.date() if commit.date else 'undated'}"
    if isinstance(commit, FoundCommit):
        yield f"{opening} {'[fix] ' * (commit.category == 'fix')}{commit.subject}"
        return
    request = commit.pull_request if commit.pull_request and commit.pull_request not in commit.subject else None
    where = ", ".join(filter(None, (request, commit.release and f"released in {commit.release}")))
    yield f"{opening} {commit.subject}{f' ({where})' * bool(where)}"
    yield from (f"  {line}" for each in commit.files for line in _file_lines(each))


def _file_lines(file: StringChange | MatchingFile) -> Iterator[str]:
    if isinstance(file, StringChange):
        yield f"{file.change} in {file.path}: {file.old_count} → {file.new_count}"
        return
    for line in file.lines:
        text = line.text.strip()
        cut = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
        yield f"{'+' if line.side == 'added' else '-'} {file.path}:{line.line_number}: {cut}"
    if file.match_count is None:
        yield f"and perhaps more in {file.path}" if file.lines else f"in {file.path}"
    elif more := file.match_count - len(file.lines):
        yield f"and {more:,} more in {file.path}"
