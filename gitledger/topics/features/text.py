"""Features as they are printed."""

from collections.abc import Sequence

from gitledger.records import Result
from gitledger.render.output import Output
from gitledger.topics.features.questions import Feature, FeatureCommit

_FOLDERS_SHOWN = 2


def write_features(output: Output, groups: Sequence[Feature]) -> None:
    if not groups:
        output.note("No features: no commit in this part of history changes a source or test file.")
    output.records(Feature, groups, _feature_table)


def write_feature_commits(output: Output, commits: Sequence[FeatureCommit]) -> None:
    output.records(FeatureCommit, commits, _commit_table)


def _feature_table(groups: Sequence[Feature]) -> Result:
    rows = (
        (
            *(group.feature, group.commit_count, group.fix_count, ", ".join(group.file_prefixes[:_FOLDERS_SHOWN])),
            *(date and date.date() for date in (group.first_date, group.last_date)),
        )
        for group in groups
    )
    return Result(["feature", "commits", "fixes", "folders", "first", "last"], rows)


def _commit_table(commits: Sequence[FeatureCommit]) -> Result:
    rows = (
        (each.hash[:7], each.date and each.date.date(), each.author, each.subject, each.grouped_by) for each in commits
    )
    return Result(["hash", "date", "author", "subject", "grouped_by"], rows)
