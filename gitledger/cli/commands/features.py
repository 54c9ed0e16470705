"""`gitledger features`."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from gitledger.cli import console
from gitledger.cli.options import OutputOptions, ReadingOptions, WindowOptions
from gitledger.questions.features import feature_commits, feature_groups
from gitledger.records import Feature, FeatureCommit
from gitledger.result import Result

_FOLDERS_SHOWN = 2


def features(
    options: ReadingOptions,
    output: OutputOptions,
    period: WindowOptions,
    name: Annotated[str | None, Argument(help="Show this feature's commits.")] = None,
    max_commits: Annotated[int, Option(min=0, max=10**9, help="Only the last N non-merge commits; 0 is all.")] = 0,
) -> None:
    """Show the feature groups, or one group's commits."""
    ledger = options.ledger()
    with options.reading(ledger) as database:
        window = ledger.resolve(database, period.window())
        if name is not None:
            output.write_records(FeatureCommit, feature_commits(database, name, window, max_commits), _commit_table)
            return
        groups = feature_groups(database, window, max_commits)
    if not groups:
        console.note("No features: no commit in this part of history changes a source or test file.")
    output.write_records(Feature, groups, _feature_table)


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
